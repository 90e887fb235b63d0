// At the log-odds x of λ, log L = purchases · x − views · log(1 + exp x).
// Symbols: docs/notation.md#multiple-purchases.
import { clamp } from "@twosided/core-math/internal";

/** Log-odds of a purchase are confined to this range: probabilities of 1e-7 to 0.9997. */
export const LOWEST_LOG_ODDS = -16;
export const HIGHEST_LOG_ODDS = 8;

const WIDEST_STEP = 0.2;
const STEP_IN_DEVIATIONS = 0.6;
const NEGLIGIBLE_LOG_LIKELIHOOD = -14;
/** Nodes reach this far below the lower of the prior's centre and the data's. */
const LOWER_TAIL = 4;
const MIDDLE = 128;
export const MAX_NODES = 2 * MIDDLE;

/** One product's binomial likelihood, at evenly spaced log-odds `first` to `last` that cover it. */
export class LikelihoodNodes {
  readonly logOdds = new Float64Array(MAX_NODES);
  readonly probabilities = new Float64Array(MAX_NODES);
  /** −log(1 − λ). */
  readonly hazards = new Float64Array(MAX_NODES);
  readonly likelihoods = new Float64Array(MAX_NODES);
  first = 0;
  last = 0;

  place(purchases: number, views: number, priorCentre: number): void {
    const observed = Math.log((purchases + 0.5) / (views - purchases + 0.5));
    const centre = clamp(observed, LOWEST_LOG_ODDS, HIGHEST_LOG_ODDS);
    const deviation = Math.sqrt(1 / (purchases + 0.5) + 1 / (views - purchases + 0.5));
    const step = Math.min(WIDEST_STEP, STEP_IN_DEVIATIONS * deviation);
    const lowest = Math.max(LOWEST_LOG_ODDS, Math.min(centre, priorCentre) - LOWER_TAIL);
    const { logOdds, probabilities, hazards, likelihoods } = this;
    const centralOdds = Math.exp(centre);
    const peak = purchases * centre - views * Math.log(1 + centralOdds);
    for (let direction = 1; direction >= -1; direction -= 2) {
      const ratio = Math.exp(direction * step);
      let node = MIDDLE;
      for (let odds = centralOdds; ; odds *= ratio, node += direction) {
        const at = centre + (node - MIDDLE) * step;
        const hazard = Math.log(1 + odds);
        const logLikelihood = purchases * at - views * hazard - peak;
        logOdds[node] = at;
        probabilities[node] = odds / (1 + odds);
        hazards[node] = hazard;
        likelihoods[node] = Math.exp(logLikelihood);
        const next = at + direction * step;
        const isAtEdge =
          next < lowest || next > HIGHEST_LOG_ODDS || node <= 0 || node >= MAX_NODES - 1;
        if (isAtEdge || logLikelihood < NEGLIGIBLE_LOG_LIKELIHOOD) break;
      }
      if (direction > 0) this.last = node;
      else this.first = node;
    }
  }
}
