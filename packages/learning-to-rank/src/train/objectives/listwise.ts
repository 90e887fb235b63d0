// With each row's weight w, the losses of a query are
//   softmax:            −Σ_j w_j gain_j (ψ_j − log Σ_k exp ψ_k),
//   sequential logit:   −Σ_{j above the lowest label} w_j (ψ_j − log Σ_{k: y_k ≤ y_j} exp ψ_k).
// Symbols: docs/notation.md#rankings.
import { exponentiate } from "@twosided/core-math/internal";
import type { Workspace } from "../workspace";
import type { QueryLoss } from "./objective";

/** Writes exp(score − the query's highest), kept above zero. */
function writeOdds(scores: Float64Array, first: number, size: number, odds: Float64Array): void {
  let highest = -Infinity;
  for (let i = 0; i < size; i++) highest = Math.max(highest, scores[first + i]);
  for (let i = 0; i < size; i++) {
    const gap = scores[first + i] - highest;
    odds[i] = gap > -300 ? gap : -300;
  }
  exponentiate(odds, 0, size);
}

/** The cross-entropy between the shares of gain and the softmax of the scores. */
export function softmax({ scores, gains, data, longestQuery }: Workspace): QueryLoss {
  const odds = new Float64Array(longestQuery);
  return (first, size, { gradient, hessian }, at) => {
    writeOdds(scores, first, size, odds);
    let total = 0;
    let mass = 0;
    for (let i = 0; i < size; i++) {
      total += odds[i];
      gradient[at + i] = -gains[first + i] * (data.weight ? data.weight[first + i] : 1);
      mass -= gradient[at + i];
    }
    for (let i = 0; i < size; i++) {
      const chance = odds[i] / total;
      gradient[at + i] += mass * chance;
      hessian[at + i] = mass * chance * (1 - chance);
    }
  };
}

/** The Plackett–Luce likelihood of the order of the labels, with Breslow's rule for ties. */
export function sequentialLogit({ scores, data, longestQuery }: Workspace): QueryLoss {
  const { label, weight } = data;
  const odds = new Float64Array(longestQuery);
  const unplaced = new Float64Array(longestQuery);
  return (first, size, { gradient, hessian }, at) => {
    writeOdds(scores, first, size, odds);
    for (let i = size - 1, rest = 0; i >= 0; i--) unplaced[i] = rest += odds[i];
    const lowest = label[first + size - 1];
    let exposure = 0;
    let squares = 0;
    for (let i = 0; i < size; i++) {
      const own = label[first + i];
      if (own > lowest && (i === 0 || own !== label[first + i - 1])) {
        let chosen = weight ? weight[first + i] : 1;
        for (let tied = first + i + 1; label[tied] === own; tied++)
          chosen += weight ? weight[tied] : 1;
        const share = 1 / unplaced[i];
        exposure += chosen * share;
        squares += chosen * share * share;
      }
      const curvature = odds[i] * (exposure - odds[i] * squares);
      gradient[at + i] = odds[i] * exposure - (own === lowest ? 0 : weight ? weight[first + i] : 1);
      hessian[at + i] = curvature > 0 ? curvature : 0;
    }
  };
}
