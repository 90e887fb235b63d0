import { isMissing, median, quantiles, type Id, type Provenance } from "@twosided/core-math";
import { recoverCosts, type CostRow, type Market } from "@twosided/welfare";
import { categoryOf } from "../config/features";
import type { Log } from "../log/log";
import { shelvesOf } from "../markets/build";
import { planDraws } from "../markets/draws";
import { todaysMarket, type Model } from "../markets/markets";
import type { MarketSample } from "../markets/sample";
import { percent } from "../report/labels";
import type { Runner } from "../run";
import { doubtsFrom, need, type Step } from "../step";

/** Costs outside the solved markets only feed a regression, which averages their noise away. */
const DRAWS_FOR_THE_CURVE = 256;

/** One product in one market, as it is today. */
export interface ProductCost {
  /** The value of the market column, and then the period. */
  market: string;
  segment: string;
  product: Id;
  name: string | null;
  seller: Id;
  costClass: string;
  /** The sampled searches that show it. */
  searches: number;
  price: number;
  quantity: number;
  /** Null where no cost explains the price, because demand is zero or slopes upward. */
  cost: number | null;
  /** What the seller keeps of the price, less the cost. */
  markup: number | null;
  /** Of its quantity in its own price, through rank too. */
  elasticity: number | null;
  /** The share of the slope of demand that comes through rank. */
  rankShare: number | null;
  /** "given" for a cost that is the caller's own. */
  costStatus: CostRow["status"] | "given";
}

export interface Costs {
  rows: ProductCost[];
  /** For each of those, one of the sample's rows that show it. */
  sampleRows: number[];
  provenance: Provenance;
}

export function shareSeenOnce(rows: ProductCost[]): number {
  return rows.filter(({ searches }) => searches === 1).length / rows.length;
}

export function nameAt({ design, source }: Log, row: number): string | null {
  const { name } = design.config.columns;
  return name && !isMissing(source[name][row]) ? String(source[name][row]) : null;
}

function known(value: number): number | null {
  return Number.isFinite(value) ? value : null;
}

/** Each product's marginal cost at a quantity, if the caller gave costs. */
function givenCostsOf({ costs, costCurve }: Market): ((quantity: number) => number)[] {
  const { linear, quadratic } = (costCurve ?? {}) as Record<string, number[] | undefined>;
  return ((costs ?? []) as number[]).map(
    (cost, j) => (quantity) =>
      cost + quantity * ((linear?.[j] ?? 0) + quantity * (quadratic?.[j] ?? 0)),
  );
}

/**
 * Reads marginal costs off the sellers' first-order conditions. No cost is clipped. A solved market
 * meets the consumers that policies later do, so these are the costs behind every welfare number.
 * @param model its ranking and any given costs cover the rows of `costed`, which begin with its own
 */
export async function estimateCosts(
  model: Model,
  costed: MarketSample,
  { executor, signal }: Runner,
): Promise<Step<Costs>> {
  const { log } = costed;
  const shelves = shelvesOf(costed, need(model.demand));
  const plan = planDraws(model.sample, model.draws);
  const markets = shelves.map((shelf) => ({
    ...todaysMarket({ ...model, sample: costed }, shelf),
    drawFactor: plan.factors.get(shelf.id),
  }));
  const count = model.sample.markets.size;
  const recover = (some: typeof markets, draws: number): ReturnType<typeof recoverCosts> =>
    recoverCosts(some, { seed: model.seed, draws, executor, signal });
  const [solved, further] = await Promise.all([
    recover(markets.slice(0, count), plan.draws),
    markets.length > count ? recover(markets.slice(count), DRAWS_FOR_THE_CURVE) : { rows: [] },
  ]);
  const shown = shelves.flatMap(({ productRows }) => productRows);
  const givenCosts = markets.flatMap(givenCostsOf);
  const rows = [...solved.rows, ...further.rows].map((found, i): ProductCost => {
    const { product, price, quantity, status, directSlope, rankSlope } = found;
    const [row] = shown[i];
    const cost = givenCosts[i]?.(quantity) ?? (status === "upward-sloping" ? NaN : found.cost);
    return {
      market: String(found.market),
      segment: String(log.market[row]),
      product,
      name: nameAt(log, row),
      seller: log.seller[row] as Id,
      costClass: categoryOf(costed.classOf[row]),
      searches: shown[i].length,
      price,
      quantity,
      cost: known(cost),
      markup: known((1 - model.commission) * price - cost),
      elasticity: known(found.elasticity),
      rankShare: known(rankSlope / (directSlope + rankSlope)),
      costStatus: givenCosts.length > 0 ? "given" : status,
    };
  });
  const implausible = rows.filter(({ cost }) => cost === null || cost < 0).length / rows.length;
  const seenOnce = shareSeenOnce(rows);
  const { product } = log.design.config.words;
  const doubts = doubtsFrom(
    implausible > 0.1 &&
      `${percent(implausible, 0)} of the implied marginal costs are negative or undefined.`,
    givenCosts.length === 0 &&
      seenOnce > 0.5 &&
      `${percent(seenOnce, 0)} of ${product[1]} are seen in only one search of their period.`,
  );
  const sampleRows = shown.map(([row]) => row);
  return { value: { rows, sampleRows, provenance: solved.provenance }, doubts };
}

export interface ClassCosts {
  costClass: string;
  cells: number;
  medianPrice: number;
  lowerQuartile: number;
  medianCost: number;
  upperQuartile: number;
  negative: number;
  undefined: number;
}

export function costsByClass(rows: ProductCost[], classes: string[]): ClassCosts[] {
  return classes.flatMap((costClass) => {
    const members = rows.filter((row) => row.costClass === costClass);
    if (members.length === 0) return [];
    const costs = members.flatMap(({ cost }) => cost ?? []);
    const [lowerQuartile, medianCost, upperQuartile] = quantiles(costs, [0.25, 0.5, 0.75]);
    return {
      costClass,
      cells: members.length,
      medianPrice: median(members.map(({ price }) => price)),
      lowerQuartile,
      medianCost,
      upperQuartile,
      negative: costs.filter((cost) => cost < 0).length,
      undefined: members.length - costs.length,
    };
  });
}
