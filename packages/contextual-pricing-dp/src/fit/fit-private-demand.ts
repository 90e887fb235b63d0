// Pass i releases the sum of each customer's mean record, with the noise σ₁Δ / √sᵢ. Here σ₁ is
// `gaussianSigma`, Δ is a record's sensitivity, and the shares sᵢ ∝ BUDGET_GROWTH^i add to 1.
// Symbols: docs/notation.md#private-and-fair-pricing.
import {
  isMissing,
  sum,
  toTable,
  type Coefficient,
  type Provenance,
  type RunOptions,
  type Table,
  type TableInput,
} from "@twosided/core-math";
import {
  addScaled,
  bilinear,
  cellError,
  choleskyInverse,
  clamp,
  dot,
  interleave,
  parseOptions,
  pause,
  requireColumn,
  runOptions,
} from "@twosided/core-math/internal";
import { z } from "zod";
import { absorb, read, startEstimator, type Estimator } from "../epochs/estimator";
import { trustedVariance } from "../epochs/evidence";
import { largestResidual } from "../epochs/plan";
import { RecordCoder } from "../epochs/record";
import type { LinkName } from "../links";
import { addOuter, factorPositive, rowOf } from "../matrices";
import { linkOption, MAX_DIMENSION, Model, wideRangeOption, type Range } from "../model";
import type { PrivacyReport } from "../policy-types";
import { deltaOption, epsilonOption, gaussianSigma, type Budget } from "../privacy/accounting";
import { GaussianMechanism } from "../privacy/gaussian-mechanism";
import { noiseSource } from "../privacy/noise";
import { provenanceOf } from "../provenance";
import { CUSTOMER_RULE, customerKey } from "../serving/visits";
import { boundedColumn, INTERCEPT } from "./sales-table";

export interface FitPrivateDemandOptions extends Budget, RunOptions {
  /** The column of amounts bought. */
  demand: string;
  /** The columns that explain it, each with its public range. An intercept is added. */
  features: Record<string, Range>;
  /** The column that says whose row it is; null if no one has two rows. */
  customer: string | null;
  /** "logistic" by default. */
  link?: LinkName;
  /** The least and most that one row buys. The linear and Poisson links need it. */
  demandRange?: Range;
  /** Makes the noise repeatable, and so removes the privacy. For simulations only. */
  insecureSeed?: number;
}

/** All of it may be published. */
export interface PrivateDemandFit {
  /** The standard errors are approximate, and count both sampling and privacy noise. */
  coefficients: Coefficient[];
  /** False when the budget and the number of customers were too small to settle the estimate. */
  converged: boolean;
  privacy: PrivacyReport;
  provenance: Provenance;
}

const schema = z.strictObject({
  demand: z.string(),
  features: z
    .record(z.string(), wideRangeOption)
    .refine((ranges) => Object.keys(ranges).length < MAX_DIMENSION, "has too many columns"),
  customer: z.string().nullable(),
  link: linkOption,
  demandRange: wideRangeOption.optional(),
  epsilon: epsilonOption,
  delta: deltaOption,
  insecureSeed: z.int().optional(),
  ...runOptions,
});

/** Each pass gets this many times the budget of the one before: it starts nearer the answer. */
const BUDGET_GROWTH = 1.4;

function rowsByCustomer(table: Table, column: string | null, count: number): number[][] {
  if (column === null) return Array.from({ length: count }, (_, row) => [row]);
  const ids = requireColumn(table, column);
  const rows = new Map<string | number, number[]>();
  for (let row = 0; row < count; row++) {
    if (isMissing(ids[row])) throw cellError(column, row, "the value is missing");
    const key = customerKey(ids[row]);
    if (key === null) throw cellError(column, row, `the value ${CUSTOMER_RULE}`);
    if (!rows.get(key)?.push(row)) rows.set(key, [row]);
  }
  return [...rows.values()];
}

/** The estimator's covariance is that of the privacy noise; this adds the sampling error, one draw a customer. */
function totalCovariance({ plan, evidence }: Estimator): Float64Array {
  const size = plan.theta.length;
  const { rows, strengths, samplingVariance, strengthVariance } = evidence[evidence.length - 1];
  const information = new Float64Array(size * size);
  strengths.forEach((strength, i) =>
    addOuter(
      information,
      rowOf(rows, size, i),
      Math.max(strength, Math.sqrt(strengthVariance)) / samplingVariance,
    ),
  );
  const covariance = choleskyInverse(factorPositive(information, size), size);
  addScaled(covariance, plan.covariance, 1);
  return covariance;
}

