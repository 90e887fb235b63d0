import { Random, TwosidedError, type Table, type TableInput } from "@twosided/core-math";
import {
  EigenvalueDecomposition,
  functionOption,
  listOption,
  Matrix,
  resampleGroups,
} from "@twosided/core-math/internal";
import { z } from "zod";
import { expandNumbers } from "../inputs";
import type { StudyMarket } from "../market";

export interface BootstrapReplicate {
  /** From 0. */
  index: number;
  /** For the replicate's own fits. */
  seed: number;
  /** Draws the groups of column `by` with replacement, and numbers them afresh in that column. */
  resample(data: TableInput, by: string): Table;
}

type Markets = readonly StudyMarket[] | Promise<readonly StudyMarket[]>;

/** Below the usual 0.95, whose percentiles need twice the replicates. */
export const replicateLevelOption = z.number().gt(0).lt(1).default(0.9);

export const intervalsSchema = z
  .strictObject({
    level: replicateLevelOption,
    replicates: z.int().min(2).max(100_000).default(99),
    /** Redoes the whole chain on resampled data, and returns its markets. */
    bootstrap: functionOption<(replicate: BootstrapReplicate) => Markets>().optional(),
    /** Builds the markets from one normal draw of the parameters. A zero variance holds one fixed. */
    markets: functionOption<(parameters: Float64Array) => Markets>().optional(),
    estimates: listOption().optional(),
    covariance: z.array(listOption()).optional(),
  })
  .refine(
    ({ bootstrap, markets, estimates, covariance }) =>
      [markets, estimates, covariance].every((part) => !part !== !bootstrap),
    `give either "bootstrap", or "markets" with "estimates" and "covariance"`,
  )
  .refine(({ level, replicates }) => replicates >= fewestReplicates(level), {
    error: ({ input }) =>
      `this level needs at least ${fewestReplicates((input as { level: number }).level)} replicates`,
  });

export type IntervalRules = z.output<typeof intervalsSchema>;

/** With these, the smallest and largest replicates bound the interval. */
export function fewestReplicates(level: number): number {
  return Math.ceil(2 / (1 - level) - 1 - 1e-9);
}

/** R with RRᵀ = covariance. Working on correlations keeps parameters of any scale accurate. */
function squareRoot(covariance: ArrayLike<number>[], size: number): Matrix {
  const refuse = (problem: string): TwosidedError =>
    new TwosidedError("invalid-option", `The "covariance" ${problem}.`);
  if (covariance.length !== size)
    throw refuse(`has ${covariance.length} rows for ${size} estimates`);
  const matrix = new Matrix(
    covariance.map((row, i) => expandNumbers(`Row ${i} of "covariance"`, row, size)),
  );
  const spreads = matrix.diag().map((variance) => Math.sqrt(Math.abs(variance)));
  const scales = spreads.map((spread) => spread || 1);
  const correlation = matrix.divRowVector(scales).divColumnVector(scales);
  const symmetric = Matrix.add(correlation, correlation.transpose()).div(2);
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(symmetric, {
    assumeSymmetric: true,
  });
  if (Math.min(...realEigenvalues) < -1e-6 || Matrix.sub(correlation, symmetric).norm() > 1e-6) {
    throw refuse("is not symmetric and positive semidefinite");
  }
  const roots = realEigenvalues.map((value) => Math.sqrt(Math.max(value, 0)));
  return eigenvectorMatrix.mulRowVector(roots).mulColumnVector(spreads);
}

/** Draws parameters from a normal distribution. One with a zero variance is held fixed. */
export function parameterSampler(
  estimates: ArrayLike<number>,
  covariance: ArrayLike<number>[],
): (random: Random) => Float64Array {
  const centre = expandNumbers(`"estimates"`, estimates, estimates.length || 1);
  const root = squareRoot(covariance, centre.length);
  return (random) => {
    const shocks = root.mmul(Matrix.columnVector(centre.map(() => random.normal())));
    return centre.map((value, i) => value + shocks.get(i, 0));
  };
}

/** The function that gives each replicate's markets. */
export function replicator(rules: IntervalRules, seed: number): (index: number) => Markets {
  const { bootstrap, markets, estimates = [], covariance = [] } = rules;
  const randomOf = (index: number): Random => Random.fromSeed(seed, "replicate", index);
  if (bootstrap) {
    return (index) => {
      const random = randomOf(index);
      return bootstrap({
        index,
        seed: random.integer(2 ** 31),
        resample: (data, by) => resampleGroups(data, by, random),
      });
    };
  }
  const draw = parameterSampler(estimates, covariance);
  return (index) => (markets as NonNullable<typeof markets>)(draw(randomOf(index)));
}
