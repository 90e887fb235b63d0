import { sum, type Provenance } from "@twosided/core-math";
import type { IntervalSummary, WelfareTable } from "@twosided/welfare";
import type { Breakdowns, PriceChange, ProductOutcome } from "./evaluate/breakdowns";
import type { RateRange } from "./evaluate/click-rates";
import type { ModelFree } from "./evaluate/model-free";
import { isScenario, type StudyRow } from "./evaluate/rows";
import type { NoiseCheck, SmoothingCheck } from "./evaluate/sensitivity";
import type { SettledPolicy } from "./evaluate/settle";
import { withBase, type Estimates } from "./fit/estimates";
import { hasPriceLimits, PRICE_LIMIT, type Model } from "./markets/markets";
import type { TrueResults } from "./simulate/truth";

export interface EquilibriumChecks {
  /** How far the baseline, solved from prices 20% away, ends from the observed prices, as a fraction. */
  baselinePriceError: number | null;
  /** The most that a seller gains by moving its prices alone, beyond simulation error, as a fraction of its profit. */
  largestDeviationGain: number | null;
  /** Of the repriced products, how many keep a price that the model cannot explain as their best. */
  products: number;
  heldPrices: number;
  /** The factor by which a price may rise or fall, if it is limited, and the most prices at a limit or a cap in any row. */
  priceLimit: number | null;
  pricesAtLimit: number;
  /** The equilibria that were sought, in all markets and rows, and how many of them are certified. */
  equilibria?: { sought: number; certified: number };
  /**
   * The products that hardly sell, and were left uncertified: their share of revenue, and about the most by which
   * their moves would change surplus, as a share of it too. Each is the largest of any row. Absent if there are none.
   */
  fringe?: { share: number; error: number };
  /** Each policy whose trees step in price, after repricing, at three widths of smoothing. */
  smoothing: SmoothingCheck[];
}

/** What results.json holds: the estimates, and what the policies do. */
export interface MarketplaceResults extends Estimates, Breakdowns {
  /** The result in plain words. */
  finding: string[];
  /** The policy that `products` and the noise's `sensitivity` follow. */
  headline: string | null;
  /** Each policy's noise and smoothing, as they were used. */
  policies: SettledPolicy[];
  /** The baseline and each policy, at each pricing. */
  welfare: StudyRow[];
  /** The intervals' method and failed replicates, or why there are none. Absent under `intervals: "none"`. */
  intervals?: IntervalSummary | { unidentified: string };
  /** The headline at half, at once and at twice its noise. */
  sensitivity: NoiseCheck[];
  /** What the searches in random order say of each ranking. Absent from results that were saved without it. */
  modelFree?: ModelFree;
  /** Only where a click rate was assumed: each policy over the rates that the log allows. */
  byClickRate?: RateRange[];
  /** Quantiles of the changes in price under each policy. */
  priceChanges: PriceChange[];
  /** What the headline does to each product. */
  products: ProductOutcome[];
  /** How well the equilibria were solved. */
  checks: EquilibriumChecks;
  /** Only for a simulated market. */
  truth?: TrueResults;
  provenance: Provenance;
}

export interface PolicyEvaluation extends MarketplaceResults {
  /** The same rows as `welfare`: the baseline and each policy, at each pricing. */
  rows: StudyRow[];
}

function fringeOf({ rows, markets, byMarket }: WelfareTable): EquilibriumChecks["fringe"] {
  if (!markets.some(({ fringeProducts }) => fringeProducts > 0)) return undefined;
  const largest = (key: "fringeShare" | "fringeError"): number => {
    const shares = rows.map((row) => {
      const parts = byMarket.filter(isScenario(row));
      const amounts = markets
        .filter(isScenario(row))
        .map((market, m) => market[key] * parts[m].weight * parts[m].revenue);
      return sum(amounts) / row.revenue;
    });
    return Math.max(...shares);
  };
  return { share: largest("fringeShare"), error: largest("fringeError") };
}

export function summariseChecks(
  model: Model,
  table: WelfareTable | null,
  smoothing: SmoothingCheck[],
): EquilibriumChecks {
  const { rows = [], markets = [], products = [], checks } = table ?? {};
  const atLimit = rows.map((row) =>
    sum(markets.filter(isScenario(row)).map(({ atBound }) => atBound)),
  );
  const fringe = table && fringeOf(table);
  return {
    baselinePriceError: checks?.baselinePriceError ?? null,
    largestDeviationGain: checks?.largestDeviationGain ?? null,
    products: rows.length > 0 ? products.filter(isScenario(rows[0])).length : 0,
    heldPrices: new Set(
      checks?.held.map(({ market, product }) => JSON.stringify([market, product])),
    ).size,
    priceLimit: hasPriceLimits(model) ? PRICE_LIMIT : null,
    pricesAtLimit: Math.max(0, ...atLimit),
    equilibria: {
      sought: markets.length,
      certified: markets.filter(({ converged }) => converged).length,
    },
    ...(fringe && { fringe }),
    smoothing,
  };
}

/** Results as any release saved them, with the parts that it did not have yet. */
export function upToDate<Results extends MarketplaceResults>(saved: Results): Results {
  const headline = "most-personalized";
  const lacking = {
    headline,
    policies: [],
    sensitivity: [],
    experiment: null,
    demandShocks: null,
    priceSignal: null,
    positionEffects: null,
    fitByClicks: null,
    clickRates: null,
    modelComparison: null,
  };
  const breakdowns = { byMarket: [], bySeller: [], byGroup: [], prices: [] };
  const smoothing = saved.checks.smoothing.map((check) => ({
    ...check,
    ranker: check.ranker ?? headline,
  }));
  return { ...lacking, ...breakdowns, ...withBase(saved), checks: { ...saved.checks, smoothing } };
}