/** Whether the data, and not the trust region, decide every direction, and the last step was within the error. */
function hasSettled(
  model: Model,
  { plan, evidence }: Estimator,
  covariance: Float64Array,
): boolean {
  const { rows, anchor } = evidence[evidence.length - 1];
  const step = plan.theta.map((entry, i) => entry - anchor[i]);
  return step.every((_, i) => {
    const row = rowOf(rows, step.length, i);
    return (
      bilinear(plan.covariance, row, row) < 0.03 * trustedVariance(model) &&
      dot(row, step) ** 2 < 25 * bilinear(covariance, row, row)
    );
  });
}

/**
 * Fits demand to past sales, (ε, δ)-privately for all of each customer's rows together, by a few
 * noisy Newton passes. Every customer has the same weight, however many rows she has. The number
 * of customers is taken to be public. Each call spends the budget anew.
 */
export async function fitPrivateDemand(
  sales: TableInput,
  given: FitPrivateDemandOptions,
): Promise<PrivateDemandFit> {
  const options = parseOptions("fitPrivateDemand", schema, given);
  const { epsilon, delta, insecureSeed } = options;
  const table = toTable(sales);
  const ranges = Object.entries(options.features).map(([column, range]) => ({
    column,
    range,
    centre: (range[0] + range[1]) / 2,
    half: (range[1] - range[0]) / 2,
  }));
  const dimension = ranges.length + 1;
  // These two bounds only set the starting scales: the record coder limits every record itself.
  const bounds = {
    ...options,
    dimension,
    featureBound: Math.sqrt(dimension / 2),
    parameterBound: 1,
  };
  const model = new Model({ ...bounds, parameterBound: 1e4 * largestResidual(new Model(bounds)) });
  const demands = boundedColumn(table, options.demand, model.demandRange);
  const rows = interleave([
    demands.map(() => 1),
    ...ranges.map(({ column, range, centre, half }) =>
      boundedColumn(table, column, range).map((value) => (value - centre) / half),
    ),
  ]);
  const customers = rowsByCustomer(table, options.customer, demands.length);

  const sigma = gaussianSigma({ epsilon, delta });
  const passes = clamp(
    Math.round(1.5 * Math.log2(customers.length / (3 * sigma * dimension))),
    2,
    10,
  );
  const shares = Array.from({ length: passes }, (_, pass) => BUDGET_GROWTH ** pass);
  const coder = new RecordCoder(model);
  const estimator = { ...startEstimator(model), rereads: true };
  const noise = noiseSource(insecureSeed);
  const features = new Float64Array(dimension);
  const average = new Float64Array(coder.size);
  for (const [pass, share] of shares.entries()) {
    options.onProgress?.({ stage: "fit", done: pass, total: passes });
    if (options.signal) await pause(options.signal);
    const multiplier = sigma * Math.sqrt(sum(shares) / share);
    const mechanism = new GaussianMechanism({
      size: coder.size,
      sensitivity: coder.sensitivity,
      multiplier,
    });
    const total = new Float64Array(coder.size);
    for (const own of customers) {
      // An average of records moves no farther than one record can.
      average.fill(0);
      for (const row of own) {
        for (let i = 0; i < dimension; i++) features[i] = rows[row * dimension + i];
        addScaled(average, coder.encode(estimator.plan, features, demands[row]), 1 / own.length);
      }
      mechanism.add(total, average);
    }
    const noisy = mechanism.release(total, noise(`pass ${pass}`));
    const release = coder.decode(noisy, mechanism.sigma);
    absorb(model, estimator, read(model, estimator.plan, release, customers.length));
  }

  const covariance = totalCovariance(estimator);
  const coefficient = (term: string, weights: Float64Array): Coefficient => ({
    term,
    estimate: dot(weights, estimator.plan.theta),
    stdError: Math.sqrt(bilinear(covariance, weights, weights)),
  });
  return {
    coefficients: [
      coefficient(
        INTERCEPT,
        Float64Array.of(1, ...ranges.map(({ centre, half }) => -centre / half)),
      ),
      ...ranges.map(({ column, half }, i) =>
        coefficient(column, new Float64Array(dimension).fill(1 / half, i + 1, i + 2)),
      ),
    ],
    converged: hasSettled(model, estimator, covariance),
    privacy: { epsilon, delta, spent: { epsilon, delta }, secure: insecureSeed === undefined },
    provenance: provenanceOf("fitPrivateDemand", options),
  };
}
