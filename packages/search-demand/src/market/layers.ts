import { dot } from "@twosided/core-math/internal";
import type { Beliefs } from "../design/beliefs";
import type { Layout } from "../design/layout";
import { slotColumns } from "../design/listing";
import { addColumns } from "../design/terms";
import { rankColumns } from "./learning";
import type { MarketState } from "./state";

/** What a set of coefficients contributes to a market, apart from the direct effect of price. */
export interface Layer {
  /** By list row: the utility that is expected before price and rank are seen, and the real one. */
  expected: Float64Array;
  actual: Float64Array;
  rowCost: Float64Array;
  /** By list and rank. */
  rankBelief: Float64Array;
  slotCost: Float64Array;
  /** The slope of expected hidden utility in the price signal. */
  priceBelief: number;
}

/** @param weights laid out like the structure */
function buildLayer(
  state: MarketState,
  beliefs: Beliefs,
  layout: Layout,
  weights: Float64Array,
): Layer {
  const { visible, hidden, signals, costShifters, design, slots, lists } = state;
  const combine = (columns: Float64Array[], from: ArrayLike<number>): Float64Array =>
    addColumns(new Float64Array(slots.length), columns, from);
  const hiddenWeights = weights.subarray(layout.hidden, layout.cost);
  const onSignals = (beliefs.coefficients[0] ?? []).map((_, i) =>
    dot(
      hiddenWeights,
      beliefs.coefficients.map((row) => row[i]),
    ),
  );
  const seen = combine(visible, weights.subarray(layout.utility));
  const rankBelief = new Float64Array(slots.length);
  if (beliefs.rankKnots) {
    const pieces = rankColumns(state, beliefs.rankKnots);
    const byRank = addColumns(
      pieces[0].map(() => 0),
      pieces,
      onSignals.slice(signals.length + 1),
    );
    for (let list = 0; list + 1 < lists.start.length; list++) {
      rankBelief.set(
        byRank.subarray(0, lists.start[list + 1] - lists.start[list]),
        lists.start[list],
      );
    }
  }
  return {
    expected: addColumns(seen.slice(), signals, onSignals),
    actual: addColumns(seen, hidden, hiddenWeights),
    rowCost: combine(costShifters, weights.subarray(layout.factor - costShifters.length)),
    rankBelief,
    slotCost: combine(slotColumns(slots, design), weights.subarray(layout.cost)),
    priceBelief: onSignals[signals.length] ?? 0,
  };
}

/** The layer of the mean coefficients, less the constant of search cost, and that of one unit of each random one. */
export interface Layers {
  mean: Layer;
  random: { taste: number; layer: Layer }[];
}

export function buildLayers(state: MarketState, beliefs: Beliefs, layout: Layout): Layers {
  const { structure, quality } = state;
  const mean = buildLayer(state, beliefs, layout, structure.with(layout.cost, 0));
  // What is seen is both expected and real. What a click reveals is only real.
  addColumns(mean.expected, quality, [1, 0]);
  addColumns(mean.actual, quality, [1, 1]);
  const random = layout.random.flatMap((cell, taste) => {
    if (cell < layout.utility || cell === layout.cost) return [];
    const unit = structure.map((_, i) => +(i === cell));
    return { taste, layer: buildLayer(state, beliefs, layout, unit) };
  });
  return { mean, random };
}
