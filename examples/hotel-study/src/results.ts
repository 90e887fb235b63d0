import { median, sum, type Provenance } from "@twosided/core-math";
import type { PlatformFit } from "@twosided/learning-to-rank";
import type { SearchDemand } from "@twosided/search-demand";

import type { IntervalSummary, WelfareTable } from "@twosided/welfare";
import { hasPriceLimits, PRICE_LIMIT, type Chain } from "./chain";
import type { FittedCurve } from "./cost-curve";
import type { PriceChange, WelfareRow } from "./counterfactuals";
import type { DataSummary } from "./data";
import type { SlotFit, ThresholdFit } from "./demand-checks";
import type { MarketSample } from "./markets";
import type { Studies } from "./policies/run";
import type { ProductOutcome } from "./products";
import type { TrainedRankers } from "./rankers";
import type { TrueResults } from "./simulation/comparison";
import type { SmoothingCheck } from "./smoothing";
import { verdict, type Verdict } from "./step";
import { costsByClass, type ClassCosts } from "./supply";

export interface Coverage {
  destinations: string[];
  markets: number;
}

/** What each step estimated. A step that is unidentified has only its status and reason. */
export interface Estimates {
  demand: Verdict &
    Partial<
      Pick<SearchDemand, "coefficients" | "logLikelihood" | "converged" | "diagnostics"> & {
        omittedTerms: string[];
      }
    >;
  platform: Verdict & Partial<Pick<PlatformFit, "slots" | "quality"> & { searches: number }>;
  costs: Verdict & Coverage & { byClass: ClassCosts[]; medianRankShare: number | null };
  costCurve: Verdict & Partial<Pick<FittedCurve, "classes" | "straightClasses" | "table">>;
  rankers: Verdict & Partial<Omit<TrainedRankers, "levels">>;
}

export interface EquilibriumChecks {
  /** How far the baseline, solved from prices 20% away, ends from the observed prices, as a fraction. */
  baselinePriceError: number | null;
  /** The most that a hotel gains by moving its price alone, beyond simulation error, as a fraction of its profit. */
  largestDeviationGain: number | null;
  /** Of the repriced products, how many keep a price that the model cannot explain as their best. */
  products: number;
  heldPrices: number;
  /** The factor by which a price may rise or fall, if it is limited, and the most prices at a limit in any row. */
  priceLimit: number | null;
  pricesAtLimit: number;
}

export interface StudyResults extends Estimates {
  finding: string[];
  data: DataSummary;
  fitBySlot: SlotFit[];
  /** Empty unless some searches were set aside. */
  priceThresholds: ThresholdFit[];
  repriced: Coverage;
  welfare: WelfareRow[];
  priceChanges: PriceChange[];
  products: ProductOutcome[];
  /** If intervals were asked for: their method and failed replicates, or why there are none. */
  intervals?: IntervalSummary | { unidentified: string };
  checks: EquilibriumChecks & { smoothing: SmoothingCheck[] };
  /** The further studies that were asked for. */
  studies: Studies;
  /** Only for a simulated market. */
  truth?: TrueResults;
  provenance: Provenance;
}

export function coverage({ log, markets }: MarketSample): Coverage {
  return {
    destinations: [
      ...new Set([...markets.values()].map(({ rows }) => String(log.market[rows[0]]))),
    ],
    markets: markets.size,
  };
}

function pick<Value extends object, Key extends keyof Value>(
  value: Value | null | undefined,
  ...keys: Key[]
): Partial<Pick<Value, Key>> {
  return Object.fromEntries(value ? keys.map((key) => [key, value[key]]) : []) as Partial<
    Pick<Value, Key>
  >;
}

export function summariseChain({
  demand,
  platform,
  cells,
  curve,
  rankers,
  supplySample,
}: Chain): Estimates {
  const rankShares = (cells.value ?? [])
    .filter(({ cost }) => Number.isFinite(cost))
    .map(({ rankShare }) => rankShare);
  return {
    demand: {
      ...verdict(demand),
      ...pick(demand.value?.fit, "coefficients", "logLikelihood", "converged", "diagnostics"),
      ...pick(demand.value, "omittedTerms"),
    },
    platform: {
      ...verdict(platform),
      ...pick(platform.value, "searches", "slots", "quality"),
    },
    costs: {
      ...verdict(demand, platform, cells),
      ...coverage(supplySample),
      byClass: costsByClass(cells.value ?? [], supplySample.classes),
      medianRankShare: rankShares.length > 0 ? median(rankShares) : null,
    },
    costCurve: {
      ...verdict(demand, platform, cells, curve),
      ...pick(curve.value, "classes", "straightClasses", "table"),
    },
    rankers: {
      ...verdict(rankers),
      ...pick(rankers.value, "searches", "bookings", "quality", "gains"),
    },
  };
}

export function summariseChecks(chain: Chain, table: WelfareTable | null): EquilibriumChecks {
  const { rows = [], markets = [], products = [], checks } = table ?? {};
  const atLimit = rows.map(({ ranker, pricing }) =>
    sum(
      markets
        .filter((row) => row.ranker === ranker && row.pricing === pricing)
        .map(({ atBound }) => atBound),
    ),
  );
  return {
    baselinePriceError: checks?.baselinePriceError ?? null,
    largestDeviationGain: checks?.largestDeviationGain ?? null,
    products: products.filter(({ ranker, pricing }) => ranker === "baseline" && pricing === "fixed")
      .length,
    heldPrices: new Set(
      checks?.held.map(({ market, product }) => JSON.stringify([market, product])),
    ).size,
    priceLimit: hasPriceLimits(chain) ? PRICE_LIMIT : null,
    pricesAtLimit: Math.max(0, ...atLimit),
  };
}
