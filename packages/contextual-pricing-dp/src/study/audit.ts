// With each rate at its Clopper–Pearson bound, any mechanism has ε ≥ log((hits − δ) / false alarms).
// One that tells no more than a Gaussian release of shift μ has μ ≥ −2 Φ⁻¹(error rate), and the
// Gaussian bound is the ε of that μ.
// Symbols: docs/notation.md#private-and-fair-pricing.
import { normalQuantile, TwosidedError, type Provenance } from "@twosided/core-math";
import { parseOptions, seedOption } from "@twosided/core-math/internal";
import { z } from "zod";
import { gaussianEpsilon } from "../privacy/accounting";
import { provenanceOf } from "../provenance";
import { rateAtMost } from "./binomial-bound";
import { discriminant } from "./discriminant";

/** Runs a mechanism on one of two neighbouring inputs, with noise from `seed`, and returns what an attacker sees. */
export type Experiment = (neighbour: 0 | 1, seed: number) => ArrayLike<number>;

export interface Audit {
  /** At the stated level of confidence, the mechanism is not (ε, δ)-private for any ε below this. */
  epsilonLowerBound: number;
  /**
   * The same for a mechanism that claims to be as private as one Gaussian release, as
   * `privatePricing`, `noisyInputPricing` and `fitPrivateDemand` do. It needs far fewer trials. Null at δ = 0.
   */
  gaussianEpsilonLowerBound: number | null;
  /** How often the attack fired on the input that it looks for, and on the other, in the held-out runs. */
  hitRate: number;
  falseAlarmRate: number;
  provenance: Provenance;
}

const schema = z.strictObject({
  delta: z.number().min(0).lt(1),
  /** Runs of each neighbour: 1,000 by default. Half design the attack and half test it. */
  trials: z.int().min(20).max(1e6).default(1000),
  /** The confidence of each bound: 0.95 by default. */
  level: z.number().gt(0.5).lt(1).default(0.95),
  seed: seedOption.pipe(z.int().min(0).max(1e9)),
});

/** All the runs' outputs are held in memory. */
const MAX_VALUES = 2e8;

/** Fires when sign · score is at least the threshold: for neighbour 1 if sign is 1, and for 0 if it is −1. */
interface Attack {
  sign: number;
  threshold: number;
}

/** The attack whose bound looks best on these scores, by Wilson's approximate interval. */
function bestAttack(scores: number[][], risk: number): Attack {
  const trials = scores[0].length;
  const z2 = normalQuantile(risk) ** 2;
  const wilson = (count: number, side: number): number =>
    count + z2 / 2 + side * Math.sqrt(z2 * (count * (1 - count / trials) + z2 / 4));
  let best = { sign: 1, threshold: Infinity, ratio: 0 };
  for (const sign of [1, -1]) {
    const runs = scores
      .flatMap((side, neighbour) =>
        side.map((score) => ({ score: sign * score, isHit: (neighbour === 1) === (sign === 1) })),
      )
      .sort((a, b) => b.score - a.score);
    for (let fired = 1, hits = 0; fired < runs.length; fired++) {
      if (runs[fired - 1].isHit) hits++;
      if (runs[fired].score === runs[fired - 1].score) continue;
      const ratio = wilson(hits, -1) / wilson(fired - hits, 1);
      if (ratio > best.ratio)
        best = { sign, threshold: (runs[fired - 1].score + runs[fired].score) / 2, ratio };
    }
  }
  return best;
}

/**
 * A lower confidence bound on ε. An attack is designed on half of the runs and tested on the rest;
 * privacy needs hit rate ≤ e^ε · false alarm rate + δ. An audit can refute a guarantee, not prove it.
 */
export function auditPrivacy(experiment: Experiment, given: z.input<typeof schema>): Audit {
  const options = parseOptions("auditPrivacy", schema, given);
  const { trials, seed } = options;
  let size = 0;
  const runOf = (neighbour: 0 | 1, trial: number): Float64Array => {
    const run = Float64Array.from(experiment(neighbour, seed * 2e6 + 2 * trial + neighbour));
    size ||= run.length;
    if (size === 0 || run.length !== size || !run.every(Number.isFinite)) {
      throw new TwosidedError(
        "invalid-data",
        "auditPrivacy: every run must return the same count of finite numbers, and at least one.",
      );
    }
    if (2 * trials * size <= MAX_VALUES) return run;
    throw new TwosidedError(
      "too-large",
      `auditPrivacy: with ${size} numbers a run, option "trials" may be at most ${Math.floor(MAX_VALUES / 2 / size)}.`,
    );
  };
  const runs = ([0, 1] as const).map((neighbour) =>
    Array.from({ length: trials }, (_, trial) => runOf(neighbour, trial)),
  );
  const half = Math.floor(trials / 2);
  const risk = (1 - options.level) / 2;
  const score = discriminant(runs.map((side) => side.slice(0, half)));
  const scores = runs.map((side) => side.map(score));
  const { sign, threshold } = bestAttack(
    scores.map((side) => side.slice(0, half)),
    risk,
  );
  const fired = scores.map(
    (side) => side.slice(half).filter((value) => sign * value >= threshold).length,
  );
  const [falseAlarms, hits] = sign === 1 ? fired : fired.reverse();
  const tested = trials - half;
  const leastHitRate = 1 - rateAtMost(tested - hits, tested, risk);
  // Against a Gaussian release of shift μ, no guess between the neighbours errs less than Φ(−μ/2).
  const errors = scores.flatMap((side, neighbour) =>
    side.slice(half).filter((value) => Number(value > 0) !== neighbour),
  ).length;
  const shift = -2 * normalQuantile(rateAtMost(errors, 2 * tested, 1 - options.level));
  const { delta } = options;
  const gaussian = (): number =>
    shift > 0 ? gaussianEpsilon({ sigma: 1 / shift, delta: Math.max(delta, 1e-100) }) : 0;
  return {
    epsilonLowerBound: Math.log(
      Math.max(1, (leastHitRate - options.delta) / rateAtMost(falseAlarms, tested, risk)),
    ),
    gaussianEpsilonLowerBound: delta > 0 ? gaussian() : null,
    hitRate: hits / tested,
    falseAlarmRate: falseAlarms / tested,
    provenance: provenanceOf("auditPrivacy", options),
  };
}
