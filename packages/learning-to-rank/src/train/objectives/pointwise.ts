// A row's loss is its weight times (ψ − y)² / 2, or for binary labels times log(1 + exp ψ) − yψ.
// Symbols: docs/notation.md#rankings.
import { logistic } from "@twosided/core-math";
import type { Workspace } from "../workspace";
import type { QueryLoss } from "./objective";

export function pointwise({ scores, data, settings }: Workspace): QueryLoss {
  const isBinary = settings.objective === "binary";
  return (first, size, { gradient, hessian }, at) => {
    for (let i = 0; i < size; i++) {
      const weight = data.weight ? data.weight[first + i] : 1;
      const expected = isBinary ? logistic(scores[first + i]) : scores[first + i];
      gradient[at + i] = weight * (expected - data.label[first + i]);
      hessian[at + i] = isBinary ? weight * expected * (1 - expected) : weight;
    }
  };
}

/** The best constant score. */
export function baseScore({ data, isTrained, settings }: Workspace): number {
  let total = 0;
  let mass = 0;
  for (let query = 0; query < isTrained.length; query++) {
    if (!isTrained[query]) continue;
    for (let row = data.start[query]; row < data.start[query + 1]; row++) {
      const weight = data.weight ? data.weight[row] : 1;
      total += weight * data.label[row];
      mass += weight;
    }
  }
  if (settings.objective === "squared-error") return mass > 0 ? total / mass : 0;
  return Math.log((total + 1e-9) / (mass - total + 1e-9));
}
