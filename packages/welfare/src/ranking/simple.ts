import { TwosidedError, type Lists, type Ranker } from "@twosided/core-math";
import { functionOption, listOption, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { expandNumbers, type Numbers, requireLists } from "../inputs";
import { checkSlotCoefficients, scoreRanker } from "./score-ranker";

/** Shows every list in one order. `order` names each product by its index, from the top slot down. */
export function fixedRanker(lists: Lists, order: ArrayLike<number>): Ranker {
  requireLists("fixedRanker", lists);
  const slots = new Map(Array.from(order, (product, slot) => [product, slot]));
  const lacking = lists.product.find((product) => !slots.has(product));
  if (lacking !== undefined || slots.size !== order.length) {
    const problem = lacking === undefined ? "repeats a product" : `lacks product ${lacking}`;
    throw new TwosidedError("invalid-option", `fixedRanker: the order ${problem}.`);
  }
  const offsets = Array.from(lists.product, (product) => -(slots.get(product) as number));
  return scoreRanker(lists, { offsets, slotCoefficients: null });
}

/** Fills each slot by lot among the products left, with chances in proportion to their `tickets`. */
export function lotteryRanker(lists: Lists, tickets: Numbers = 1): Ranker {
  requireLists("lotteryRanker", lists);
  const held = expandNumbers(`lotteryRanker: "tickets"`, tickets, lists.productCount);
  if (held.some((count) => count <= 0)) {
    throw new TwosidedError("invalid-option", `lotteryRanker: "tickets" must be positive.`);
  }
  const offsets = Array.from(lists.product, (product) => Math.log(held[product]));
  return scoreRanker(lists, { offsets, slotCoefficients: [1] });
}

const schema = z.strictObject({
  /** A row's score. It should be smooth in price: its slope is taken by central differences. */
  score: functionOption<(row: { product: number; price: number; list: number }) => number>(),
  /** From the top slot down; the last serves all lower slots. Null sorts by score. */
  slotCoefficients: listOption().nullable(),
});

export type CustomRankerOptions = z.input<typeof schema>;

const STEP = 1e-5;

/** A ranker from your own score function. It runs on the calling thread. */
export function customRanker(lists: Lists, options: CustomRankerOptions): Ranker {
  requireLists("customRanker", lists);
  const { score, slotCoefficients } = parseOptions("customRanker", schema, options);
  const scoresAt = (prices: Float64Array, factor: number): Float64Array => {
    const scores = new Float64Array(lists.product.length);
    for (let list = 0; list + 1 < lists.start.length; list++) {
      for (let row = lists.start[list]; row < lists.start[list + 1]; row++) {
        const product = lists.product[row];
        scores[row] = score({ product, price: factor * prices[product], list }) ?? NaN;
      }
    }
    return scores;
  };
  return {
    slotCoefficients: checkSlotCoefficients("customRanker", slotCoefficients),
    scores(prices) {
      const up = scoresAt(prices, 1 + STEP);
      const down = scoresAt(prices, 1 - STEP);
      return {
        score: scoresAt(prices, 1),
        slope: up.map((high, row) => (high - down[row]) / (2 * STEP * prices[lists.product[row]])),
      };
    },
  };
}
