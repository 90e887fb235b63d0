/** How one learner fared against a seller who knew demand from the start. */
export interface Learner {
  name: string;
  /** The share of that seller's expected revenue that it lost. */
  lostShare: number;
  /** The expected revenue lost so far, in dollars. */
  path: { served: number; regret: number }[];
}
