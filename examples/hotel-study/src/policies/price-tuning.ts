import { solveFrontier } from "@twosided/welfare";
import { headlineRanker, rankingFrom, repricedMarkets, type Chain } from "../chain";
import { chainOptions } from "../counterfactuals";
import { rankerOf } from "../markets";
import type { Settings } from "../options";
import { traceScores } from "../score-curves";
import { policyRow, repricing, type PolicyRow } from "./policy";

const ALPHAS = [0, 0.25, 0.5, 1, 1.5, 2, 3];

export interface PriceTuning {
  rows: (PolicyRow & { alpha: number; efficient: boolean })[];
  /** Each side's best α, with its results on other draws than those that chose it. */
  best: (PolicyRow & { alpha: number; objective: string })[];
}

/** Ranks by f(α · price, X): the personalised ranker, made α times as sensitive to price. */
export async function tunePrices(chain: Chain, settings: Settings): Promise<PriceTuning> {
  const markets = repricedMarkets(chain, settings);
  const smoothings = ALPHAS.map((alpha) => ({
    width: settings.smoothing,
    priceSensitivity: alpha,
  }));
  const [tuned] = await traceScores(
    chain.repricedSample,
    [headlineRanker(chain)],
    settings,
    smoothings,
  );
  const rankings = tuned.curves.map((curves) => rankingFrom(chain, curves));
  const { rows, best, baseline } = await solveFrontier(markets, {
    ...chainOptions(chain, settings),
    pricing: repricing(chain),
    values: ALPHAS,
    policy: (alpha, _, index) => rankerOf(markets[index], rankings[ALPHAS.indexOf(alpha)]),
  });
  return {
    rows: rows.map((row) => ({
      ...policyRow(chain, row, baseline),
      alpha: row.value,
      efficient: row.efficient,
    })),
    best: best.map((row) => {
      // Other draws have their own baseline, which the changes give back.
      const itsBaseline = {
        ...baseline,
        profit: row.profit - row.profitChange,
        platformRevenue: row.platformRevenue - row.platformRevenueChange,
      };
      return { ...policyRow(chain, row, itsBaseline), alpha: row.value, objective: row.objective };
    }),
  };
}
