// With W a mover's weight on a placement, W′ its slope in price and s what the mover sells there,
//   q = Σ W s / Σ W,   direct slope = Σ W (∂s/∂p) / Σ W,   rank slope = (Σ W′ s − q Σ W′) / Σ W.
// Symbols: docs/notation.md#prices-and-welfare.
import type { Lists, Responses } from "@twosided/core-math";
import type { Pairs } from "../checked-market";
import { contrastOf, departureScale } from "./cells";

/** Each product's response to its own price, and the responses of the products paired with it. */
export interface MarketResponses {
  own: Responses;
  cross: Responses;
  /** Empty unless simulation error was asked for, and there is some. */
  contrasts: MarketResponses[];
}

export function emptyResponses(products: number, pairs: number): MarketResponses {
  // One allocation: this runs once an evaluation, and a small market's takes microseconds.
  const buffer = new ArrayBuffer(24 * (products + pairs));
  const part = (first: number, size: number): Responses => ({
    quantity: new Float64Array(buffer, 8 * first, size),
    directSlope: new Float64Array(buffer, 8 * (first + size), size),
    rankSlope: new Float64Array(buffer, 8 * (first + 2 * size), size),
  });
  return { own: part(0, products), cross: part(3 * products, pairs), contrasts: [] };
}

/** What one cell of a list added up, with the sums of each mover's weights and of their slopes. */
export interface CellResponses extends Sides {
  drawCount: number;
  weightSum: Float64Array;
  slopeSum: Float64Array;
}

type Sides = Pick<MarketResponses, "own" | "cross">;

/** With fewer draws, dividing by the weights' sample mean adds more bias than it removes noise. */
const FEWEST_DRAWS_TO_NORMALISE = 8;

/** One side of a list's cells, and where it goes. `contrasts` is by cell, or empty. */
interface Folding {
  added: Responses[];
  total: Responses;
  contrasts: Responses[];
}

/** @param means by cell: its part of the mean of the mover's weights, then of their slopes */
function foldEntry({ added, total, contrasts }: Folding, means: Float64Array, entry: number): void {
  const count = added.length;
  let quantity = 0;
  let direct = 0;
  let rank = 0;
  let weight = 0;
  let slope = 0;
  for (let cell = 0; cell < count; cell++) {
    quantity += added[cell].quantity[entry];
    direct += added[cell].directSlope[entry];
    rank += added[cell].rankSlope[entry];
    weight += means[2 * cell];
    slope += means[2 * cell + 1];
  }
  const perWeight = 1 / weight;
  quantity *= perWeight;
  direct *= perWeight;
  rank = (rank - quantity * slope) * perWeight;
  total.quantity[entry] += quantity;
  total.directSlope[entry] += direct;
  total.rankSlope[entry] += rank;
  const scale = contrasts.length > 0 ? departureScale(count) * perWeight : 0;
  for (let cell = 0; cell < count; cell++) {
    const part = added[cell];
    if (contrasts.length > 0) {
      const contrast = contrasts[cell];
      const share = means[2 * cell];
      const drift = quantity * means[2 * cell + 1];
      contrast.quantity[entry] += scale * (part.quantity[entry] - share * quantity);
      contrast.directSlope[entry] += scale * (part.directSlope[entry] - share * direct);
      contrast.rankSlope[entry] += scale * (part.rankSlope[entry] - drift - share * rank);
    }
    part.quantity[entry] = part.directSlope[entry] = part.rankSlope[entry] = 0;
  }
}

/**
 * Gives the function that moves a list's cells into the totals, and clears them. A mover's weights
 * average 1 at any price, so dividing by their sample mean removes noise, most of all for a distant price.
 */
export function listFolder(
  cells: CellResponses[],
  { start, product }: Lists,
  pairs: Pairs,
  totals: MarketResponses,
): (list: number) => void {
  const count = cells.length;
  const draws = cells.reduce((sum, cell) => sum + cell.drawCount, 0);
  const means = new Float64Array(2 * count);
  const [own, cross] = (["own", "cross"] as const).map((side): Folding => ({
    added: cells.map((cell) => cell[side]),
    total: totals[side],
    contrasts: [],
  }));
  return (list) => {
    for (let cell = 0; cell < count && totals.contrasts.length > 0; cell++) {
      const contrast = totals.contrasts[contrastOf(list, cell, count)];
      own.contrasts[cell] = contrast.own;
      cross.contrasts[cell] = contrast.cross;
    }
    for (let row = 0; row < start[list + 1] - start[list]; row++) {
      const isNormalised = draws >= FEWEST_DRAWS_TO_NORMALISE && cells[0].weightSum[row] !== 0;
      for (let cell = 0; cell < count; cell++) {
        const { drawCount, weightSum, slopeSum } = cells[cell];
        means[2 * cell] = (isNormalised ? weightSum[row] : drawCount) / draws;
        means[2 * cell + 1] = isNormalised ? slopeSum[row] / draws : 0;
        weightSum[row] = slopeSum[row] = 0;
      }
      const mover = product[start[list] + row];
      foldEntry(own, means, mover);
      for (let pair = pairs.start[mover]; pair < pairs.start[mover + 1]; pair++)
        foldEntry(cross, means, pair);
    }
  };
}
