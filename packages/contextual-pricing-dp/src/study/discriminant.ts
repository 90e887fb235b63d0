import { mean } from "@twosided/core-math";
import { choleskySolve, dot } from "@twosided/core-math/internal";
import { addOuter, factorPositive } from "../matrices";

/** The runs of each neighbour. */
type Samples = Float64Array[][];
export type Score = (run: Float64Array) => number;

const SIZES = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64];
const FOLDS = 4;

/** The squared gap between two samples' means, over their variance; negative if the first is higher. */
function separation(sides: number[][]): number {
  const centres = sides.map((values) => mean(values));
  const variance = mean(
    sides.map((values, side) => mean(values.map((x) => (x - centres[side]) ** 2))),
  );
  const gap = centres[1] - centres[0];
  return (gap * Math.abs(gap)) / (variance + 1e-12 * gap ** 2 + 1e-18 * centres[0] ** 2 + 1e-200);
}

/** The outputs, most telling first. One that only repeats another is left out. */
function ranked(samples: Samples): number[] {
  const strengths = new Map<number, number>();
  samples[0][0].forEach((_, output) => {
    const strength = Math.abs(separation(samples.map((runs) => runs.map((run) => run[output]))));
    if (!strengths.has(strength)) strengths.set(strength, output);
  });
  return [...strengths].sort(([a], [b]) => b - a).map(([, output]) => output);
}

/**
 * Fisher's discriminant on the given outputs: (x − (m₀ + m₁) / 2)ᵀ (S₀ + S₁)⁻¹ (m₁ − m₀), for
 * samples with the means m and the covariances S.
 */
function fisher(samples: Samples, outputs: number[]): Score {
  const size = outputs.length;
  const pick = (run: Float64Array): Float64Array => {
    const picked = new Float64Array(size);
    for (let i = 0; i < size; i++) picked[i] = run[outputs[i]];
    return picked;
  };
  const centres = samples.map((runs) =>
    Float64Array.from(outputs, (output) => mean(runs.map((run) => run[output]))),
  );
  const difference = centres[1].map((entry, i) => entry - centres[0][i]);
  const scatter = new Float64Array(size * size);
  samples.forEach((runs, side) => {
    for (const run of runs)
      addOuter(
        scatter,
        pick(run).map((entry, i) => entry - centres[side][i]),
        1 / runs.length,
      );
  });
  // Outputs may nearly repeat each other, or be constant but for rounding.
  difference.forEach((gap, i) => {
    const at = i * (size + 1);
    scatter[at] += 1e-6 * (scatter[at] + gap * gap) + 1e-18 * centres[0][i] ** 2 + 1e-200;
  });
  const direction = choleskySolve(factorPositive(scatter, size), difference);
  const middle = (dot(centres[0], direction) + dot(centres[1], direction)) / 2;
  return (run) => dot(pick(run), direction) - middle;
}

/**
 * A score that is above 0 for neighbour 1. Most outputs hold only noise, which a discriminant on all
 * of them would fit; so it takes the few most telling, as many as cross-validation favours.
 */
export function discriminant(samples: Samples): Score {
  const merits = SIZES.map(() => 0);
  for (let fold = 0; fold < FOLDS; fold++) {
    const [training, held] = [false, true].map((isHeld) =>
      samples.map((runs) => runs.filter((_, i) => (i % FOLDS === fold) === isHeld)),
    );
    const order = ranked(training);
    SIZES.forEach((size, i) => {
      const score = fisher(training, order.slice(0, size));
      merits[i] += separation(held.map((runs) => runs.map(score)));
    });
  }
  return fisher(samples, ranked(samples).slice(0, SIZES[merits.indexOf(Math.max(...merits))]));
}
