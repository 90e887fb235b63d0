// A seller who bids more passes part of it on, and one who charges more can afford to bid more. The two
// conditions are so closely tied that each product takes one Newton step in both.
// With f and g the conditions of its price p and its bid b, and no bound in the way, the step solves
//   f + (∂f/∂p) Δp + (∂f/∂b) Δb = 0,   g + (∂g/∂p) Δp + (∂g/∂b) Δb = 0.
// Symbols: docs/notation.md#prices-and-welfare.
import { clamp } from "@twosided/core-math/internal";
import { leastCurvature, reach } from "../equilibrium/iterate";
import { clampPrice, firstOrderConditions } from "../profit";
import type { Simulator } from "../simulation/simulator";
import { bidConditionsOf, type BiddingPoint } from "./conditions";
import { atBids, bidScale, choicesOf, type BiddingMarket } from "./paid-rank";

/** The most that the two cross derivatives may be, multiplied, as a share of the two own ones. */
const MOST_COUPLING = 0.85;
/** A bid's curvature is at least this share of what it would be if log sales were straight in the bid. */
const LEAST_CURVATURE = 0.25;

/** The conditions of the prices and then of the bids, with none set to zero at a bound. */
export function conditionsOf(market: BiddingMarket, point: BiddingPoint): Float64Array {
  const { prices, responses, bids, bidConditions } = point;
  const unmoved = { prices, before: responses, movedPrices: prices, after: responses };
  return choicesOf(firstOrderConditions(atBids(market, bids), unmoved), bidConditions);
}

/**
 * Moves each price a little, alone, and then each bid. The first half of the result is in the order of
 * {@link choicesOf}, and has minus the derivative of each condition in its own choice. The second half has
 * its derivative in the same product's other choice. Where profit is not concave, safe values stand in.
 */
export function measureCurvature(
  unbid: BiddingMarket,
  simulator: Simulator,
  point: BiddingPoint,
): Float64Array {
  const { prices, bids, responses: before, bidResponses } = point;
  const count = prices.length;
  const market = atBids(unbid, bids);
  const here = conditionsOf(market, point);
  simulator.bids = bids;
  const changesAt = (movedPrices: Float64Array, movedBids: Float64Array): Float64Array => {
    const request = { movedPrices, movedBids };
    const after = simulator.responses(prices, request);
    const move = { prices, before, movedPrices, after, movedMarket: atBids(market, movedBids) };
    const slopes = simulator.bidSlopes(prices, after, request);
    const there = choicesOf(
      firstOrderConditions(market, move),
      bidConditionsOf(market, move, slopes),
    );
    return there.map((condition, index) => condition - here[index]);
  };
  const priceSteps = prices.map((_, j) => (here[j] < 0 ? -0.005 : 0.005) * reach(point, j));
  const bidStep = -0.005 * Math.min(bidScale(market), 1);
  const isPriced = market.lower.some((lowest, j) => lowest < market.upper[j]);
  const byPrice = isPriced
    ? changesAt(
        prices.map((price, j) => price + priceSteps[j]),
        bids,
      )
    : new Float64Array(2 * count);
  const byBid = changesAt(
    prices,
    bids.map((bid) => bid + bidStep),
  );
  const curvature = new Float64Array(4 * count);
  for (let j = 0; j < count; j++) {
    const ofPrice = Math.max(-byPrice[j] / priceSteps[j], leastCurvature(point, j));
    const least = LEAST_CURVATURE * Math.max(bidResponses[j], 1);
    const ofBid = Math.max(-byBid[count + j] / bidStep, least);
    const priceOnBid = byBid[j] / bidStep;
    const bidOnPrice = byPrice[count + j] / priceSteps[j];
    const coupling = Math.abs(priceOnBid * bidOnPrice) / (ofPrice * ofBid);
    const stiffening = Math.sqrt(Math.max(1, coupling / MOST_COUPLING));
    curvature[j] = stiffening * ofPrice;
    curvature[count + j] = stiffening * ofBid;
    curvature[2 * count + j] = priceOnBid;
    curvature[3 * count + j] = bidOnPrice;
  }
  return curvature;
}

/** Brings an entry of {@link choicesOf} within its bounds. */
export function clampChoice(market: BiddingMarket, index: number, value: number): number {
  const { maximum } = market.bidding;
  const j = index - maximum.length;
  return j < 0 ? clampPrice(market, index, value) : clamp(value, 0, maximum[j]);
}

/**
 * The choices after each product's Newton step. If a bound or the radius stops one of its two choices, the
 * other answers to the shorter move. Arrays are in the order of {@link choicesOf}.
 */
export function newtonChoices(
  market: BiddingMarket,
  choices: Float64Array,
  conditions: Float64Array,
  curvature: Float64Array,
  radius: Float64Array,
): Float64Array {
  const size = choices.length;
  const next = choices.slice();
  const move = (index: number, step: number): number => {
    const wanted = choices[index] + clamp(step, -radius[index], radius[index]);
    next[index] = clampChoice(market, index, wanted);
    return next[index] - choices[index];
  };
  const answer = (index: number, otherStep: number): number =>
    (conditions[index] + curvature[size + index] * otherStep) / curvature[index];
  for (let price = 0, bid = size / 2; bid < size; price++, bid++) {
    const coupling =
      (curvature[size + price] * curvature[size + bid]) / (curvature[price] * curvature[bid]);
    const bidStep = move(bid, answer(bid, answer(price, 0)) / (1 - coupling));
    const priceStep = move(price, answer(price, bidStep));
    move(price, answer(price, move(bid, answer(bid, priceStep))));
  }
  return next;
}
