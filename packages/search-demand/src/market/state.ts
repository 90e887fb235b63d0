import type { Id, Lists } from "@twosided/core-math";
import type { Design } from "../design/design";

/** A market as plain data. Columns run over list rows, unless they are said to be by list. */
export interface MarketState {
  design: Design;
  structure: Float64Array;
  lists: Lists;
  productIds: Id[];
  prices: Float64Array;
  searchIds: Id[];
  rows: Int32Array;
  /** The position on the page of a list's first rank, second rank and so on. */
  slots: Float64Array;
  /** By list. */
  weight: Float64Array;
  nights: Float64Array;
  priceShift: Float64Array;
  visible: Float64Array[];
  hidden: Float64Array[];
  /** What beliefs rest on, beside price and rank: a constant, then their terms. */
  signals: Float64Array[];
  costShifters: Float64Array[];
  /** Quality that the log does not show, in utility: what is seen, and what a click reveals. None if the model has none. */
  quality: Float64Array[];
  feeRate: Float64Array;
  expectedFeeRate: Float64Array;
  feeVariance: number;
  /** The scale of the shock on the list, for a model that has none of its own. */
  listShock?: number;
  /** Where tastes are drawn around, in standard units. When clicks are rare, buyers lie far from 0. */
  tasteCentre: number[];
}
