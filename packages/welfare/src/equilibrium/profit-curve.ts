import type { CheckedMarket } from "../checked-market";
import {
  margin,
  profit,
  sellsNothing,
  siblingGradient,
  siblingQuantity,
  totalSlope,
  type Deviation,
} from "../profit";

/** A firm's position when one of its products moves alone to `price`. */
export interface Knot {
  price: number;
  /** The firm's profit, and the part that its other products earn, each with its derivative. */
  profit: number;
  slope: number;
  siblingProfit: number;
  siblingSlope: number;
  logQuantity: number;
  logSlope: number;
  move: Deviation;
}

export function knotOf(market: CheckedMarket, move: Deviation, mover: number): Knot {
  const { start, product } = market.siblings;
  const { movedMarket = market } = move;
  const price = move.movedPrices[mover];
  const quantity = move.after.own.quantity[mover];
  let siblingProfit = 0;
  for (let pair = start[mover]; pair < start[mover + 1]; pair++) {
    const sold = siblingQuantity(market, move, pair);
    siblingProfit += profit(market, product[pair], move.prices[product[pair]], sold);
  }
  const siblingSlope = siblingGradient(market, move, mover);
  const ownSlope = totalSlope(move.after.own, mover);
  return {
    price,
    profit: profit(movedMarket, mover, price, quantity) + siblingProfit,
    slope:
      movedMarket.sellerShare[mover] * quantity +
      margin(movedMarket, mover, price, quantity) * ownSlope +
      siblingSlope,
    siblingProfit,
    siblingSlope,
    logQuantity: sellsNothing(quantity) ? -Infinity : Math.log(quantity),
    logSlope: ownSlope / quantity,
    move,
  };
}

function profitContrast(market: CheckedMarket, move: Deviation, mover: number, r: number): number {
  const { start, product } = market.siblings;
  const { own, cross } = move.after.contrasts[r];
  const quantity = move.after.own.quantity[mover];
  const { movedMarket = market } = move;
  let contrast =
    margin(movedMarket, mover, move.movedPrices[mover], quantity) * own.quantity[mover];
  for (let pair = start[mover]; pair < start[mover + 1]; pair++) {
    const sold = siblingQuantity(market, move, pair);
    contrast +=
      margin(market, product[pair], move.prices[product[pair]], sold) * cross.quantity[pair];
  }
  return contrast;
}

/** The simulation error of the difference in profit between two knots. */
export function gainError(market: CheckedMarket, mover: number, from: Knot, to: Knot): number {
  let variance = 0;
  for (let r = 0; r < to.move.after.contrasts.length; r++) {
    variance +=
      (profitContrast(market, to.move, mover, r) - profitContrast(market, from.move, mover, r)) **
      2;
  }
  return Math.sqrt(variance);
}
