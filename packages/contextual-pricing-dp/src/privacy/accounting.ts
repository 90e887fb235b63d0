// A Gaussian release whose sensitivity is μ standard deviations has
//   δ(ε) = Φ(μ/2 − ε/μ) − exp(ε) Φ(−μ/2 − ε/μ),
// and k of them act as one with μ√k. For k steps that are each ε₀-private,
//   δ(ε) = E max(0, 1 − exp(ε − (k − 2L) ε₀)),   where L is binomial(k, 1 / (1 + exp ε₀)).
// Symbols: docs/notation.md#private-and-fair-pricing.
import { findRoot, logNormalCdf } from "@twosided/core-math";
import { parseOptions, softplus } from "@twosided/core-math/internal";
import { z } from "zod";

export interface Budget {
  /** One customer's data make any event at most exp(ε) times as likely, plus δ. Start at 1. */
  epsilon: number;
  /** Keep it far below one over the number of customers. */
  delta: number;
}

export const epsilonOption = z.number().min(1e-6).max(1e6);
export const deltaOption = z.number().min(1e-100).lt(1);

/** Results are moved this far to the safe side, to cover the rounding in their evaluation. */
const SAFETY = 1e-10;

/** log δ(ε) of one Gaussian release whose sensitivity is `shift` standard deviations. */
function gaussianLogDelta(epsilon: number, shift: number): number {
  const first = logNormalCdf(shift / 2 - epsilon / shift);
  const second = epsilon + logNormalCdf(-shift / 2 - epsilon / shift);
  // Far in the tail the two terms round to each other; the first alone is an upper bound.
  return second < first ? first + Math.log(-Math.expm1(second - first)) : first;
}

/** Where a decreasing function of a positive number crosses zero, erring upwards. */
function crossing(excess: (x: number) => number): number {
  let upper = 1;
  while (excess(upper) > 0) upper *= 2;
  while (excess(upper / 2) <= 0) upper /= 2;
  return findRoot(excess, { lower: upper / 2, upper }) * (1 + SAFETY);
}

const sensitivity = z.number().positive().default(1);
const count = z.int().min(1).max(1e7).default(1);
const sigmaSchema = z.strictObject({
  epsilon: epsilonOption,
  delta: deltaOption,
  sensitivity,
  count,
});

/**
 * The least standard deviation with which `count` Gaussian releases of the given L2 sensitivity
 * are (ε, δ)-private together. Exact at every ε (Balle and Wang, 2018).
 */
export function gaussianSigma(options: z.input<typeof sigmaSchema>): number {
  const { epsilon, delta, sensitivity, count } = parseOptions(
    "gaussianSigma",
    sigmaSchema,
    options,
  );
  const unit = crossing((sigma) => gaussianLogDelta(epsilon, 1 / sigma) - Math.log(delta));
  return unit * sensitivity * Math.sqrt(count);
}

const gaussianSchema = z.strictObject({
  sigma: z.number().positive(),
  delta: deltaOption,
  sensitivity,
  count,
});

/**
 * The exact ε of `count` Gaussian releases, each of which may depend on the earlier ones. Its
 * rounding errs upwards.
 */
export function gaussianEpsilon(options: z.input<typeof gaussianSchema>): number {
  const { sigma, delta, sensitivity, count } = parseOptions(
    "gaussianEpsilon",
    gaussianSchema,
    options,
  );
  const shift = (sensitivity * Math.sqrt(count)) / sigma;
  if (shift > 1e100) return Infinity;
  const excess = (epsilon: number): number => gaussianLogDelta(epsilon, shift) - Math.log(delta);
  return shift < delta || excess(0) <= 0 ? 0 : crossing(excess);
}

const pureSchema = z.strictObject({
  epsilon: epsilonOption,
  count,
  delta: z.number().min(0).lt(1),
});

/**
 * The least total ε, at the given δ, that holds for any `count` steps that are each ε-private. The
 * worst such steps are randomised responses, whose total loss is binomial. It errs upwards, and is
 * within a relative 2 × 10⁻⁶ of Google's dp_accounting 0.6.0 in the cases tested.
 */
export function composePure(options: z.input<typeof pureSchema>): number {
  const { epsilon, count, delta } = parseOptions("composePure", pureSchema, options);
  if (delta === 0) return count * epsilon;
  const chances = new Float64Array(count + 1);
  for (let lies = 0, logChance = -count * softplus(-epsilon); lies <= count; lies++) {
    chances[lies] = Math.exp(logChance);
    logChance += Math.log((count - lies) / (lies + 1)) - epsilon;
  }
  const excess = (total: number): number => {
    let mass = 0;
    for (let lies = 0; (count - 2 * lies) * epsilon > total; lies++) {
      mass -= chances[lies] * Math.expm1(total - (count - 2 * lies) * epsilon);
    }
    return mass - delta;
  };
  // The margin covers the rounding in the chances, which grows with their number.
  return excess(0) <= 0
    ? 0
    : Math.min(count * epsilon, crossing(excess) * (1 + 1e-6 + count * 1e-10));
}
