import { TwosidedError, type Demand, type Id, type Lists, type Ranker } from "@twosided/core-math";
import { executorOption, isList, runOptions, seedOption } from "@twosided/core-math/internal";
import { z } from "zod";

/** One number for all, or one for each. */
export type Numbers = number | ArrayLike<number>;

export const numbersOption = z.custom<Numbers>(
  (value) => typeof value === "number" || isList(value),
  "expected a number or an array",
);

export const demandOption = z.custom<Demand>(
  (value) => typeof (value as Demand | undefined)?.drawConsumers === "function",
  "expected a demand model",
);

export function isRanker(value: unknown): value is Ranker {
  return typeof (value as Ranker | undefined)?.scores === "function";
}

export const rankerOption = z.custom<Ranker>(isRanker, "expected a ranker");

/** Draws times rows. Each takes 24 bytes. */
export const MAX_DRAWN_ROWS = 50_000_000;

export const drawsOption = z.int().min(2).max(MAX_DRAWN_ROWS);

export function requireRoomFor(subject: string, draws: number, lists: Lists): void {
  const rows = lists.product.length;
  if (draws * rows <= MAX_DRAWN_ROWS) return;
  const problem = `${draws} draws of ${rows} rows exceed the limit of ${MAX_DRAWN_ROWS} drawn rows`;
  throw new TwosidedError("too-large", `${subject}: ${problem}. Lower "draws".`);
}

export const drawOptions = {
  /**
   * Simulated consumers and rankings for each market; 1,000 by default. They are spread over its
   * lists, at least two a list. Draws times rows may not pass 50 million.
   */
  draws: drawsOption.default(1000),
  /** 1 by default. One seed gives the same bits on any executor. */
  seed: seedOption,
};

export const jobOptions = { ...drawOptions, ...runOptions, executor: executorOption };

/** `count` finite numbers, from one for all or one for each. */
export function expandNumbers(subject: string, values: Numbers, count: number): Float64Array {
  const given = typeof values === "number" ? new Array<number>(count).fill(values) : values;
  if (given.length !== count) {
    throw new TwosidedError(
      "invalid-option",
      `${subject} has ${given.length} values, not ${count}.`,
    );
  }
  for (let index = 0; index < count; index++) {
    if (Number.isFinite(given[index])) continue;
    const problem = `${subject} is ${given[index]} at index ${index}, not a finite number.`;
    throw new TwosidedError("invalid-option", problem);
  }
  return new Float64Array(given);
}

/** What messages call a market and its products. */
export interface Names {
  id: Id;
  products: ArrayLike<Id>;
}

export function productError(names: Names, product: number, problem: string): TwosidedError {
  const place = `Market ${JSON.stringify(names.id)}, product ${JSON.stringify(names.products[product])}`;
  return new TwosidedError("invalid-data", `${place}: ${problem}.`);
}

export function marketError(id: Id, problem: string): TwosidedError {
  return new TwosidedError("invalid-data", `Market ${JSON.stringify(id)}: ${problem}.`);
}

/** A demand is easily passed in the place of its lists. */
export function requireLists(caller: string, lists: Lists): void {
  if (lists?.start?.length > 0 && lists.product && lists.productCount >= 0) return;
  throw new TwosidedError(
    "invalid-data",
    `${caller}: the first argument must be a demand's "lists".`,
  );
}
