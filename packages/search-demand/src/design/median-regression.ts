import { median } from "@twosided/core-math";
import { crossProducts, power } from "@twosided/core-math/internal";
import { regressProducts } from "./beliefs";
import { addColumns } from "./terms";

/**
 * Minimises Σ |y − x · β|, since recorded fees hold wild errors. Each round is least squares with the
 * weights 1 / max(|last residual|, floor), and the floor shrinks.
 */
export function medianRegression(outcome: Float64Array, regressors: Float64Array[]): number[] {
  if (regressors.length === 1) return [median(outcome)];
  const columns = [...regressors, outcome];
  let weighted = columns;
  let coefficients = [] as number[];
  for (let round = 0; round < 60; round++) {
    [coefficients] = regressProducts(crossProducts(weighted), regressors.length).coefficients;
    const misses = addColumns(
      outcome.map((y) => -y),
      regressors,
      coefficients,
    );
    if (misses.every((miss) => Math.abs(miss) < 1e-9)) break;
    const floor = Math.max(0.1 * power(0.7, round), 1e-5);
    const roots = misses.map((miss) => 1 / Math.sqrt(Math.max(Math.abs(miss), floor)));
    weighted = columns.map((column) => {
      const scaled = new Float64Array(column.length);
      for (let i = 0; i < scaled.length; i++) scaled[i] = column[i] * roots[i];
      return scaled;
    });
  }
  return coefficients;
}
