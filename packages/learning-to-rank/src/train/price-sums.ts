// The threads' share of a round for the slopes in price. With z a price feature and b its slope, the
// loss has the derivatives ∂/∂b = gradient · z and ∂²/∂b² = hessian · z².
// Symbols: docs/notation.md#rankings.
import { isPointwise } from "./objectives/index";
import type { ChunkMemory } from "./objectives/objective";
import { ORDER, rowsOfPart, type Workspace } from "./workspace";

/** Takes the derivatives of rows `from` to `to − 1`, which are one query of the chunk from `first`. */
type QueryStep = (
  memory: ChunkMemory,
  chunk: number,
  first: number,
  from: number,
  to: number,
) => void;

/**
 * Makes the step that adds a query to its chunk's Σ gradient · z and Σ hessian · zzᵀ, and then turns
 * its derivatives into those in the slope whose tree is grown this round.
 */
export function priceStep({
  data,
  settings,
  orders,
  priceSums,
  longestQuery,
}: Workspace): QueryStep {
  const size = data.prices.length;
  const gaps = data.prices.map(() => new Float64Array(longestQuery));
  const weighted = new Float64Array(size > 0 ? longestQuery : 0);
  // A loss that compares rows is blind to what a query's rows share, and so has no curvature in it.
  const isCentred = !isPointwise(settings);
  return ({ gradient, hessian }, chunk, first, from, to) => {
    const at = from - first;
    const count = to - from;
    let mass = 0;
    for (let i = 0; i < count; i++) mass += hessian[at + i];
    for (let k = 0; k < size; k++) {
      const { values } = data.prices[k];
      const own = gaps[k];
      let total = 0;
      for (let i = 0; i < count; i++) total += hessian[at + i] * values[from + i];
      const centre = isCentred && mass > 0 ? total / mass : 0;
      let pull = 0;
      for (let i = 0; i < count; i++) {
        own[i] = values[from + i] - centre;
        weighted[i] = hessian[at + i] * own[i];
        pull += gradient[at + i] * own[i];
      }
      const line = (chunk * size + k) * (size + 1);
      priceSums[line + size] += pull;
      for (let other = 0; other <= k; other++) {
        const gap = gaps[other];
        let product = 0;
        for (let i = 0; i < count; i++) product += weighted[i] * gap[i];
        priceSums[line + other] += product;
      }
    }
    const { values } = data.prices[orders[ORDER.price]];
    for (let i = 0; i < count; i++) {
      gradient[at + i] *= values[from + i];
      hessian[at + i] *= values[from + i] * values[from + i];
    }
  };
}

/** Adds a round's changes of slope to a part's scores: the constant ones, and the tree's in `packed`. */
export function addSlopeSteps(work: Workspace, part: number): void {
  const { scores, packed, priceSteps, orders } = work;
  const [from, to] = rowsOfPart(work, part);
  work.data.prices.forEach(({ values }, k) => {
    const step = priceSteps[k];
    if (k === orders[ORDER.price])
      for (let row = from; row < to; row++) scores[row] += (step + packed[row]) * values[row];
    else if (step !== 0) for (let row = from; row < to; row++) scores[row] += step * values[row];
  });
}
