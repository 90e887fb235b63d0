import type { Citable, Table, Task } from "@twosided/core-math";
import {
  loadFoldRankers,
  loadPlatformModel,
  priceResponses,
  type PriceResponseOptions,
  type ScoreCurves,
  type SmoothingOptions,
} from "@twosided/learning-to-rank";
import type { Level } from "./config/schema";
import type { MarketSample } from "./markets";
import type { Settings } from "./options";
import { featuresAt, plainFeatures, priceMovement, rankerColumns } from "./ranker-features";

export type RankerName = "baseline" | Level;

/** A fitted ranker as JSON, in which form it passes between jobs and into checkpoints. */
export interface SavedRanker extends Citable {
  name: RankerName;
  json: string;
}

/** How a ranker's scores answer to price: one set of curves for each smoothing that was asked for. */
export interface Traces extends Citable {
  curves: ScoreCurves[];
}

interface TraceJob {
  ranker: SavedRanker;
  table: Table;
  movement: PriceResponseOptions;
  smoothings: SmoothingOptions[];
}

export const traceTask: Task<TraceJob, Traces> = {
  name: "hotel-study/trace",
  run({ ranker, table, movement, smoothings }) {
    const load = ranker.name === "baseline" ? loadPlatformModel : loadFoldRankers;
    const { smooth, provenance } = priceResponses(load(ranker.json), table, movement);
    return { curves: smoothings.map((smoothing) => smooth(smoothing)), provenance };
  },
};

/** Traces each ranker's scores for a sample's rows, as their own prices move. */
export function traceScores(
  { log }: MarketSample,
  rankers: SavedRanker[],
  { executor, signal, smoothing: width }: Settings,
  smoothings: SmoothingOptions[] = [{ width }],
): Promise<Traces[]> {
  const jobs = rankers.map((ranker) => {
    const { name } = ranker;
    const features = name === "baseline" ? plainFeatures(log.design) : featuresAt(log.design, name);
    const table = rankerColumns(log, features);
    return { ranker, table, movement: priceMovement(features), smoothings };
  });
  return executor.map(traceTask, jobs, { signal });
}
