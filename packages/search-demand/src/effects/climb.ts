// The joint mode of coefficients and effects. Each step in the coefficients carries the effects along.
// With g the slope in the effects of the penalised negative log-likelihood, their Newton step is
// −A⁻¹g. A step Δ in the coefficients moves them by −XΔ, so the slope in the coefficients loses Xᵀg. A
// is in curvature.ts, and X in projection.ts.
// Symbols: docs/notation.md#sequential-search.
import {
  minimise,
  TwosidedError,
  type ObjectiveValue,
  type MinimiseOptions,
  type Minimum,
} from "@twosided/core-math";
import { addScaled, bilinear, clamp, dot } from "@twosided/core-math/internal";
import { Curvature } from "./curvature";
import type { ProductEffects } from "./product-effects";
import type { Constraint, Projection } from "./projection";
import { startProbe } from "./rows";

/** One pass over a log: its negative log-likelihood, with the effects as they stand in the rows. */
export interface Reading extends ObjectiveValue {
  /** By unit and coordinate. It must be called before the next pass. */
  unitScores(): Float64Array;
  constraint?: Constraint;
}

type Reader = (point: Float64Array) => Promise<Reading>;

interface Visit {
  point: Float64Array;
  effects: Float64Array;
  reading: Reading;
  /** With the prior's penalty. */
  value: number;
  /** In the effects: the slope of the value, Newton's step, and what that step promises. */
  slope: Float64Array;
  step: Float64Array;
  gain: number;
}

export type ClimbOptions = MinimiseOptions & {
  tolerance: number;
  noise: number;
  maxIterations: number;
};

const MAX_REVISIONS = 15;
const LONGEST_STEP = 1.5;

class Climb {
  /** The last pass, and the best point so far. */
  here!: Visit;
  private anchor!: Visit;
  /** What may be left to gain in the effects. It is shared out among the products. */
  readonly tolerance: number;

  constructor(
    private readonly products: ProductEffects,
    private readonly read: Reader,
    private readonly options: ClimbOptions,
  ) {
    this.tolerance = options.tolerance * (1 + products.rows.productCount / 200);
  }

  async visit(point: Float64Array, effects: Float64Array): Promise<boolean> {
    this.products.place(effects);
    const reading = await this.read(point);
    const isUsable = Number.isFinite(reading.value) && reading.gradient.every(Number.isFinite);
    if (isUsable) this.assess(point, reading);
    else this.here = { ...this.here, point, value: Infinity, gain: 0 };
    return isUsable;
  }

  /** Reads the scores that the last pass left in the rows. */
  assess(point: Float64Array, reading: Reading): void {
    const { rows, effects, variances, correction, scale, penalty } = this.products;
    const { product, unitStart, weight } = rows;
    const [seen, revealed] = rows.scores;
    const { constraint } = reading;
    const slope = effects.map((x, i) => x / variances[i & 1]);
    for (let unit = 0; unit < weight.length; unit++) {
      for (let row = unitStart[unit]; row < unitStart[unit + 1]; row++) {
        slope[2 * product[row]] -= weight[unit] * seen[row];
        slope[2 * product[row] + 1] -= weight[unit] * revealed[row];
      }
    }
    if (constraint) addScaled(slope, constraint.effects, constraint.pull);
    const curvature = new Curvature(rows, variances, constraint?.effects, correction);
    const newton = curvature.solve(
      slope,
      new Float64Array(slope.length),
      1,
      (found) => 3e-3 * found,
    );
    const step = newton.map((x) => clamp(-x, -LONGEST_STEP, LONGEST_STEP));
    const gain = (scale * dot(newton, slope)) / 2;
    this.here = { point, effects, reading, value: reading.value + penalty, slope, step, gain };
  }

