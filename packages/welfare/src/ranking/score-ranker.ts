import type { Lists, Ranker } from "@twosided/core-math";
import { listOption, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { expandNumbers, numbersOption, requireLists } from "../inputs";

const schema = z.strictObject({
  /** By row: the score apart from price; 0 by default. */
  offsets: numbersOption.default(0),
  /** By row: the weight on price, which is negative if the ranker favours cheap products; 0 by default. */
  priceCoefficient: numbersOption.default(0),
  /** How price enters the score; "log" by default. */
  price: z.enum(["log", "linear"]).default("log"),
  /** From the top slot down; the last serves all lower slots. Null sorts by score. */
  slotCoefficients: listOption().nullable(),
});

export type ScoreRankerOptions = z.input<typeof schema>;

export interface ScoreRankerState {
  product: Int32Array;
  offsets: Float64Array;
  priceCoefficient: Float64Array;
  price: "log" | "linear";
  slotCoefficients: Float64Array | null;
}

export function buildScoreRanker(state: ScoreRankerState): Ranker {
  const { product, offsets, priceCoefficient, slotCoefficients } = state;
  const isLog = state.price === "log";
  return {
    slotCoefficients,
    scores(prices) {
      const terms = isLog ? prices.map(Math.log) : prices;
      return {
        score: offsets.map((offset, row) => offset + priceCoefficient[row] * terms[product[row]]),
        slope: priceCoefficient.map((weight, row) =>
          isLog ? weight / prices[product[row]] : weight,
        ),
      };
    },
    toPortable: () => ({ kind: "welfare/score-ranker", state }),
  };
}

export function checkSlotCoefficients(
  caller: string,
  values: ArrayLike<number> | null,
): Float64Array | null {
  return values && expandNumbers(`${caller}: "slotCoefficients"`, values, values.length || 1);
}

/** A ranker whose score is offset + priceCoefficient · log price, or · price. */
export function scoreRanker(lists: Lists, options: ScoreRankerOptions): Ranker {
  requireLists("scoreRanker", lists);
  const { offsets, priceCoefficient, price, slotCoefficients } = parseOptions(
    "scoreRanker",
    schema,
    options,
  );
  const rows = lists.product.length;
  return buildScoreRanker({
    product: lists.product,
    offsets: expandNumbers(`scoreRanker: "offsets"`, offsets, rows),
    priceCoefficient: expandNumbers(`scoreRanker: "priceCoefficient"`, priceCoefficient, rows),
    price,
    slotCoefficients: checkSlotCoefficients("scoreRanker", slotCoefficients),
  });
}
