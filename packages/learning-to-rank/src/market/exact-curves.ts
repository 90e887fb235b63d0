import { TwosidedError, type Provenance, type TableInput } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import type { z } from "zod";
import { rankersOf } from "../model/price-slopes";
import { stepsIn } from "../model/tree";
import { provenanceOf } from "../provenance";
import type { ScoreCurves } from "./curves";
import {
  finishCurves,
  movementSchema,
  placesOf,
  readMovement,
  sensitivityOption,
  treesOf,
  type ScoringModel,
} from "./movement";

const schema = movementSchema.extend({ priceSensitivity: sensitivityOption });
export type ExactCurveOptions = z.input<typeof schema>;

export interface ExactCurves extends ScoreCurves {
  /** What the model's scores were divided by. */
  scale: number;
  provenance: Provenance;
}

/** Whether some tree splits on the value of one of these features, so that scores jump as price moves. */
export function stepsInPrice(model: ScoringModel, logPriceFeatures: string[]): boolean {
  const moving = placesOf("stepsInPrice", model, logPriceFeatures);
  return rankersOf(treesOf(model)).some(({ state }) =>
    state.trees.some((tree) => stepsIn(tree, moving)),
  );
}

/**
 * Each row's score as a straight line in its own log price, for a model fitted with
 * `logPriceFeatures`. Every other feature stays as observed.
 *
 * With `priceSensitivity: α`, a curve becomes curve(r) + α (curve(p) − curve(r)), where r is the
 * query's mean log price. 0 is blind to price, and 1 is the default.
 */
export function scoreCurves(
  model: ScoringModel,
  data: TableInput,
  options: ExactCurveOptions,
): ExactCurves {
  const settings = parseOptions("scoreCurves", schema, options);
  const movement = readMovement("scoreCurves", model, data, settings);
  const stepping = settings.logPriceFeatures.find((name) => stepsInPrice(model, [name]));
  if (stepping !== undefined) {
    throw new TwosidedError(
      "unsupported",
      `scoreCurves: the trees split on "${stepping}", so the score has steps in price and no slope. Fit the model with "logPriceFeatures", or smooth it with priceResponses.`,
    );
  }
  return {
    ...finishCurves(movement, movement.line, settings.priceSensitivity),
    scale: movement.scale,
    provenance: provenanceOf("exact price responses", settings, [model]),
  };
}
