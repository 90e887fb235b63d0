import { median } from "@twosided/core-math";
import type { PlatformModel } from "@twosided/learning-to-rank";
import type { SearchDemand } from "@twosided/search-demand";
import type { ShrunkCostCurve } from "@twosided/welfare";
import type { DemandChecks } from "../demand/checks";
import type { PurchaseWeights } from "../demand/weights";
import { summariseData, type DataSummary } from "../log/data";
import type { Base } from "../markets/choose";
import type { MarketSample } from "../markets/sample";
import type { FittedPlatform } from "../ranking/platform";
import { NO_RANKERS, type TrainedRankers } from "../ranking/trained";
import { verdict, type Verdict } from "../step";
import { costsByClass, type ClassCosts } from "../supply/costs";
import type { Chain } from "./chain";
import type { Prepared } from "./prepare";

export interface Coverage {
  /** The values of the market column. */
  destinations: string[];
  markets: number;
  searches: number;
}

/** A step's status, and what it estimated. `isOwn` marks one that the caller's own model replaced. */
type Summary<Found> = Verdict & Partial<Found> & { isOwn?: true };

/** What a fit found, as plain data. */
export interface Estimates extends DemandChecks {
  data: DataSummary;
  demand: Summary<
    Pick<SearchDemand, "coefficients" | "logLikelihood" | "converged" | "diagnostics"> & {
      omittedTerms: string[];
      weights: PurchaseWeights | null;
    }
  >;
  platform: Summary<
    Pick<PlatformModel, "slots" | "priceSlope"> &
      Pick<FittedPlatform, "quality" | "searches" | "test">
  >;
  costs: Summary<object> & Coverage & { byClass: ClassCosts[]; medianRankShare: number | null };
  costCurve: Summary<
    Pick<ShrunkCostCurve, "classes" | "straightClasses" | "table"> & { method: "three-step" }
  >;
  rankers: Summary<Omit<TrainedRankers, "models">>;
  /** The markets that are solved. */
  repriced: Coverage;
  /** The markets that every welfare total is for. If they are more, the solved ones are weighted up to them. */
  base: Base;
}

/** Estimates that were saved without a base are for their solved markets alone. */
export function withBase<Saved extends Estimates>(saved: Saved): Saved {
  const { markets, searches } = saved.repriced;
  return { ...saved, base: saved.base ?? { markets, searches } };
}

function coverage({ log, markets }: MarketSample): Coverage {
  const all = [...markets.values()];
  return {
    destinations: [...new Set(all.map(({ rows }) => String(log.market[rows[0]])))],
    markets: markets.size,
    searches: all.reduce((total, { searches }) => total + searches, 0),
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

export function summariseChain(
  { data, costed, solved, base, own }: Prepared,
  { model, demand, platform, rankers, costs, curve }: Chain,
  checks: DemandChecks,
): Estimates {
  const rows = costs.value?.rows ?? [];
  const rankShares = rows.flatMap(({ cost, rankShare }) =>
    cost === null ? [] : (rankShare ?? []),
  );
  const marked = (step: keyof typeof own): { isOwn?: true } => (own[step] ? { isOwn: true } : {});
  const behindCosts = own.costs ? [] : [model.demand, model.ranking];
  return {
    data: summariseData(data.source, data),
    demand: {
      ...verdict(model.demand),
      ...marked("demand"),
      ...pick(demand?.value?.fit, "coefficients", "logLikelihood", "converged", "diagnostics"),
      ...pick(demand?.value, "omittedTerms", "weights"),
    },
    platform: {
      ...verdict(model.ranking),
      ...marked("ranking"),
      ...pick(platform?.value, "searches", "quality", "test"),
      ...pick(platform?.value?.model, "slots", "priceSlope"),
    },
    costs: {
      ...verdict(...behindCosts, costs),
      ...marked("costs"),
      ...coverage(costed),
      byClass: costsByClass(rows, costed.classes),
      medianRankShare: rankShares.length > 0 ? median(rankShares) : null,
    },
    costCurve: {
      ...(curve ? verdict(model.demand, model.ranking, costs, curve) : verdict()),
      ...marked("curve"),
      ...pick(curve?.value, "classes", "straightClasses", "table"),
      ...(data.log.design.config.method.costCurve === "three-step" && { method: "three-step" }),
    },
    rankers: {
      ...verdict(rankers ? model.rankers : { value: null, doubts: [NO_RANKERS] }),
      ...pick(rankers?.value, "searches", "bookings", "quality", "gains"),
    },
    ...checks,
    repriced: coverage(solved),
    base,
  };
}
