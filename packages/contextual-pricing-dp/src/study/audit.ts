import { mean, normalQuantile, TwosidedError, type Provenance } from "@twosided/core-math";
import { choleskySolve, dot, parseOptions, seedOption } from "@twosided/core-math/internal";
import { z } from "zod";
import { addOuter, factorPositive } from "../matrices";
import { provenanceOf } from "../provenance";
import { rateAtMost } from "./binomial-bound";

/** Runs a mechanism on one of two neighbouring inputs, with noise from `seed`, and returns what an attacker sees. */
export type Experiment = (neighbour: 0 | 1, seed: number) => ArrayLike<number>;

export interface Audit {
  /** At the stated level of confidence, the mechanism is not (ε, δ)-private for any ε below this. */
  epsilonLowerBound: number;
  /** How often the attack fired on the input that it looks for, and on the other, in the held-out runs. */
  hitRate: number;
  falseAlarmRate: number;
  provenance: Provenance;
}

const schema = z.strictObject({
  delta: z.number().min(0).lt(1),
  /** Runs of each neighbour. Half design the attack and half test it. */
  trials: z.int().min(20).max(1e6).default(1000),
  level: z.number().gt(0.5).lt(1).default(0.95),
  seed: seedOption.pipe(z.int().min(0).max(1e9)),
});

/** Fisher's discriminant: the direction that best tells the two samples apart. */
function discriminant(samples: Float64Array[][]): Float64Array {
  const size = samples[0][0].length;
  const centres = samples.map((runs) => runs[0].map((_, i) => mean(runs.map((run) => run[i]))));
  const difference = centres[1].map((entry, i) => entry - centres[0][i]);
  const scatter = new Float64Array(size * size);
  samples.forEach((runs, side) =>
    runs.forEach((run) =>
      addOuter(
        scatter,
        run.map((entry, i) => entry - centres[side][i]),
        1 / runs.length,
      ),
    ),
  );
  // Outputs may repeat each other, or be constant but for rounding.
  difference.forEach((gap, i) => {
    const at = i * (size + 1);
    scatter[at] += 1e-6 * (scatter[at] + gap * gap) + 1e-18 * centres[0][i] ** 2 + 1e-200;
  });
  return choleskySolve(factorPositive(scatter, size), difference);
}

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
  const runs = ([0, 1] as const).map((neighbour) =>
    Array.from({ length: trials }, (_, trial) =>
      Float64Array.from(experiment(neighbour, seed * 2e6 + 2 * trial + neighbour)),
    ),
  );
  const size = runs[0][0].length;
  if (
    size === 0 ||
    size > 2000 ||
    runs.flat().some((run) => run.length !== size || !run.every(Number.isFinite))
  ) {
    throw new TwosidedError(
      "invalid-data",
      "auditPrivacy: every run must return the same count of finite numbers, from 1 to 2000.",
    );
  }
  const half = Math.floor(trials / 2);
  const risk = (1 - options.level) / 2;
  const direction = discriminant(runs.map((side) => side.slice(0, half)));
  const scores = runs.map((side) => side.map((run) => dot(run, direction)));
  const { sign, threshold } = bestAttack(
    scores.map((side) => side.slice(0, half)),
    risk,
  );
  const fired = scores.map(
    (side) => side.slice(half).filter((score) => sign * score >= threshold).length,
  );
  const [falseAlarms, hits] = sign === 1 ? fired : fired.reverse();
  const tested = trials - half;
  const leastHitRate = 1 - rateAtMost(tested - hits, tested, risk);
  return {
    epsilonLowerBound: Math.log(
      Math.max(1, (leastHitRate - options.delta) / rateAtMost(falseAlarms, tested, risk)),
    ),
    hitRate: hits / tested,
    falseAlarmRate: falseAlarms / tested,
    provenance: provenanceOf("auditPrivacy", options),
  };
}
