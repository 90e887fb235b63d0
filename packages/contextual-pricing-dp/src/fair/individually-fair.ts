// Maximises Σ_x Ḡ(x) p_x D(x, p_x), such that |p_a − p_b| ≤ maxPriceGap(a, b) for any two profiles.
// Revenue is not concave in prices, so a grid's optimum is found as a minimum cut: the node
// "p_x ≥ option i" weighs the revenue that x gains from option i − 1 to option i.
// Symbols: docs/notation.md#private-and-fair-pricing.
import { sum, TwosidedError } from "@twosided/core-math";
import { clamp } from "@twosided/core-math/internal";
import type { Range } from "../model";
import { Closure } from "./closure";
import type { FairProblem, FairSolution } from "./group-fair";
import { certain } from "./population";

/** The most that the prices of two profiles may differ; Infinity if they are not alike. It is asked once a pair. */
export type PriceGapLimit = (first: number, second: number) => number;

export interface SimilarPair {
  first: number;
  second: number;
  limit: number;
}

const MAX_PROFILES = 5000;
const MAX_PAIRS = 100_000;
const MAX_MOVES = 2000;

export function similarPairs(
  count: number,
  limitOf: PriceGapLimit,
  priceRange: Range,
): SimilarPair[] {
  const tooLarge = new TwosidedError(
    "too-large",
    `Individual fairness takes at most ${MAX_PROFILES} profiles and ${MAX_PAIRS} limited pairs.`,
  );
  if (count > MAX_PROFILES) throw tooLarge;
  const pairs: SimilarPair[] = [];
  for (let first = 0; first < count; first++) {
    for (let second = first + 1; second < count; second++) {
      const limit = limitOf(first, second);
      if (!(typeof limit === "number" && limit >= 0)) {
        throw new TwosidedError(
          "invalid-option",
          `maxPriceGap(${first}, ${second}) is ${limit}, not a number from 0 up.`,
        );
      }
      if (limit < priceRange[1] - priceRange[0] && pairs.push({ first, second, limit }) > MAX_PAIRS)
        throw tooLarge;
    }
  }
  return withoutImplied(count, pairs);
}

/** Drops each limit that two tighter ones imply, as most do when profiles lie along a line. */
function withoutImplied(count: number, pairs: SimilarPair[]): SimilarPair[] {
  const neighbours = Array.from({ length: count }, (): [number, number][] => []);
  for (const { first, second, limit } of pairs) {
    neighbours[first].push([second, limit]);
    neighbours[second].push([first, limit]);
  }
  const limits = new Float64Array(count);
  return neighbours.flatMap((own, first) => {
    limits.fill(Infinity);
    for (const [other, limit] of own) limits[other] = limit;
    const isImplied = (second: number, limit: number): boolean =>
      neighbours[second].some(
        ([via, rest]) =>
          Math.max(limits[via], rest) < limit && limits[via] + rest <= limit * (1 + 1e-15),
      );
    return own
      .filter(([second, limit]) => second > first && !isImplied(second, limit))
      .map(([second, limit]) => ({ first, second, limit }));
  });
}

/**
 * The best choice of one price from each profile's ascending options, whatever the shape of revenue.
 * A node says that a price is at least one option; each limit makes such statements imply others.
 */
function bestOptions(problem: FairProblem, pairs: SimilarPair[], options: number[][]): number[] {
  const { population, curves, priceRange } = problem;
  const count = options[0].length;
  const rounding = 1e-13 * priceRange[1];
  const closure = new Closure(
    options.flatMap((prices, profile) => {
      // A profile that never comes still gets a sensible price.
      const revenues = prices.map(
        (price) => (population.masses[profile] || 1e-12) * price * curves[profile](price),
      );
      return revenues.slice(1).map((revenue, below) => revenue - revenues[below]);
    }),
  );
  const atLeast = (profile: number, option: number): number =>
    option === 0
      ? closure.always
      : option === count
        ? closure.never
        : profile * (count - 1) + option - 1;
  options.forEach((_, profile) => {
    for (let option = 2; option < count; option++)
      closure.imply(atLeast(profile, option), atLeast(profile, option - 1));
  });
  const dragUp = (higher: number, lower: number, limit: number): void => {
    for (let option = 0, needed = 0; option < count; option++) {
      const before = needed;
      while (needed < count && options[lower][needed] < options[higher][option] - limit - rounding)
        needed++;
      if (needed > before) closure.imply(atLeast(higher, option), atLeast(lower, needed));
    }
  };
  for (const { first, second, limit } of pairs) {
    dragUp(first, second, limit);
    dragUp(second, first, limit);
  }
  const holds = closure.solve();
  return options.map(
    (prices, profile) => prices.findLast((_, option) => holds(atLeast(profile, option))) as number,
  );
}

/** The global optimum on a grid of prices, then joint moves up and down by ever smaller steps. */
export function individuallyFairPrices(
  problem: FairProblem,
  pairs: SimilarPair[],
  precision: number,
): FairSolution {
  const { curves, population } = problem;
  const [lower, upper] = problem.priceRange;
  const cells = clamp(Math.floor(1e5 / (pairs.length + 4 * curves.length)), 16, 128);
  const grid = Array.from({ length: cells + 1 }, (_, cell) =>
    Math.min(upper, lower + ((upper - lower) * cell) / cells),
  );
  const revenueOf = (prices: number[]): number =>
    sum(prices.map((price, i) => population.masses[i] * price * curves[i](price)));
  let prices = bestOptions(
    problem,
    pairs,
    curves.map(() => grid),
  );
  let step = (upper - lower) / cells;
  for (let move = 0; move < MAX_MOVES && step > precision * (upper - lower); move++) {
    const options = prices.map((price) =>
      [-2, -1, 0, 1, 2].map((steps) => clamp(price + steps * step, lower, upper)),
    );
    const moved = bestOptions(problem, pairs, options);
    const wentFar = moved.some((price, i) => Math.abs(price - prices[i]) > 1.5 * step);
    if (!(wentFar && revenueOf(moved) > revenueOf(prices))) step /= 2;
    prices = moved;
  }
  return { list: certain(prices), converged: step <= precision * (upper - lower) };
}
