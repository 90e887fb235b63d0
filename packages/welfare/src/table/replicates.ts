import { Random, type Table, type TableInput } from "@twosided/core-math";
import {
  functionOption,
  listOption,
  normalSampler,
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
    /** 0.9 by default. */
    level: replicateLevelOption,
    /** 99 by default. The level 0.9 needs at least 19. */
    replicates: z.int().min(2).max(100_000).default(99),
    /** Redoes the whole chain on resampled data, and returns its markets. */
    bootstrap: functionOption<(replicate: BootstrapReplicate) => Markets>().optional(),
    /** Builds the markets from one normal draw of the parameters. A zero variance holds one fixed. */
    markets: functionOption<(parameters: Float64Array) => Markets>().optional(),
    /** The mean and the covariance of the draws for `markets`. */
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

/** Draws parameters from a normal distribution. One with a zero variance is held fixed. */
export function parameterSampler(
  estimates: ArrayLike<number>,
  covariance: ArrayLike<number>[],
): (random: Random) => Float64Array {
  const centre = expandNumbers(`"estimates"`, estimates, estimates.length || 1);
  const rows = covariance.map((row, i) =>
    expandNumbers(`Row ${i} of "covariance"`, row, centre.length),
  );
  return normalSampler(centre, rows);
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
