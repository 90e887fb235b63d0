import { mean } from "@twosided/core-math";
import type { Marketplace } from "@twosided/study";
import { repricing } from "@twosided/study/internal";
import { solveFrontier, tunePrice } from "@twosided/welfare";
import type { Settings } from "../options";
import { personalisedMarkets, policyRow, tableOptions, type PolicyRow } from "./policy";

const ALPHAS = [0, 0.25, 0.5, 1, 1.5, 2, 3];

export interface PriceTuning {
  rows: (PolicyRow & { alpha: number; efficient: boolean })[];
  /** Each side's best α, with its results on other draws than those that chose it. */
  best: (PolicyRow & { alpha: number; objective: string })[];
}

/**
 * The personalised ranker, made α times as sensitive to price: its score ψ(p) becomes
 * ψ(p̄) + α (ψ(p) − ψ(p̄)), where p̄ is the geometric mean of the market's prices.
 * Symbols: docs/notation.md#rankings.
 */
export async function tunePrices(
  marketplace: Marketplace,
  settings: Settings,
): Promise<PriceTuning> {
  const { markets, rankers } = await personalisedMarkets(marketplace);
  const { rows, best, baseline } = await solveFrontier(markets, {
    ...tableOptions(marketplace, settings),
    pricing: repricing(marketplace),
    values: ALPHAS,
    policy: (alpha, { demand, prices = [] }, index) =>
      tunePrice(demand.lists, rankers[index], {
        alpha,
        reference: Math.exp(mean(Array.from(prices, Math.log))),
      }),
  });
  return {
    rows: rows.map((row) => ({
      ...policyRow(marketplace, row, baseline),
      alpha: row.value,
      efficient: row.efficient,
    })),
    best: best.map((row) => ({
      ...policyRow(marketplace, row, baseline),
      alpha: row.value,
      objective: row.objective,
    })),
  };
}
