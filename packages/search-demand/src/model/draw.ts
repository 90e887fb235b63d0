import { TwosidedError, type CoefficientWithStatus, type Random } from "@twosided/core-math";
import { clamp, normalSampler } from "@twosided/core-math/internal";
import type { Design } from "../design/design";
import { layOut, naturalRange, toStructure } from "../design/layout";
import { shiftCovariance } from "../effects/fixed-features";
import type { EffectErrors } from "../fit/result";

interface Estimates {
  design: Design;
  coefficients: CoefficientWithStatus[];
  covariance: number[][];
  effectErrors?: EffectErrors;
}

/** Effects follow the coefficients, and have errors of their own. `moves` are in standard errors. */
function drawEffects(
  effects: number[],
  { posterior, slopes }: EffectErrors,
  moves: Float64Array,
  random: Random,
): number[] {
  const drawn = effects.map((effect, i) =>
    moves.reduce((total, move, k) => total + move * slopes[i * moves.length + k], effect),
  );
  for (let j = 0; 2 * j < drawn.length; j++) {
    const [seen, cross, revealed] = posterior.slice(3 * j, 3 * j + 3);
    const own = Math.sqrt(seen) * random.normal();
    drawn[2 * j] += own;
    drawn[2 * j + 1] +=
      (cross / seen) * own + Math.sqrt(Math.max(revealed - cross ** 2 / seen, 0)) * random.normal();
  }
  return drawn;
}

export interface DrawOptions {
  /**
   * Puts λ one standard error above or below its estimate. The draws keep their mean and covariance, and
   * share two sets of tables, which are otherwise built for each.
   */
  twoLambdas?: boolean;
}

/** Moves one value to a standard error from its centre, on its own side. The others follow by their regression on it. */
function toNearerError(
  values: Float64Array,
  centre: number[],
  covariance: number[][],
  index: number,
): Float64Array {
  const variance = covariance[index]?.[index];
  if (!(variance > 0)) return values;
  const target = centre[index] + Math.sqrt(variance) * (values[index] < centre[index] ? -1 : 1);
  const move = (target - values[index]) / variance;
  return values.map((value, i) => (i === index ? target : value + covariance[i][index] * move));
}

/**
 * The spread whose variance is four standard errors above the estimate's: σ² = σ̂² + 4 · 2σ̂ · error.
 * The likelihood is smooth in σ², so the error of σ itself grows without bound as σ̂ nears zero.
 */
function widestSpread(estimate: number, error: number): number {
  return Math.sqrt(estimate * (estimate + 8 * error));
}

/** A coefficient that is drawn beyond its range goes to the edge, and impossible correlations shrink until they are possible. */
export function drawEstimates(
  estimates: Estimates,
  random: Random,
  { twoLambdas = false }: DrawOptions = {},
): Pick<Estimates, "design" | "coefficients"> {
  const { design, coefficients, effectErrors } = estimates;
  const covariance = shiftCovariance(estimates.covariance, effectErrors?.shifts ?? [], -1);
  if (covariance.some((row) => row.includes(NaN))) {
    throw new TwosidedError(
      "unsupported",
      "The model has no standard errors, so it cannot be drawn.",
    );
  }
  const layout = layOut(design);
  const centre = coefficients.map(({ estimate }) => estimate);
  const lambdaAt = layout.parameters.findIndex(({ kind }) => kind === "lambda");
  const normal = normalSampler(centre, covariance)(random);
  let values = (twoLambdas ? toNearerError(normal, centre, covariance, lambdaAt) : normal).map(
    (value, i) => {
      const { kind } = layout.parameters[i];
      const [low, high] = naturalRange(kind);
      const error = Math.sqrt(Math.max(covariance[i][i], 0));
      return clamp(value, low, kind === "sd" ? widestSpread(centre[i], error) : high);
    },
  );
  while (!toStructure(layout, values)) {
    values = values.map((value, i) =>
      layout.parameters[i].kind === "correlation" ? 0.99 * value : value,
    );
  }
  const drawn = coefficients.map((row, i) => ({ ...row, estimate: values[i] }));
  if (!design.products || !effectErrors) return { design, coefficients: drawn };
  const moves = values.map((value, i) =>
    covariance[i][i] > 0 ? (value - centre[i]) / Math.sqrt(covariance[i][i]) : 0,
  );
  const effects = drawEffects(design.products.effects, effectErrors, moves, random);
  const lambda = values[lambdaAt] ?? 1;
  for (const shift of effectErrors.shifts) {
    const size = random.normal();
    shift.coefficients.forEach((move, i) => (drawn[i].estimate += size * move));
    shift.effects.forEach((move, j) => (effects[2 * j] += (size * move) / lambda));
  }
  return { design: { ...design, products: { ...design.products, effects } }, coefficients: drawn };
}
