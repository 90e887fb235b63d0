// With x = φ·θ, a row adds y x − log(1 + eˣ) to the log-likelihood for the logistic link, and
// y x − eˣ − log y! for Poisson. The covariance is the inverse of Σ f′(x) φφᵀ.
// The linear link is fitted by least squares.
// Symbols: docs/notation.md#private-and-fair-pricing.
import {
  leastSquares,
  numberColumn,
  sum,
  toTable,
  TwosidedError,
  type Coefficient,
  type Provenance,
  type RunOptions,
  type TableInput,
} from "@twosided/core-math";
import {
  choleskyInverse,
  crossProducts,
  dot,
  interleave,
  parseOptions,
  pause,
  requireIndependent,
  runOptions,
  softplus,
} from "@twosided/core-math/internal";
import gammaln from "@stdlib/math-base-special-gammaln";
import { z } from "zod";
import { links, type LinkName } from "../links";
import { rowOf } from "../matrices";
import { linkOption, MAX_DIMENSION, type Range } from "../model";
import { provenanceOf } from "../provenance";
import { newtonPoints } from "./newton";
import { boundedColumn, INTERCEPT } from "./sales-table";

export interface FitDemandOptions extends RunOptions {
  /** The column of amounts bought. */
  demand: string;
  /** The columns that explain it, price among them. An intercept is added. */
  features: readonly string[];
  /** "logistic" by default. */
  link?: LinkName;
}

export interface DemandFit {
  coefficients: Coefficient[];
  logLikelihood: number;
  provenance: Provenance;
}

const schema = z.strictObject({
  demand: z.string(),
  features: z.array(z.string()).max(MAX_DIMENSION - 1),
  link: linkOption,
  ...runOptions,
});

const POSSIBLE: Record<LinkName, Range> = {
  logistic: [0, 1],
  linear: [-Infinity, Infinity],
  poisson: [0, Infinity],
};
const MAX_STEPS = 100;

interface Estimate {
  theta: Float64Array;
  covariance: Float64Array;
  logLikelihood: number;
}

function fitLinear(demands: Float64Array, columns: Float64Array[], terms: string[]): Estimate {
  const { coefficients, residuals, inverseCrossProducts } = leastSquares(demands, columns, terms);
  const squares = dot(residuals, residuals);
  const count = demands.length;
  return {
    theta: coefficients,
    covariance: inverseCrossProducts.map((entry) => (entry * squares) / (count - terms.length)),
    logLikelihood: (-count / 2) * (1 + Math.log((2 * Math.PI * squares) / count)),
  };
}

async function fitCurved(
  demands: Float64Array,
  columns: Float64Array[],
  terms: string[],
  options: z.output<typeof schema>,
): Promise<Estimate> {
  requireIndependent(crossProducts(columns), terms);
  const size = terms.length;
  const rows = interleave(columns);
  const points = newtonPoints(
    { sales: { rows, demands }, response: links[options.link], ridge: 0 },
    new Float64Array(size),
  );
  for (let done = 0; done < MAX_STEPS; done++) {
    const { gradient, step } = points.next().value;
    options.onProgress?.({ stage: "fit", done });
    if (options.signal) await pause(options.signal);
    if (dot(gradient, step) > 1e-8) continue;
    // If the likelihood is flat and yet a step still moves some row's index, the maximum is at infinity.
    if (demands.some((_, row) => Math.abs(dot(rowOf(rows, size, row), step)) > 0.1)) break;
    const { theta, factor } = points.next().value;
    const logLikelihoods = demands.map((demand, row) => {
      const index = dot(rowOf(rows, size, row), theta);
      return (
        demand * index -
        (options.link === "logistic" ? softplus(index) : Math.exp(index) + gammaln(demand + 1))
      );
    });
    return { theta, covariance: choleskyInverse(factor, size), logLikelihood: sum(logLikelihoods) };
  }
  throw new TwosidedError(
    "not-identified",
    `The features predict some of column "${options.demand}" perfectly, so no finite estimate is best.`,
  );
}

/** Fits demand to past sales by maximum likelihood. It is not private: see `fitPrivateDemand`. */
export async function fitDemand(sales: TableInput, given: FitDemandOptions): Promise<DemandFit> {
  const options = parseOptions("fitDemand", schema, given);
  options.signal?.throwIfAborted();
  const table = toTable(sales);
  const demands = boundedColumn(table, options.demand, POSSIBLE[options.link]);
  const terms = [INTERCEPT, ...options.features];
  const columns = [
    demands.map(() => 1),
    ...options.features.map((column) => numberColumn(table, column)),
  ];
  if (demands.length <= terms.length) {
    throw new TwosidedError(
      "not-identified",
      `${demands.length} rows are too few for ${terms.length} terms.`,
    );
  }
  const { theta, covariance, logLikelihood } =
    options.link === "linear"
      ? fitLinear(demands, columns, terms)
      : await fitCurved(demands, columns, terms, options);
  return {
    coefficients: terms.map((term, i) => ({
      term,
      estimate: theta[i],
      stdError: Math.sqrt(covariance[i * (terms.length + 1)]),
    })),
    logLikelihood,
    provenance: provenanceOf("fitDemand", options),
  };
}
