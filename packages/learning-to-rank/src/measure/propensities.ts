import { groupRows, mean, numberColumn, TwosidedError, type Table } from "@twosided/core-math";
import { cellError } from "@twosided/core-math/internal";
import { scoreColumn } from "../data/columns";
import type { EvaluationSettings } from "./evaluate";
import { gainOf, requireRelevance } from "./gain";
import { ndcg } from "./list-metrics";
import { ListRanker } from "./list-ranker";

interface Exposure {
  slot: string;
  propensities: number[];
}

function weightedGains(
  table: Table,
  { label: name, gain, slot, propensities }: EvaluationSettings & Exposure,
): Float64Array {
  const label = numberColumn(table, name);
  requireRelevance(label, name, gain);
  return numberColumn(table, slot).map((shownIn, row) => {
    const chance = propensities[shownIn - 1];
    if (chance !== undefined) return gainOf(label[row], gain) / chance;
    throw cellError(
      slot,
      row,
      `"propensities" is for slots 1 to ${propensities.length}, and this is ${shownIn}`,
    );
  });
}

/**
 * Each query's DCG, with a row's gain divided by the chance that its slot was looked at, over the mean
 * DCG of the best orders. A query's own best would depend on which rows were seen, and undo the weights.
 */
export function createWeightedNdcg(
  table: Table,
  settings: EvaluationSettings & Exposure,
): (scores: ArrayLike<number>) => Float64Array {
  const groups = groupRows(table, settings.query);
  const gains = weightedGains(table, settings);
  if (!gains.some((gain) => gain > 0))
    throw new TwosidedError("not-identified", `No row is relevant in "${settings.label}".`);
  const lists = new ListRanker(groups, gains, { gain: "linear", cutoff: settings.cutoff });
  return (given) => {
    const scores = scoreColumn(given, gains.length, { allowInfinite: true });
    const ideals = new Float64Array(groups.ids.length);
    const earned = ideals.map((_, query) => {
      const list = lists.rank(query, scores, settings.ties === "average");
      ideals[query] = list.ideal;
      return list.ideal > 0 ? ndcg(list) * list.ideal : 0;
    });
    const best = mean(ideals);
    return earned.map((value) => value / best);
  };
}
