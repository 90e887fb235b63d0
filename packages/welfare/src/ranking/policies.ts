import { groupRows, TwosidedError, type Id, type Lists, type Ranker } from "@twosided/core-math";
import { listOption, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { expandNumbers, numbersOption, requireLists } from "../inputs";
import { sortRows } from "./lottery";

export interface AdjustedRankerState {
  ranker: Ranker;
  factor: number;
  offsets: Float64Array;
}

/** Scores of offset + factor · the other ranker's score. */
export function buildAdjustedRanker(state: AdjustedRankerState): Ranker {
  const { ranker, factor, offsets } = state;
  return {
    slotCoefficients: ranker.slotCoefficients,
    scores(prices) {
      const { score, slope } = ranker.scores(prices);
      return {
        score: score.map((value, row) => offsets[row] + factor * value),
        slope: slope.map((value) => factor * value),
      };
    },
    toPortable: () => ({ kind: "welfare/adjusted-ranker", state }),
  };
}

const tuningSchema = z.strictObject({
  /** 1 leaves the ranker as it is, 0 makes it blind to price, and 2 doubles its weight on price. */
  alpha: z.number(),
  /** By product: the price at which scores do not change, such as the market's mean price. */
  reference: numbersOption,
});

export type PriceTuningOptions = z.input<typeof tuningSchema>;

/**
 * Scales a ranker's weight on price: f(reference) + α · (f(price) − f(reference)). For a score linear
 * in price this ranks as Kaye's f(α · price) does. His form would leave a ranking in log price
 * unchanged.
 */
export function tunePrice(lists: Lists, ranker: Ranker, options: PriceTuningOptions): Ranker {
  requireLists("tunePrice", lists);
  const { alpha, reference } = parseOptions("tunePrice", tuningSchema, options);
  const { score } = ranker.scores(
    expandNumbers(`tunePrice: "reference"`, reference, lists.productCount),
  );
  return buildAdjustedRanker({
    ranker,
    factor: alpha,
    offsets: score.map((value) => (1 - alpha) * value),
  });
}

const arrangingSchema = z.strictObject({
  /** By product: a label that close substitutes share. */
  substitutes: listOption<Id>(),
  arrangement: z.enum(["together", "apart"]),
  /** By product: the prices at which the lists are arranged. */
  prices: listOption(),
  /** From 0, which changes nothing, to 1, the default. */
  strength: z.number().min(0).max(1).default(1),
});

export type ArrangingOptions = z.input<typeof arrangingSchema>;

/**
 * Puts close substitutes together, each set below its best member, or deals them apart, one from each
 * set in turn. A list keeps its scores and hands them to other rows, so the ranker stays as sharp and
 * as sensitive to price as it was.
 */
export function arrangeSubstitutes(
  lists: Lists,
  ranker: Ranker,
  options: ArrangingOptions,
): Ranker {
  requireLists("arrangeSubstitutes", lists);
  const { substitutes, arrangement, prices, strength } = parseOptions(
    "arrangeSubstitutes",
    arrangingSchema,
    options,
  );
  if (substitutes.length !== lists.productCount) {
    const problem = `"substitutes" has ${substitutes.length} values, not ${lists.productCount}`;
    throw new TwosidedError("invalid-option", `arrangeSubstitutes: ${problem}.`);
  }
  const { groupOf } = groupRows({ substitutes }, "substitutes");
  const { score } = ranker.scores(
    expandNumbers(`arrangeSubstitutes: "prices"`, prices, lists.productCount),
  );
  const offsets = new Float64Array(score.length);
  for (let list = 0; list + 1 < lists.start.length; list++) {
    const first = lists.start[list];
    const order = Array.from(
      sortRows(score.subarray(first, lists.start[list + 1])),
      (row) => first + row,
    );
    const sets = new Map<number, { rank: number; seen: number }>();
    const keyed = order.map((row) => {
      const label = groupOf[lists.product[row]];
      const set = sets.get(label) ?? { rank: sets.size, seen: 0 };
      sets.set(label, set);
      return { row, key: arrangement === "together" ? set.rank : set.seen++ };
    });
    keyed.sort((a, b) => a.key - b.key);
    keyed.forEach(({ row }, slot) => (offsets[row] = strength * (score[order[slot]] - score[row])));
  }
  return buildAdjustedRanker({ ranker, factor: 1, offsets });
}
