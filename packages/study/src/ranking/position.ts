// Clicks in the default order favour whichever ranker copies that order, so rankers are judged on
// clicks that are weighted by one over their slot's chance of being seen.
import { numberColumn, sum, type Table } from "@twosided/core-math";
import { estimatePropensities, type EvaluationOptions } from "@twosided/learning-to-rank";
import { attemptValue } from "../step";

/** Neighbouring slots share a propensity until they hold this many clicks, and this share of all. */
const POOL = { clicks: 50, share: 0.01 };
/** Comparing a product with itself also allows for its lasting traits that no feature holds. */
const EVIDENCE = [{ product: "product", features: ["appeal"] }, { features: ["appeal"] }];

export const RELEVANCE = { query: "search", label: "relevance" };

/** The rows on which rankers are judged, and how. */
export interface Judging {
  table: Table;
  options: EvaluationOptions;
  doubts: string[];
}

/** Each row's pool of slots, from 1. A thin last pool joins the one before. */
function poolSlots(slots: Float64Array, relevance: Float64Array): Float64Array {
  const clicks = new Map<number, number>();
  slots.forEach((slot, row) => clicks.set(slot, (clicks.get(slot) ?? 0) + +(relevance[row] > 0)));
  const enough = Math.max(POOL.clicks, POOL.share * sum([...clicks.values()]));
  const poolOf = new Map<number, number>();
  let filled = 0;
  let held = 0;
  for (const [slot, count] of [...clicks].sort(([a], [b]) => a - b)) {
    poolOf.set(slot, filled + 1);
    held += count;
    if (held >= enough) [filled, held] = [filled + 1, 0];
  }
  return slots.map((slot) => Math.min(poolOf.get(slot) as number, filled || 1));
}

/** @param appeal by row: the out-of-fold score of a ranker that was trained with a term for each slot */
export async function correctForPosition(table: Table, appeal: Float64Array): Promise<Judging> {
  const { search, product, relevance } = table;
  const slot = poolSlots(numberColumn(table, "slot"), numberColumn(table, "relevance"));
  const pooled = { search, product, relevance, slot, appeal };
  const roles = { ...RELEVANCE, slot: "slot" };
  for (const evidence of EVIDENCE) {
    const { value } = await attemptValue(async () =>
      estimatePropensities(pooled, { ...roles, ...evidence }),
    );
    if (value) return { table: pooled, options: { ...roles, propensities: evidence }, doubts: [] };
  }
  return {
    table,
    options: RELEVANCE,
    doubts: [
      "The log cannot tell a slot's effect from the appeal of what was put there, so the new rankers are judged on raw clicks, which favour the default order.",
    ],
  };
}
