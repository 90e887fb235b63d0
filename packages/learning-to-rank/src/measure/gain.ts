import { cellError } from "@twosided/core-math/internal";
import { z } from "zod";

/** What a label is worth in NDCG: 2^label − 1, or the label itself. */
export const gainOption = z.enum(["exponential", "linear"]).default("exponential");
export type Gain = z.output<typeof gainOption>;

/** Beyond this, sums of 2^label would overflow. */
const MAX_EXPONENT = 900;

export function gainOf(label: number, gain: Gain): number {
  if (gain === "linear" || label === 0) return label;
  return Number.isInteger(label) ? 2 ** label - 1 : Math.expm1(label * Math.LN2);
}

/** The weight of a rank, counted from 0. */
export function discountAt(rank: number): number {
  return 1 / Math.log2(rank + 2);
}

export function requireRelevance(labels: Float64Array, name: string, gain: Gain): void {
  for (let row = 0; row < labels.length; row++) {
    if (labels[row] < 0) throw cellError(name, row, `the label ${labels[row]} is negative`);
    if (gain === "exponential" && labels[row] > MAX_EXPONENT) {
      throw cellError(name, row, `2^${labels[row]} is too large a gain; pass gain: "linear"`);
    }
  }
}
