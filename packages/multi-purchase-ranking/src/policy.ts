import type { Adaptable } from "./change/watch";
import type { Counts } from "./counts";
import type { EndOfList, Visit } from "./feedback";
import type { Offers } from "./offers";

/** What every learner keeps. Arrays by product are as long as the capacity, to leave room for more. */
export interface Shop {
  capacity: number;
  revenues: Float64Array;
  /** Row-major, `featureCount` a product. */
  features: Float64Array;
  featureCount: number;
  contextSize: number;
  slots: number;
  /** How many products there are, those removed included. */
  size: number;
  /** Those that may be ranked, ascending. The array is replaced, never edited. */
  onOffer: Int32Array;
  counts: Counts;
}

/** The part in which learners differ. Its inputs have been checked. */
export interface Policy {
  /**
   * All of its state. Saving, loading and making room for products copy these arrays into those
   * of a new policy, so arrays by product are laid out product by product.
   */
  readonly memory: Record<string, Float64Array>;
  readonly endOfList: EndOfList;
  /** Absent if it takes demand to be constant. */
  readonly adaptable?: Adaptable;
  /** Does whatever work is due before the next list. */
  prepare(): void;
  /** @param products ascending, in an array that is never edited */
  rank(context: ArrayLike<number>, products: Int32Array): number[];
  /** Called once the visit is in the shop's counts. */
  learn(visit: Visit): void;
  /** Called when a product is added, removed, restored or repriced. */
  revise(product: number): void;
  /** Writes its best guess, without optimism, and leaves its own state as it is. */
  estimate(context: ArrayLike<number>, offers: Offers): void;
}
