import { mean, type Id } from "@twosided/core-math";
import type { ScoreCurves } from "@twosided/learning-to-rank";
import type { Alternative, Market, StudyMarket, WelfareOptions } from "@twosided/welfare";
import { categoryOf } from "../config/features";
import type { Level } from "../config/schema";
import type { Terms } from "../policies/plan";
import type { Ranking } from "../ranking/ranking";
import { need, unidentified, type Step } from "../step";
import {
  byProduct,
  changedShelf,
  rankerOn,
  shelvesOf,
  type DemandInUse,
  type Shelf,
} from "./build";
import { planDraws } from "./draws";
import { consumerGroups, type Bands } from "./groups";
import type { MarketSample } from "./sample";

/** Where there are limits, a price may rise or fall by this factor. */
export const PRICE_LIMIT = 2;

/** In a market of many products, those that hardly sell may go uncertified, up to this share of its revenue. */
const FRINGE = { fewestProducts: 30, share: 0.02 };
/** A market that fails is tried again on more draws, up to these. Beyond them a large log would take hours. */
const MAX_RETRY_DRAWS = 6400;
/** Totals are far cheaper than slopes, and surplus is noisy, so they get this many times the draws. */
const OUTCOME_DRAWS = 8;

/** How marginal cost rises with quantity, by cost class. */
export type CurveTerms = Record<string, { linear: number; quadratic: number }>;

/** All that solving a marketplace takes. It can travel to a worker. */
export interface Model {
  sample: MarketSample;
  seed: number;
  draws: number;
  commission: number;
  demand: Step<DemandInUse>;
  ranking: Step<Ranking>;
  /** `given` has the caller's costs by row. Without it, costs are read off the prices. */
  costs: Step<{ given: Float64Array | null }>;
  curve: Step<CurveTerms>;
  /** The trained rankers' scores, whose spread within a list is 1. */
  rankers: Step<Partial<Record<Level, ScoreCurves>>>;
  /** Takes the place of the config's groups of consumers. */
  bands?: Bands;
}

/** A policy with its ranking settled: plain data, which can travel to a worker. */
export interface Change extends Terms {
  /** Absent where today's scores stay. */
  ranking?: Ranking;
  /** Replaces the slot coefficients of today's ranking. */
  slotCoefficients?: Float64Array | null;
}

/** With doubtful estimates, some sellers' profits are all but flat far beyond any price that the log shows. */
export function hasPriceLimits({ costs, demand }: Model): boolean {
  return costs.doubts.length + demand.doubts.length > 0;
}

/** The draws with which a model's markets are solved, and what becomes of a price that fits no cost. */
export function solverOptions(
  model: Model,
): Required<Pick<WelfareOptions, "seed" | "draws" | "maxDraws" | "outcomeDraws" | "unexplained">> {
  const { draws } = planDraws(model.sample, model.draws);
  return {
    seed: model.seed,
    draws,
    maxDraws: Math.max(draws, MAX_RETRY_DRAWS, 2 * model.draws),
    outcomeDraws: OUTCOME_DRAWS * draws,
    unexplained: hasPriceLimits(model) ? "hold" : "move",
  };
}

function curveOn(shelf: Shelf, sample: MarketSample, curve: CurveTerms): Market["costCurve"] {
  const terms = byProduct(shelf, sample.classOf).map((value) => {
    const name = [categoryOf(value), "all"].find((name) => Object.hasOwn(curve, name));
    if (name !== undefined) return curve[name];
    throw unidentified(`The cost curve has no class "${categoryOf(value)}".`);
  });
  return {
    linear: terms.map(({ linear }) => linear),
    quadratic: terms.map(({ quadratic }) => quadratic),
  };
}

function groupsOn({ demand, rows }: Shelf, groups: string[]): string[] {
  return Array.from(demand.lists.start.subarray(0, -1), (first) => groups[rows[first]]);
}

