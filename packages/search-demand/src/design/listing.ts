import { sharedArray, sharedCopy, type Table } from "@twosided/core-math";
import { cellError } from "@twosided/core-math/internal";
import { logPositionColumns, priceSignal } from "./beliefs";
import type { Design } from "./design";
import { qualityOf, type Quality } from "./quality";
import { constantBySearch, numbersByPlace, type Searches } from "./searches";
import { addColumns, encode, termNames, type Encoder } from "./terms";

/** Lists as a model sees them: a column for each coefficient, by place in {@link Searches}. */
export interface Listing extends Quality {
  start: Int32Array;
  slot: Int32Array;
  /** With the fee that the consumer expects. */
  price: Float64Array;
  /** The fee less its expectation. */
  feeSurprise: Float64Array;
  /** The visible columns, then the expectations of the hidden ones. */
  utility: Float64Array[];
  /** The hidden columns less their expectations. */
  surprise: Float64Array[];
  /** A constant, the slot's terms, then the shifters. */
  cost: Float64Array[];
  /** By search, and centred. */
  priceShifters: Float64Array[];
}

export function withConstant(table: Table, terms: Encoder[], rows: Int32Array): Float64Array[] {
  return [sharedArray(Float64Array, rows.length).fill(1), ...encode(table, terms, rows)];
}

export function pricesOf(table: Table, searches: Searches, design: Design): Float64Array {
  if (design.price === null) return sharedArray(Float64Array, searches.rows.length);
  const prices = numbersByPlace(table, searches, design.price);
  const at = design.beliefs.price === "log" ? prices.findIndex((price) => price <= 0) : -1;
  if (at < 0) return prices;
  throw cellError(design.price, searches.rows[at], `beliefs need the log of ${prices[at]}`);
}

/** Fees as shares of the price. */
export function feeRates(table: Table, rows: Int32Array, { fees }: Design): Float64Array {
  const rates = new Float64Array(rows.length);
  return fees ? addColumns(rates, withConstant(table, fees.terms, rows), fees.rate) : rates;
}

/**
 * What beliefs rest on, beside price and rank: a constant, then their terms.
 * @param visible the visible terms' columns, which are taken over where the terms are the same
 */
export function signalColumns(
  table: Table,
  rows: Int32Array,
  design: Design,
  visible: Float64Array[],
): Float64Array[] {
  const shown = design.visible.map((encoder) => JSON.stringify(encoder));
  const columns = design.beliefs.terms.flatMap((encoder) => {
    const place = shown.indexOf(JSON.stringify(encoder));
    if (place < 0) return encode(table, [encoder], rows);
    const endOf = (count: number): number => termNames(design.visible.slice(0, count)).length;
    return visible.slice(endOf(place), endOf(place + 1));
  });
  return [...withConstant(table, [], rows), ...columns];
}

export function expectedFeeRates(signals: Float64Array[], { fees }: Design): Float64Array {
  const rate = fees?.expectedRate ?? [];
  return addColumns(new Float64Array(signals[0].length), signals.slice(0, rate.length), rate);
}

export function beliefRegressors(
  signals: Float64Array[],
  prices: Float64Array,
  { rank }: Searches,
  { beliefs }: Design,
): Float64Array[] {
  return [
    ...signals,
    prices.map((value) => priceSignal(beliefs.price, value)),
    ...(beliefs.rankKnots ? logPositionColumns(rank, beliefs.rankKnots) : []),
  ];
}

/** The columns of search cost that depend on the slot alone. */
export function slotColumns(slots: Float64Array, { cost }: Design): Float64Array[] {
  return [
    slots.map(() => 1),
    ...(cost.firstSlot ? [slots.map((slot) => +(slot === 1))] : []),
    ...(cost.knots ? logPositionColumns(slots, cost.knots) : []),
  ];
}

export function shifterColumns(table: Table, searches: Searches, design: Design): Float64Array[] {
  if (design.priceShifters.length === 0) return [];
  const names = termNames(design.priceShifters);
  const everyRow = searches.rows.map((_, row) => row);
  return encode(table, design.priceShifters, everyRow).map((column, k) => {
    const centred = column.map((value) => value - (design.shifterMeans[k] ?? 0));
    return constantBySearch(searches, centred, names[k]);
  });
}

export function buildListing(
  table: Table,
  searches: Searches,
  design: Design,
  observedPrice?: string,
): Listing {
  const { rows, start } = searches;
  const price = pricesOf(table, searches, design);
  const visible = encode(table, design.visible, rows);
  const signals = signalColumns(table, rows, design, visible);
  const surprise = encode(table, design.hidden, rows);
  const regressors = surprise.length > 0 ? beliefRegressors(signals, price, searches, design) : [];
  const feeSurprise = sharedArray(Float64Array, rows.length);
  if (design.fees) {
    const actual = feeRates(table, rows, design);
    const expected = expectedFeeRates(signals, design);
    for (let at = 0; at < rows.length; at++) {
      feeSurprise[at] = price[at] * (actual[at] - expected[at]);
      price[at] *= 1 + expected[at];
    }
  }
  const expected = surprise.map((column, k) => {
    const expectation = sharedArray(Float64Array, rows.length);
    addColumns(expectation, regressors, design.beliefs.coefficients[k]);
    addColumns(column, [expectation], [-1]);
    return expectation;
  });
  return {
    start,
    slot: sharedCopy(Int32Array, searches.slot),
    price,
    feeSurprise,
    utility: [...visible, ...expected],
    surprise,
    cost: [
      ...slotColumns(searches.slot, design).map((column) => sharedCopy(Float64Array, column)),
      ...encode(table, design.cost.shifters, rows),
    ],
    priceShifters: shifterColumns(table, searches, design),
    ...qualityOf(table, searches, design, observedPrice),
  };
}
