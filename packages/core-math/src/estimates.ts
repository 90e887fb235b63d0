// The shapes in which packages report what they estimate. A missing number is NaN, unless a result
// gives `Missing` as null.

export interface Estimate<Missing = never> {
  estimate: number | Missing;
  stdError: number | Missing;
}

export interface Coefficient<Missing = never> extends Estimate<Missing> {
  term: string;
}

/**
 * `boundary` is an estimate at the edge of its range, where a standard error would mislead. `fixed`
 * was given by the caller. `unidentified` is one about which the data say nothing.
 */
export type EstimateStatus = "estimated" | "boundary" | "fixed" | "unidentified";

/** A coefficient of a model that can hold some fixed, or bound them. */
export interface CoefficientWithStatus<Missing = never> extends Coefficient<Missing> {
  status: EstimateStatus;
}

export interface Interval extends Estimate {
  lower: number;
  upper: number;
}
