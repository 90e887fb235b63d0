import { sum } from "@twosided/core-math";
import type { TreeRanker } from "../model/ranker";
import { branchesOf, leavesOf } from "../model/tree";

export interface ImportanceRow {
  feature: string;
  /** The total gain of the splits on it and of its slope, and that as a share of all features'. */
  gain: number;
  share: number;
  splits: number;
}

/** A row for each feature, from the largest gain down. */
export function featureImportance({ state }: TreeRanker): ImportanceRow[] {
  const rows = state.features.map((feature) => ({ feature, gain: 0, splits: 0 }));
  for (const { feature, gain } of state.trees.flatMap((tree) => branchesOf(tree))) {
    rows[feature].gain += gain;
    rows[feature].splits++;
  }
  for (const { linear, gain = 0 } of state.trees.flatMap((tree) => leavesOf(tree)))
    if (linear && gain > 0) rows[linear.features[0]].gain += gain;
  const total = sum(rows.map(({ gain }) => gain)) || 1;
  return rows.map((row) => ({ ...row, share: row.gain / total })).sort((a, b) => b.gain - a.gain);
}
