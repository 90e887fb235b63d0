import { mean, quantiles } from "@twosided/core-math";
import { dot } from "@twosided/core-math/internal";
import type { CheckedMarket } from "../checked-market";
import { Anderson } from "../equilibrium/anderson";
import { clampPrice } from "../profit";
import { leftByBids, type Choices } from "../vectors";

/** Prices that move by more than this share of their last move are converging slowly. */
const SLOW = 0.3;
const LONGEST_LEAP = 10;
/** A market that moves this many times the usual distance is moving for reasons of its own. */
const WANDERING = 4;

function meanMove(from: Float64Array, to: Float64Array): number {
  return mean(to.map((price, j) => Math.abs(price - from[j]) / Math.max(price, from[j])));
}

/**
 * How far prices move, as a share: the upper quartile of the markets' means. Evidence is pooled, so
 * a change in beliefs moves all markets, while a few without an equilibrium may never come to rest.
 */
export function usualMove(from: Float64Array[], to: Float64Array[]): number {
  return quantiles(
    to.map((prices, m) => meanMove(from[m], prices)),
    [0.75],
  )[0];
}

/** The same for bids. It is 0 without paid rank. */
export function usualBidMove(from: Choices[], to: Choices[]): number {
  return usualMove(from.map(leftByBids), to.map(leftByBids));
}

/**
 * Prices teach beliefs, and beliefs set prices. Where price itself signals quality the two feed each
 * other and settle slowly, so this extrapolates the prices from which the next beliefs are learnt.
 */
export class BeliefRounds {
  private readonly anderson = new Anderson();
  private lastMove = Infinity;

  constructor(private readonly markets: CheckedMarket[]) {}

  /**
   * @param from by market: the prices that taught this round's beliefs
   * @param to the prices solved under those beliefs
   * @returns the prices to learn from next, and how far prices still have to move
   */
  advance(from: Float64Array[], to: Float64Array[]): { prices: Float64Array[]; distance: number } {
    const moved = usualMove(from, to);
    const wanders = to.map((prices, m) => meanMove(from[m], prices) > WANDERING * moved);
    const start = this.stack(from);
    const move = this.stack(to.map((prices, m) => (wanders[m] ? from[m] : prices))).map(
      (value, index) => value - start[index],
    );
    const leap = this.anderson.step(
      start,
      move,
      start.map(() => 1),
    );
    const isSlow = moved > SLOW * this.lastMove;
    this.lastMove = moved;
    if (!isSlow || !(dot(leap, move) > 0)) return { prices: to, distance: moved };
    const share = Math.min(1, LONGEST_LEAP * Math.sqrt(dot(move, move) / dot(leap, leap)));
    let index = 0;
    const prices = this.markets.map((market, m) =>
      to[m].map((solved, j) => {
        const wanted = from[m][j] + share * leap[index++] * market.prices[j];
        return wanders[m]
          ? solved
          : clampPrice(market, j, Math.min(Math.max(wanted, solved / 1.5), solved * 1.5));
      }),
    );
    return { prices, distance: Math.max(moved, usualMove(from, prices)) };
  }

  /** All markets' prices, each as a multiple of its observed one. */
  private stack(prices: Float64Array[]): Float64Array {
    return new Float64Array(
      this.markets.flatMap((market, m) =>
        Array.from(prices[m], (price, j) => price / market.prices[j]),
      ),
    );
  }
}