/** A market as it is today. A product's price, and any cost that is given, is its mean over the searches. */
export function todaysMarket(model: Model, shelf: Shelf): Market & { id: string } {
  const { sample, commission, costs, curve } = model;
  const { id, demand, productRows } = shelf;
  const { prices } = demand;
  const given = costs.value?.given;
  return {
    id,
    demand,
    ranker: rankerOn(shelf, need(model.ranking)),
    products: demand.productIds,
    owners: byProduct(shelf, sample.log.seller as ArrayLike<Id>),
    prices,
    commission,
    ...(prices.length >= FRINGE.fewestProducts && { fringe: FRINGE.share }),
    ...(given && { costs: productRows.map((rows) => mean(rows.map((row) => given[row]))) }),
    ...(curve.value && { costCurve: curveOn(shelf, sample, curve.value) }),
    ...(hasPriceLimits(model) && {
      minPrices: prices.map((price) => price / PRICE_LIMIT),
      maxPrices: prices.map((price) => price * PRICE_LIMIT),
    }),
  };
}

export function rankingUnder(today: Ranking, change: Change): Ranking {
  const { ranking = today, boost, slotCoefficients = ranking.slotCoefficients } = change;
  const { score: usual } = ranking.curves;
  const score = boost ? usual.map((value, row) => value + boost[row]) : usual;
  return { curves: { ...ranking.curves, score }, slotCoefficients };
}

function alternativeOf(
  model: Model,
  today: Shelf,
  change: Change,
  ranking: Ranking,
  groups: string[],
): Alternative {
  const isRebuilt = change.showFees || today.rows.some((row) => change.removed?.[row]);
  const shelf = isRebuilt ? changedShelf(model.sample, need(model.demand), today, change) : today;
  const { demand } = shelf;
  const amounts = (values: Float64Array, usual: (product: number) => number): number[] =>
    byProduct(shelf, values).map((value, j) => (Number.isNaN(value) ? usual(j) : value));
  const { commission, tax, unitTax, priceCap, pin, owner, paidRank } = change;
  const factor = hasPriceLimits(model) ? PRICE_LIMIT : Infinity;
  const caps = priceCap && amounts(priceCap, () => Infinity);
  return {
    ranker: rankerOn(shelf, ranking),
    ...(isRebuilt && { demand, products: demand.productIds, groups: groupsOn(shelf, groups) }),
    ...(commission && { commission: amounts(commission, () => model.commission) }),
    ...(tax && { tax: amounts(tax, () => 0) }),
    ...(unitTax && { unitTax: amounts(unitTax, () => 0) }),
    ...(caps && {
      minPrices: caps.map((cap, j) => Math.min(cap, demand.prices[j]) / factor),
      maxPrices: caps.map((cap, j) => Math.min(cap, demand.prices[j] * factor)),
    }),
    ...(pin && { pinnedSlots: byProduct(shelf, pin) }),
    ...(paidRank && { paidRank }),
    ...(owner && { owners: byProduct(shelf, owner) }),
  };
}

/**
 * A model's markets as the welfare package takes them, each with an alternative for every change.
 * @param ids by default, all
 */
export function marketsOf(
  model: Model,
  changes = new Map<string, Change>(),
  ids?: Id[],
): StudyMarket[] {
  const { factors } = planDraws(model.sample, model.draws);
  const groups = consumerGroups(model.sample.log, model.bands);
  const today = need(model.ranking);
  const ranked = [...changes].map(
    ([name, change]) => [name, change, rankingUnder(today, change)] as const,
  );
  return shelvesOf(model.sample, need(model.demand), ids).map((shelf) => ({
    ...todaysMarket(model, shelf),
    weight: model.sample.markets.get(shelf.id)?.weight,
    drawFactor: factors.get(shelf.id),
    groups: groupsOn(shelf, groups),
    alternatives: Object.fromEntries(
      ranked.map(([name, change, ranking]) => [
        name,
        alternativeOf(model, shelf, change, ranking, groups),
      ]),
    ),
  }));
}
