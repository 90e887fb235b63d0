import {
  isMissing,
  type Column,
  type ModelBuilders,
  type Portable,
  type Table,
} from "@twosided/core-math";
import { designOf, type Design } from "./design";
import { MAX_CATEGORIES } from "./features";
import type { Config } from "./schema";

const KIND = "study/design";

/** All that a design learns from a column: its categories, if it has few, and whether it has gaps. */
function witnesses(column: Column): unknown[] {
  const seen = new Set<unknown>();
  for (let row = 0; row < column.length; row++) {
    if (seen.size <= MAX_CATEGORIES || isMissing(column[row])) seen.add(column[row]);
  }
  return [...seen];
}

/** A design that a worker, or a loaded marketplace, can compile again without the whole log. */
export interface PortableDesign extends Design, Portable {
  /** The values of each column that decide its terms. */
  learned(): Table;
}

export function portableDesign(config: Config, source: Table): PortableDesign {
  const design = designOf(config, source);
  let found: Table | undefined;
  const learned = (): Table =>
    (found ??= Object.fromEntries(
      design.columns.used.map((name) => [name, witnesses(source[name])]),
    ));
  return {
    ...design,
    learned,
    toPortable: () => ({ kind: KIND, state: { config, learned: learned() } }),
  };
}

export const designModels: ModelBuilders = {
  [KIND]: ({ config, learned }: { config: Config; learned: Table }) =>
    portableDesign(config, learned),
};
