import type { Id, Provenance } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { drawOptions } from "./inputs";
import { checkMarket, pairsByOwner } from "./checked-market";
import { parseMarkets, studyMarketSchema, type Market } from "./market";
import { provenanceOf } from "./provenance";
import { Simulator } from "./simulation/simulator";

export interface ElasticityRow {
  market: Id;
  /** The product whose quantity responds, and the one whose price moves. */
  product: Id;
  mover: Id;
  elasticity: number;
  direct: number;
  rank: number;
  /** The share of the mover's lost sales that go to `product`; for the mover itself, to nothing. */
  diversion: number;
}

/** Matrices are arrays of rows. A product that sells nothing has NaN for its elasticities. */
export interface MarketElasticities {
  quantities: Float64Array;
  /** `[j][k]` is ∂ log qⱼ / ∂ log pₖ: in all, with the order held fixed, and through the order. */
  total: number[][];
  direct: number[][];
  rank: number[][];
  /** `[j][k]` is the share of j's lost sales that go to k. The diagonal goes to the outside option. */
  diversion: number[][];
  rows: ElasticityRow[];
  provenance: Provenance;
}

const schema = z.strictObject(drawOptions);
export type MarketElasticityOptions = z.input<typeof schema>;

/** Own and cross elasticities at a market's `prices`, split by their two causes, and diversion ratios. */
export function elasticities(
  market: Market,
  options?: MarketElasticityOptions,
): MarketElasticities {
  const settings = parseOptions("elasticities", schema, options);
  const checked = checkMarket(parseMarkets("elasticities", studyMarketSchema, [market])[0], [
    "prices",
  ]);
  const { id, prices, products } = checked;
  const pairs = pairsByOwner(new Int32Array(prices.length));
  const { own, cross } = new Simulator(checked, settings, "solve").responses(prices, { pairs });
  const all = Array.from(prices.keys());
  const matrix = (entry: (j: number, k: number) => number): number[][] =>
    all.map((j) => all.map((k) => entry(j, k)));
  const [directSlopes, rankSlopes] = (["directSlope", "rankSlope"] as const).map((part) =>
    matrix((j, k) => (j === k ? own[part][j] : cross[part][pairs.start[k] + (j < k ? j : j - 1)])),
  );
  const slopes = matrix((j, k) => directSlopes[j][k] + rankSlopes[j][k]);
  const [total, direct, rank] = [slopes, directSlopes, rankSlopes].map((values) =>
    matrix((j, k) => (values[j][k] * prices[k]) / own.quantity[j]),
  );
  const diversion = matrix(
    (j, k) =>
      (j === k ? slopes.reduce((lost, row) => lost + row[j], 0) : -slopes[k][j]) / slopes[j][j],
  );
  const rows = all.flatMap((j) =>
    all.map((k) => ({
      market: id,
      product: products[j],
      mover: products[k],
      elasticity: total[j][k],
      direct: direct[j][k],
      rank: rank[j][k],
      diversion: diversion[k][j],
    })),
  );
  const provenance = provenanceOf("elasticities under a ranker", settings);
  return { quantities: own.quantity.slice(), total, direct, rank, diversion, rows, provenance };
}

const setsSchema = z.strictObject({ size: z.int().min(2).max(100_000).default(3) });

/**
 * Labels sets of up to `size` close substitutes (3 by default), by joining the closest pairs first.
 * Closeness is the direct cross elasticity over the mover's revenue, which plain logit demand makes
 * equal for all pairs.
 * @param prices those at which the elasticities were taken
 */
export function closeSubstitutes(
  { direct, quantities }: MarketElasticities,
  prices: ArrayLike<number>,
  options?: z.input<typeof setsSchema>,
): Int32Array {
  const { size } = parseOptions("closeSubstitutes", setsSchema, options);
  const pull = (j: number, k: number): number => direct[j][k] / (prices[k] * quantities[k]) || 0;
  const pairs = direct.flatMap((_, j) =>
    Array.from({ length: j }, (_, k) => ({ j, k, closeness: pull(j, k) + pull(k, j) })),
  );
  const labels = Int32Array.from(quantities.keys());
  const sizes = labels.map(() => 1);
  for (const { j, k } of pairs.sort((a, b) => b.closeness - a.closeness)) {
    const kept = labels[k];
    const joined = labels[j];
    if (kept === joined || sizes[kept] + sizes[joined] > size) continue;
    sizes[kept] += sizes[joined];
    labels.set(labels.map((label) => (label === joined ? kept : label)));
  }
  return labels;
}
