import { PARTS, type PriorTerm } from "../design/products";
import { addColumns } from "../design/terms";
import type { ProductEffects } from "./product-effects";

/** Σ coefficient · term for each product: two numbers each, like the effects. */
export function priorMeans(
  terms: PriorTerm[],
  values: Float64Array[],
  coefficients: ArrayLike<number>,
  productCount: number,
): Float64Array {
  const parts = PARTS.map((part) =>
    addColumns(
      new Float64Array(productCount),
      values,
      terms.map((term, k) => (term.part === part ? coefficients[k] : 0)),
    ),
  );
  return new Float64Array(2 * productCount).map((_, i) => parts[i & 1][i >> 1]);
}

/** How many free parameters the shrunk effects are worth: the trace of posterior · information. */
export function effectiveCount({ posterior, information }: ProductEffects): number {
  return posterior.reduce((sum, x, at) => sum + (at % 3 === 1 ? 2 : 1) * x * information[at], 0);
}
