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

const KIND = "hotel-study/design";

/** All that a design learns from a column: its categories, if it has few, and whether it has gaps. */
function witnesses(column: Column): unknown[] {
  const seen = new Set<unknown>();
  for (let row = 0; row < column.length; row++) {
    if (seen.size <= MAX_CATEGORIES || isMissing(column[row])) seen.add(column[row]);
  }
  return [...seen];
}

/** A design that a worker can compile again without the whole log. */
export function portableDesign(config: Config, source: Table): Design & Portable {
  let learned: Table | undefined;
  return {
    ...designOf(config, source),
    toPortable() {
      learned ??= Object.fromEntries(
        Object.entries(source).map(([name, column]) => [name, witnesses(column)]),
      );
      return { kind: KIND, state: { config, learned } };
    },
  };
}

export const designModels: ModelBuilders = {
  [KIND]: ({ config, learned }: { config: Config; learned: Table }) =>
    portableDesign(config, learned),
};
