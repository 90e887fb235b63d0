import { normalCdf, type CoefficientWithStatus } from "@twosided/core-math";

/** The half-width of a 95% interval, in standard errors. */
export const CRITICAL_VALUE = 1.959964;

/** A line of a results table. */
export interface SummaryRow extends CoefficientWithStatus {
  z: number;
  pValue: number;
  /** The 95% interval. */
  lower: number;
  upper: number;
}

export function summarise(coefficients: CoefficientWithStatus[]): SummaryRow[] {
  return coefficients.map(({ term, estimate, stdError, status }) => {
    const z = estimate / stdError;
    const margin = CRITICAL_VALUE * stdError;
    const pValue = 2 * normalCdf(-Math.abs(z));
    return {
      term,
      estimate,
      stdError,
      z,
      pValue,
      lower: estimate - margin,
      upper: estimate + margin,
      status,
    };
  });
}
