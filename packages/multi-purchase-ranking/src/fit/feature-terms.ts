// λ = logistic(β·x), so ∂ log L / ∂β = Σ x (bought · (1 − λ) − passes · λ) over the rows.
// Symbols: docs/notation.md#multiple-purchases.
import {
  logistic,
  mean,
  numberColumn,
  standardDeviation,
  type Table,
  type CoefficientWithStatus,
} from "@twosided/core-math";
import {
  bilinear,
  crossProducts,
  dot,
  gather,
  requireIndependent,
} from "@twosided/core-math/internal";
import type { LogLikelihood } from "./likelihood";
import type { PurchaseTerms, SharedFit } from "./terms";

const INTERCEPT = "intercept";

/** λ as a logistic function of the row's features, which are standardised for the optimiser. */
export class FeatureTerms implements PurchaseTerms {
  readonly names: string[];
  readonly start: number[];
  readonly isSolved = true;
  private readonly columns: Float64Array[];
  private readonly centres = [0];
  private readonly scales = [1];

  constructor(
    private readonly likelihood: LogLikelihood,
    table: Table,
    features: string[],
  ) {
    const { rows, bought } = likelihood.lists;
    this.names = [INTERCEPT, ...features];
    this.columns = [new Float64Array(rows.length).fill(1)];
    for (const feature of features) {
      const column = gather(numberColumn(table, feature), rows);
      const centre = mean(column);
      const scale = standardDeviation(column) || 1;
      for (let place = 0; place < rows.length; place++)
        column[place] = (column[place] - centre) / scale;
      this.columns.push(column);
      this.centres.push(centre);
      this.scales.push(scale);
    }
    requireIndependent(crossProducts(this.columns), this.names);
    this.start = [Math.log(mean(bought)), ...features.map(() => 0)];
  }

  evaluate(point: Float64Array): { logLikelihood: number; slopes: number[] } {
    const { likelihood, columns } = this;
    const { probabilities, passes, lists } = likelihood;
    probabilities.fill(0);
    columns.forEach((column, term) => {
      const coefficient = point[2 + term];
      for (let place = 0; place < column.length; place++) {
        probabilities[place] += coefficient * column[place];
      }
    });
    for (let place = 0; place < passes.length; place++) {
      probabilities[place] = logistic(probabilities[place]);
    }
    const logLikelihood = likelihood.evaluate(point[0], point[1]);
    const scores = passes;
    for (let place = 0; place < passes.length; place++) {
      const probability = probabilities[place];
      scores[place] = lists.bought[place] * (1 - probability) - passes[place] * probability;
    }
    const slopes = columns.map((column) => dot(column, scores));
    return { logLikelihood, slopes: [likelihood.viewingSlope, likelihood.buyingSlope, ...slopes] };
  }

  describe({ point, covariance }: SharedFit): ReturnType<PurchaseTerms["describe"]> {
    const coefficients = this.names.map((term, index): CoefficientWithStatus<null> => {
      // Undoing the standardisation is linear, with these weights.
      const weights = new Float64Array(point.length);
      if (index === 0)
        this.centres.forEach((centre, i) => (weights[2 + i] = -centre / this.scales[i]));
      weights[2 + index] = 1 / this.scales[index];
      const stdError = Math.sqrt(bilinear(covariance, weights, weights));
      return { term, estimate: dot(weights, point), stdError, status: "estimated" };
    });
    return { coefficients, products: [], hasExactErrors: true };
  }
}
