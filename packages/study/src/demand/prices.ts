// Which variation identifies the effect of price, and the reasons to doubt it.
// Shocks that have the correlation r with price bias its coefficient b by the share B·r / √(1 − r²).
// That reaches a material share m at r = m / √(m² + B²).
// Symbols: docs/notation.md#sequential-search.
import { groupRows, type Table } from "@twosided/core-math";
import type { FitOptions, SearchDemand, SignalTest } from "@twosided/search-demand";
import type { Design } from "../config/design";
import type { Config, Words } from "../config/schema";
import type { Log } from "../log/log";
import { marketNames } from "../markets/sample";
import { percent } from "../report/labels";
import { doubtsFrom } from "../step";
import { namesOf } from "./model";

/** Products get effects once this share of the rows show one that another search shows too. */
const LEAST_RECURRING = 0.1;
/** A bias in the price coefficient of this share of it is taken to change a finding. */
export const MATERIAL_BIAS = 0.1;
/** Sellers who see a shock pass it on, so a correlation this strong with price is to be expected. */
const PLAUSIBLE_CORRELATION = 0.5;
/** In log price. */
const PRICE_BAND = 0.02;

export function productsRecur(table: Table): boolean {
  const { start, groupOf } = groupRows(table, "product");
  const shownOnce = start.subarray(1).filter((end, product) => end - start[product] === 1).length;
  return 1 - shownOnce / groupOf.length >= LEAST_RECURRING;
}

/** The options that keep quality and shocks which the log does not show out of the price coefficient. */
export function identifyingOptions(
  { demand, config }: Design,
  table: Table,
): Pick<FitOptions, "product" | "instruments"> {
  return {
    ...(config.method.productEffects !== false && productsRecur(table) && { product: "product" }),
    instruments: namesOf(demand.instruments),
  };
}

/** The test for shocks to a product's demand that last for a period. */
export interface DemandShocks {
  /** What one period is. Narrow bands of price stand for those that the log does not record. */
  period: "market" | "day" | "price";
  pValue: number;
  detected: boolean;
  /** The shocks' standard deviation, as an amount of money. */
  size: number;
  /** The correlation of shocks with price at which they bias its coefficient by 10%. */
  criticalCorrelation: number;
}

type Period = [kind: DemandShocks["period"], labels: ArrayLike<string | number>];

function periodsOf(log: Log): Period[] {
  const { periods, config } = log.design;
  const { date } = config.columns;
  const found: Period[] = [];
  if (periods.length > 0) found.push(["market", marketNames(log)]);
  if (date) found.push(["day", Float64Array.from(log.source[date] as Float64Array, Math.floor)]);
  found.push(["price", log.price.map((price) => Math.floor(Math.log(price) / PRICE_BAND))]);
  return found;
}

/** The worse result over the kinds of period that the log has; null if no product is seen in two. */
export function testShocks(
  fit: SearchDemand,
  log: Log,
  table: Table,
  priceCoefficient: number,
): DemandShocks | null {
  if (!fit.diagnostics.products) return null;
  const periods = periodsOf(log);
  const columns = Object.fromEntries(periods.map(([name, labels]) => [`study:${name}`, labels]));
  // The bias is proportional to r / √(1 − r²), which is 1 at this correlation.
  const options = { period: Object.keys(columns), correlation: Math.SQRT1_2 };
  const found = fit.testShocks({ ...table, ...columns } as Table, options);
  const tests = found.flatMap(({ pValue, detected, shockSpread, relativeBias }, index) => {
    const [period] = periods[index];
    if (Number.isNaN(pValue)) return [];
    const criticalCorrelation = MATERIAL_BIAS / Math.hypot(MATERIAL_BIAS, relativeBias);
    return { period, pValue, detected, size: shockSpread / -priceCoefficient, criticalCorrelation };
  });
  const worstFirst = (a: DemandShocks, b: DemandShocks): number =>
    +b.detected - +a.detected || a.criticalCorrelation - b.criticalCorrelation;
  return tests.sort(worstFirst)[0] ?? null;
}

/** The test of whether price weighs the same on the list as after a click. */
export type PriceSignal = Omit<SignalTest, "provenance">;

/** Null if no product has two prices. */
export function testSignal(fit: SearchDemand, table: Table): PriceSignal | null {
  if (!fit.diagnostics.products) return null;
  const { statistic, pValue, detected, relativeBias } = fit.testPriceSignal(table);
  return Number.isNaN(pValue) ? null : { statistic, pValue, detected, relativeBias };
}

export function signalDoubts(signal: PriceSignal | null, { purchase }: Words): string[] {
  if (!signal?.detected || Math.abs(signal.relativeBias) < MATERIAL_BIAS) return [];
  const cause = signal.statistic > 0 ? "less than it deters" : "more than it deters";
  return [
    `A higher price deters clicks ${cause} ${purchase[1]} after a click${signal.statistic > 0 ? ", as if consumers read it as a sign of quality" : ""}. The model has one effect for both, which may be off by ${percent(Math.abs(signal.relativeBias), 0)}.`,
  ];
}

export function priceDoubts(
  { diagnostics: { products, firstStage } }: SearchDemand,
  shocks: DemandShocks | null,
  { words, method }: Config,
): string[] {
  const [product] = words.product;
  if (firstStage) {
    const f = firstStage.fStatistic.toFixed(1);
    return doubtsFrom(firstStage.isWeak && `The instruments for price are weak: their F is ${f}.`);
  }
  if (method.productEffects === false) {
    return [
      `The config gives no ${product} an effect of its own, so quality that the log does not record can bias the effect of price.`,
    ];
  }
  if (!products || products.priceIdentifiedBy === "nothing") {
    return [
      `The log hardly shows one ${product} at two prices, so quality that it does not record can bias the effect of price. An instrument for price would settle that.`,
    ];
  }
  return doubtsFrom(
    shocks?.detected &&
      shocks.criticalCorrelation < PLAUSIBLE_CORRELATION &&
      `A ${product}'s demand moves over time for reasons that the log does not show. A correlation of ${shocks.criticalCorrelation.toFixed(2)} between those and its price would bias the effect of price by ${percent(MATERIAL_BIAS, 0)}. An instrument for price would settle that.`,
  );
}
