import { Random } from "@twosided/core-math";

/** How a likelihood meets product effects: it reads them by row, and leaves its slopes by row. */
export interface EffectRows {
  productCount: number;
  /** By row. */
  product: Int32Array;
  /** By unit, which is a consumer: her first row, and last the end of all rows. */
  unitStart: Int32Array;
  /** By unit, with a mean near 1. */
  weight: Float64Array;
  /** By part and row. */
  effects: Float64Array[];
  /** The slope of the unit's log-likelihood in each of those, after a pass. */
  scores: Float64Array[];
}

/** Wide enough that quadrature error does not show in a difference of scores. */
const PROBE_STEP = 0.04;

/**
 * Measures each row's information about its own effects, −Δscore / Δeffect, with one more pass. Every
 * row's effects are nudged up or down at random, so that what other rows do to its score is noise
 * with a mean of zero. Call the result after that pass: it puts effects and scores back, and returns
 * a block for each row.
 */
export function startProbe({
  effects,
  scores,
}: Pick<EffectRows, "effects" | "scores">): () => Float64Array {
  const random = Random.fromSeed(1, "probe");
  const count = effects[0].length;
  const signs = new Uint8Array(count).map(() => random.integer(4));
  const [seen, revealed] = scores.map((part) => part.slice());
  const nudge = (size: number): void => {
    for (let row = 0; row < count; row++) {
      effects[0][row] += signs[row] & 1 ? size : -size;
      effects[1][row] += signs[row] & 2 ? size : -size;
    }
  };
  nudge(PROBE_STEP);
  return () => {
    const information = new Float64Array(3 * count);
    for (let row = 0; row < count; row++) {
      const first = signs[row] & 1 ? PROBE_STEP : -PROBE_STEP;
      const second = signs[row] & 2 ? PROBE_STEP : -PROBE_STEP;
      information[3 * row] = (seen[row] - scores[0][row]) / first;
      information[3 * row + 1] = (revealed[row] - scores[1][row]) / first;
      information[3 * row + 2] = (revealed[row] - scores[1][row]) / second;
    }
    nudge(-PROBE_STEP);
    scores[0].set(seen);
    scores[1].set(revealed);
    return information;
  };
}
