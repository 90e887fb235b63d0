// The shapes in which packages report what they estimate.

export interface Estimate {
  estimate: number;
  stdError: number;
}

export interface Coefficient extends Estimate {
  term: string;
}

export interface Interval extends Estimate {
  lower: number;
  upper: number;
}