  /** Takes Newton steps in the effects alone, until they promise less than is allowed. */
  async settle(allowed: number, steps: number): Promise<void> {
    for (let taken = 0; taken < steps && this.here.gain > allowed; taken++) {
      const from = this.here;
      for (const share of [1, 0.4, 0.1, 0]) {
        await this.visit(
          from.point,
          from.effects.map((x, i) => x + share * from.step[i]),
        );
        const isBetter =
          this.here.value < from.value ||
          (this.here.value <= from.value + this.options.noise && this.here.gain < from.gain);
        if (share === 0) return;
        if (isBetter) break;
      }
    }
  }

  /** Climbs in the coefficients, from the last pass, and ends with a pass at the result. */
  async descend(projection: Projection, maxIterations: number): Promise<Minimum> {
    const curvature = projection.information.map((x) => x * this.products.scale);
    this.anchor = this.here;
    const objective = (point: Float64Array): Promise<ObjectiveValue> =>
      this.profile(point, projection.response, curvature);
    const found = await minimise(objective, this.here.point, { ...this.options, maxIterations });
    await objective(found.point);
    return found;
  }

  /** The objective with the effects near their best for this point, and its slope as they follow. */
  private async profile(
    point: Float64Array,
    response: Float64Array,
    curvature: Float64Array,
  ): Promise<ObjectiveValue> {
    const size = point.length;
    if (point.some((x, k) => x !== this.here.point[k])) {
      const { anchor } = this;
      const move = point.map((x, k) => x - anchor.point[k]);
      const effects = anchor.effects.map((x, i) => {
        let followed = x + anchor.step[i];
        for (let k = 0; k < size; k++) followed -= response[i * size + k] * move[k];
        return followed;
      });
      if (!(await this.visit(point, effects))) return { value: Infinity, gradient: move };
      await this.settle(Math.max(this.tolerance, 0.1 * bilinear(curvature, move, move)), 2);
      if (this.here.value < anchor.value + this.options.noise) this.anchor = this.here;
    }
    const { value, reading, slope } = this.here;
    const gradient = reading.gradient.slice();
    for (let i = 0, at = 0; i < slope.length; i++) {
      const pull = this.products.scale * slope[i];
      for (let k = 0; k < size; k++) gradient[k] -= pull * response[at++];
    }
    return { value, gradient, curvature };
  }
}

/** Like `minimise`, over the effects too. Between rounds of steps, it revises their variances. */
export async function minimiseWithEffects(
  products: ProductEffects,
  read: Reader,
  start: Float64Array,
  options: ClimbOptions,
): Promise<Minimum> {
  const climb = new Climb(products, read, options);

  if (!(await climb.visit(start, products.effects)))
    throw new TwosidedError(
      "not-converged",
      "The likelihood is not finite at the starting values.",
    );
  const roughly = 0.02 * products.scale * products.rows.productCount;
  if (!products.isWarm) await climb.settle(roughly, 5);
  products.isWarm = true;
  let [found, iterations]: [Minimum | undefined, number] = [undefined, 0];
  for (let round = 0; ; round++) {
    const { point, reading } = climb.here;
    const scores = reading.unitScores();
    const finishProbe = startProbe(products.rows);
    await read(point);
    const hasSteps = iterations < options.maxIterations;
    const revised = products.learn(finishProbe());
    if (found && (!hasSteps || (revised ? round >= MAX_REVISIONS : found.converged))) {
      found.converged &&= !revised;
      break;
    }
    if (revised) products.variances = revised;

    climb.assess(point, reading);
    const projection = products.project(scores, reading.constraint, 0.02);
    let steps = Math.min(revised ? 2 + round : 12, options.maxIterations - iterations);
    for (let tries = 0; tries < 3; tries++) {
      found = await climb.descend(projection, steps);
      steps -= found.iterations;
      iterations += found.iterations;
      if (!found.converged || climb.here.gain <= climb.tolerance) break;
      await climb.settle(climb.tolerance, 8);
      found.converged = false;
    }
    // A round that makes no step still counts, so that a climb that is stuck ends.
    if (found?.iterations === 0 && !found.converged) iterations += 20;
  }
  return { ...climb.here.reading, ...found, value: climb.here.value, iterations };
}
