import type { Table, Task } from "@twosided/core-math";
import {
  scoreCurves,
  type FoldRankers,
  type PlatformModel,
  type PriceResponseOptions,
  type ScoreCurves,
} from "@twosided/learning-to-rank";
import type { Feature } from "../config/features";
import type { Level } from "../config/schema";
import type { Log } from "../log/log";
import type { Runner } from "../run";
import { featuresAt, plainFeatures, priceMovement, rankerColumns } from "./features";
import type { Ranking } from "./ranking";

interface CurvesJob {
  model: FoldRankers | PlatformModel;
  table: Table;
  options: PriceResponseOptions;
}

export const curvesTask: Task<CurvesJob, ScoreCurves> = {
  name: "study/curves",
  run({ model, table, options }) {
    const { logPrice, score, reach, spacing, slopes } = scoreCurves(model, table, options);
    return { logPrice, score, reach, spacing, slopes };
  },
};

function jobFor(
  log: Log,
  model: CurvesJob["model"],
  features: Feature[],
  scale?: number,
): CurvesJob {
  const options = { ...priceMovement(features), scale };
  return { model, table: rankerColumns(log, features), options };
}

/** Today's ranking of a sample's rows. Its scores are in units of its average noise. */
export async function platformRanking(
  log: Log,
  model: PlatformModel,
  { executor, signal }: Runner,
): Promise<Ranking> {
  const job = jobFor(log, model, plainFeatures(log.design), model.noise);
  const [curves] = await executor.map(curvesTask, [job], { signal });
  return { curves, slotCoefficients: model.slotCoefficients.map((value) => value * model.noise) };
}

/** The trained rankers' scores of a sample's rows, each with a spread of 1 within a list. */
export async function trainedCurves(
  log: Log,
  models: Partial<Record<Level, FoldRankers>>,
  { executor, signal }: Runner,
): Promise<Partial<Record<Level, ScoreCurves>>> {
  const levels = Object.entries(models) as [Level, FoldRankers][];
  const jobs = levels.map(([level, model]) => jobFor(log, model, featuresAt(log.design, level)));
  const curves = await executor.map(curvesTask, jobs, { signal });
  return Object.fromEntries(levels.map(([level], index) => [level, curves[index]]));
}
