import type { Portable } from "./parallel/portable";

/**
 * The lists that a market's consumers see. List l holds rows `start[l]` to `start[l + 1] - 1`, and
 * each row shows one product. A product has one price, and appears at most once in a list.
 */
export interface Lists {
  productCount: number;
  start: Int32Array;
  product: Int32Array;
}

/** Each row's score, and its derivative in the price of the row's own product. */
export interface Scores {
  score: Float64Array;
  slope: Float64Array;
}

/**
 * How a platform orders a market's lists. Slot n goes to one of the rows still unplaced, with
 * chances proportional to exp(slotCoefficients[n] · score).
 */
export interface Ranker extends Partial<Portable> {
  /** From the top slot down; the last one serves all lower slots. Null sorts by score. */
  readonly slotCoefficients: Float64Array | null;
  /** A row's score may depend on its own product's price, and on no other. */
  scores(prices: Float64Array): Scores;
}

/** Additive sums over ranked lists, from which consumers learn what a slot signals. */
export type Evidence = Float64Array;

export interface ConsumerDraws {
  /** Simulated consumers for each list. */
  draws: number;
  seed: number;
  /** Labels the random stream, so that markets do not share their draws. */
  stream: string;
  /** Beliefs move by the difference between what these two bodies of evidence teach. */
  beliefs?: { before: Evidence; after: Evidence };
}

/** Demand in one market. */
export interface Demand extends Partial<Portable> {
  readonly lists: Lists;
  /** By list: the group of consumers who see it, for surplus by group. */
  readonly groups?: ArrayLike<number | string>;
  /** Whether the order of a list matters. If not, no rankings are needed. */
  readonly usesRank: boolean;
  /** Whether draws matter. If not, and the order is certain, one draw gives the exact answer. */
  readonly isSimulated: boolean;
  /** Set when `addOutcomes` gives quantities alone, and NaN for the consumers' totals. */
  readonly lacksSurplus?: boolean;
  /**
   * Set when a firm's revenue is concave in its quantities, whatever rivals charge, and a bound on a price
   * is linear in them, as under plain logit. Prices then need no search to certify them.
   */
  readonly hasConcaveRevenue?: boolean;
  /** Fixes the random draws, so that every scenario meets the same consumers. */
  drawConsumers(options: ConsumerDraws): Consumers;
}

/** Draws `firstDraw` to `firstDraw + drawCount - 1` of one list, each with its own ranking. */
export interface Batch {
  list: number;
  firstDraw: number;
  drawCount: number;
  /** By product. */
  prices: Float64Array;
  /** `rankings[draw * length + slot]` is a row, counted from the list's start. Draws count from 0. */
  rankings: Int32Array;
}

/** Totals that batches add to. Money is in the unit of the prices. */
export interface Outcomes {
  /** By product. */
  quantity: Float64Array;
  /** By list: the utility of what is chosen, net of its price, in money. */
  choiceUtility: Float64Array;
  /** By list: the cost of searching, in money, as a positive number. */
  searchCost: Float64Array;
}

/**
 * Each row in turn is the mover: it alone changes its price and its slot, and the other rows keep
 * their prices and their order among themselves. Averaging over every slot that the mover could
 * take, instead of the one it drew, removes most of the noise from the slope through rank. A
 * simulated demand may also give the mover other draws of its own shocks in the other slots.
 */
export interface Moves {
  /** By product: the price that it charges as the mover. */
  prices: Float64Array;
  /**
   * `weight[(draw * length + mover) * length + slot]` is the weight on the mover's taking that slot,
   * and `slope` is its derivative in the mover's price. Absent, each mover keeps its slot.
   */
  placements?: {
    weight: Float64Array;
    slope: Float64Array;
    /** Says that slopes are large and nearly cancel, so that draws that differ by slot would swamp their sum. */
    isSteep?: boolean;
  };
  /**
   * The other products whose response is wanted: for product j as the mover, `product[start[j]]` to
   * `product[start[j + 1] - 1]`.
   */
  pairs?: { start: Int32Array; product: Int32Array };
}

/** Totals that batches add to. */
export interface Responses {
  /** Σ weight · q. */
  quantity: Float64Array;
  /** Σ weight · ∂q/∂p, in the mover's price, with the order held fixed. */
  directSlope: Float64Array;
  /** Σ slope · q. */
  rankSlope: Float64Array;
}

/**
 * A market's simulated consumers. Every call adds its batch's share: one batch after another, over
 * all draws of all lists, gives the market's expected totals.
 */
export interface Consumers {
  addOutcomes(batch: Batch, totals: Outcomes): void;
  /** The quantities of `addOutcomes` alone, where that is much cheaper. */
  addQuantities?(batch: Batch, quantity: Float64Array): void;
  /**
   * @param own the mover's own response, by product
   * @param cross the other products' responses, by entry of `moves.pairs`
   */
  addResponses(batch: Batch, moves: Moves, own: Responses, cross?: Responses): void;
  /** Present when consumers hold beliefs about slots. It returns the batch's share. */
  evidence?(batch: Batch): Evidence;
}
