import { discountAt, gainOf } from "../../measure/gain";
import type { BoostSettings } from "../options";
import type { Workspace } from "../workspace";
import { lambdaRank } from "./lambda-rank";
import { sequentialLogit, softmax } from "./listwise";
import { fromQueryLoss, type Objective } from "./objective";
import { baseScore, pointwise } from "./pointwise";

export function isPointwise({ objective }: BoostSettings): boolean {
  return objective === "binary" || objective === "squared-error";
}

export function createObjective(work: Workspace): Objective {
  if (isPointwise(work.settings)) return fromQueryLoss(pointwise(work));
  if (work.settings.objective === "softmax") return fromQueryLoss(softmax(work));
  if (work.settings.objective === "sequential-logit") return fromQueryLoss(sequentialLogit(work));
  return lambdaRank(work);
}

function shareQueryGains(
  { data: { label }, settings, gains }: Workspace,
  first: number,
  end: number,
): void {
  const { objective, truncation, gain } = settings;
  if (objective === "pairwise") {
    for (let row = end - 2; row >= first; row--)
      gains[row] = gains[row + 1] + +(label[row] > label[row + 1]);
    return;
  }
  const worth = (row: number): number =>
    objective === "map" || objective === "mrr" ? 1 : gainOf(label[row], gain);
  let ideal = 0;
  for (let row = first; row < end && label[row] > 0; row++) {
    if (objective !== "ndcg") ideal += worth(row);
    else if (row - first < truncation) ideal += worth(row) * discountAt(row - first);
  }
  for (let row = first; row < end && label[row] > 0; row++)
    gains[row] = objective === "mrr" ? 1 : worth(row) / ideal;
}

export function shareGains(work: Workspace): void {
  const { start } = work.data;
  for (let query = 0; query + 1 < start.length && work.gains.length > 0; query++) {
    shareQueryGains(work, start[query], start[query + 1]);
  }
}

/** Fills the workspace's scores, and returns the constant that they start at. */
export function startScores(work: Workspace): number {
  const { data, settings } = work;
  const base = isPointwise(settings) && !data.offset ? baseScore(work) : 0;
  if (data.offset) work.scores.set(data.offset);
  else work.scores.fill(base);
  return base;
}
