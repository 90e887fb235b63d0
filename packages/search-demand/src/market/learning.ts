import type { Batch, ConsumerDraws, Evidence } from "@twosided/core-math";
import { longestGroup } from "@twosided/core-math/internal";
import {
  logPositionColumns,
  priceSignal,
  regressProducts,
  usableRegressors,
  type Beliefs,
} from "../design/beliefs";
import type { MarketState } from "./state";

/** The pieces of log rank, for every rank of a market's longest list. */
export function rankColumns({ lists }: MarketState, knots: number[]): Float64Array[] {
  const ranks = Float64Array.from({ length: longestGroup(lists.start) }, (_, i) => i + 1);
  return logPositionColumns(ranks, knots);
}

/** Sums the cross-products of the regression by which beliefs are formed, over ranked lists. */
export class Learning {
  private readonly pieces: Float64Array[];

  constructor(
    private readonly state: MarketState,
    rankKnots: number[],
  ) {
    this.pieces = rankColumns(state, rankKnots);
  }

  evidence({ list, drawCount, prices, rankings }: Batch, draws: number): Evidence {
    const { pieces } = this;
    const { lists, signals, hidden, design, weight } = this.state;
    const from = lists.start[list];
    const length = lists.start[list + 1] - from;
    const own = (column: Float64Array): Float64Array => column.subarray(from, from + length);
    // Only rank changes from draw to draw, so its mean serves in all products but those with itself.
    const meanPieces = pieces.map((piece) => {
      const means = new Float64Array(length);
      for (let draw = 0, at = 0; draw < drawCount; draw++) {
        for (let slot = 0; slot < length; slot++) means[rankings[at++]] += piece[slot];
      }
      return means.map((total) => total / drawCount);
    });
    const price = new Float64Array(length).map((_, row) =>
      priceSignal(design.beliefs.price, prices[lists.product[from + row]]),
    );
    const columns = [...signals.map(own), price, ...meanPieces, ...hidden.map(own)];
    const size = columns.length;
    const products = new Float64Array(size * size);
    const share = (weight[list] * drawCount) / draws;
    for (let i = 0, first = signals.length + 1; i < size; i++) {
      for (let j = 0; j <= i; j++) {
        const isRanks = j >= first && i < first + pieces.length;
        const a = isRanks ? pieces[i - first] : columns[i];
        const b = isRanks ? pieces[j - first] : columns[j];
        let total = 0;
        for (let row = 0; row < length; row++) total += a[row] * b[row];
        products[i * size + j] = products[j * size + i] = share * total;
      }
    }
    return products;
  }
}

/** Moves beliefs by the difference between two regressions, on the regressors that both can use. */
export function shiftBeliefs(beliefs: Beliefs, change: ConsumerDraws["beliefs"]): Beliefs {
  if (!change || !beliefs.rankKnots) return beliefs;
  const count = beliefs.coefficients[0].length;
  const usableAfter = usableRegressors(change.after, count);
  const kept = usableRegressors(change.before, count).filter((i) => usableAfter.includes(i));
  const [before, after] = [change.before, change.after].map((sums) =>
    regressProducts(sums, count, kept),
  );
  return {
    ...beliefs,
    coefficients: beliefs.coefficients.map((row, k) =>
      row.map((x, i) => x + (after.coefficients[k][i] - before.coefficients[k][i])),
    ),
    covariance: beliefs.covariance.map((x, i) => x + (after.covariance[i] - before.covariance[i])),
  };
}
