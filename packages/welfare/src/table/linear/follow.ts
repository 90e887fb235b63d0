// Symbols: docs/notation.md#prices-and-welfare.
import { clamp, dot } from "@twosided/core-math/internal";
import { evaluateWithBids } from "../../bidding/conditions";
import { clampChoice, conditionsOf, measureCurvature, newtonChoices } from "../../bidding/newton";
import { choicesOf, hasBidding, type BiddingMarket } from "../../bidding/paid-rank";
import { Solver } from "../../equilibrium/equilibrium";
import { clampPrice, markupScale } from "../../profit";
import type { Simulator } from "../../simulation/simulator";
import type { Choices } from "../../vectors";
import type { Job, Start } from "../jobs";

/** A step moves no price by more than this share: where profit is flat, the line leads far astray. */
const LONGEST_STEP = 0.25;
const MOST_ECHO = 0.7;

function solverAt({ market, settings }: Job, { drawnAt }: Start): Solver {
  const solver = new Solver(market, settings);
  solver.simulator.drawAt(drawnAt);
  return solver;
}

/**
 * Each seller first answers alone, by a step d₁, and then to the others' answers, by d₂. Further echoes
 * shrink by about ρ = d₁·d₂ / d₁·d₁ each, so the whole move is d₁ + d₂ / (1 − ρ).
 */
function withEchoes(
  start: Float64Array,
  stepFrom: (from: Float64Array) => Float64Array,
  movedBy: (steps: Float64Array) => Float64Array,
): Float64Array {
  const first = stepFrom(start);
  if (dot(first, first) < 1e-20) return start;
  const second = stepFrom(movedBy(first));
  const echo = clamp(dot(first, second) / dot(first, first), -1, MOST_ECHO);
  return movedBy(first.map((step, j) => step + second[j] / (1 - echo)));
}

/** Steps in prices and in bids are both shares of the price. */
function followWithBids(
  market: BiddingMarket,
  simulator: Simulator,
  { prices, bids = market.bidding.bids, curvature }: Start,
  target?: Float64Array,
): Choices {
  const count = prices.length;
  const start = choicesOf(prices, bids);
  const units = start.map((choice, i) => (i < count ? choice : 1));
  const radius = units.map((unit) => LONGEST_STEP * unit);
  const stepFrom = (from: Float64Array): Float64Array => {
    const point = evaluateWithBids(market, simulator, from.slice(0, count), from.slice(count));
    curvature ??= measureCurvature(market, simulator, point);
    const gaps = conditionsOf(market, point).map((condition, i) => condition - (target?.[i] ?? 0));
    const next = newtonChoices(market, from, gaps, curvature, radius);
    return next.map((choice, i) => (choice - from[i]) / units[i]);
  };
  const reached = withEchoes(start, stepFrom, (steps) =>
    start.map((choice, i) => clampChoice(market, i, choice + units[i] * Math.max(steps[i], -0.75))),
  );
  return { prices: reached.slice(0, count), bids: reached.slice(count) };
}

/** The choices near a solution at which the first-order conditions equal `target`, by Newton steps. */
export function follow(job: Job, start: Start, target?: Float64Array): Choices {
  const { market } = job;
  const solver = solverAt(job, start);
  if (hasBidding(market)) return followWithBids(market, solver.simulator, start, target);
  const { prices, curvature } = start;
  const stepFrom = (from: Float64Array): Float64Array => {
    const { conditions, responses } = solver.evaluate(from);
    return conditions.map((condition, j) => {
      const reach = curvature ? 1 / curvature[j] : markupScale(responses.own, j, from[j]);
      const step = ((condition - (target?.[j] ?? 0)) * reach) / prices[j];
      return clamp(step, -LONGEST_STEP, LONGEST_STEP);
    });
  };
  const movedBy = (shares: Float64Array): Float64Array =>
    prices.map((price, j) => clampPrice(market, j, price * Math.max(1 + shares[j], 0.25)));
  return { prices: withEchoes(prices, stepFrom, movedBy) };
}

/** The target at which {@link follow} stays where it starts. A choice that a bound holds has 0, so that it stays held. */
export function conditionsAt(job: Job, start: Start): Float64Array {
  const { market } = job;
  const solver = solverAt(job, start);
  const { prices, bids } = start;
  if (!hasBidding(market) || !bids) return solver.evaluate(prices).conditions;
  const { conditions, bidConditions, bidGaps } = evaluateWithBids(
    market,
    solver.simulator,
    prices,
    bids,
  );
  return choicesOf(
    conditions,
    bidConditions.map((condition, j) => (bidGaps[j] > 0 ? condition : 0)),
  );
}
