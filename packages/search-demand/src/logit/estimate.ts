// The maximum of a logit's likelihood and its covariance, in standardised coordinates.
import { minimise, type Minimum, type ObjectiveValue, type Team } from "@twosided/core-math";
import { mirrorLower } from "@twosided/core-math/internal";
import { addColumns } from "../design/terms";
import { minimiseWithEffects, type Reading } from "../effects/climb";
import { clusterMeat } from "../effects/errors";
import type { ProductEffects } from "../effects/product-effects";
import {
  curvatureCovariance,
  hessianCovariance,
  MIN_CURVATURE,
  sandwichCovariance,
  type Covariance,
  type Peak,
} from "../fit/covariance";
import { climbFromInside } from "../fit/inside";
import { WITH_HESSIAN, WITH_SCORES, type LogitState } from "./kernel";
import type { LogitSettings } from "./options";

export interface LogitEstimate extends Minimum {
  logLikelihood: number;
  errors: Covariance;
}

const FIRST_SPREAD = 0.3;
const MAX_ITERATIONS = 500;
/** In log-likelihood: what a step may still promise at the end, with product effects and without. */
const ROUGH = 1e-3;
const EXACT = 1e-10;

export async function estimateLogit(
  state: LogitState,
  team: Team,
  { standardErrors, signal, onProgress }: LogitSettings,
  products?: ProductEffects,
): Promise<LogitEstimate> {
  const { sums, parameters, termCount, random, units } = state;
  const size = parameters.length;
  async function pass(point: Float64Array, step: number): Promise<Reading> {
    signal?.throwIfAborted();
    parameters.set(point);
    await team.run(step, sums.length);
    const total = addColumns(
      new Float64Array(sums[0].length),
      sums,
      sums.map(() => 1),
    );
    const curvature = mirrorLower(total.slice(1 + size));
    for (let i = 0; i < size; i++) curvature[i * size + i] += MIN_CURVATURE;
    const gradient = total.slice(1, 1 + size).map((x) => -x);
    return { value: -total[0], gradient, curvature, unitScores: () => state.unitScores.slice() };
  }

  const isConditional = random.length === 0;
  const withScores = (point: Float64Array): Promise<Reading> => pass(point, WITH_SCORES);
  const plain = (point: Float64Array): Promise<ObjectiveValue> =>
    pass(point, isConditional ? WITH_HESSIAN : WITH_SCORES);
  const lower = Array.from(parameters, (_, i) => (i < termCount ? -Infinity : 0));
  const options = {
    lower,
    upper: lower.map(() => Infinity),
    maxStep: lower.map(() => 1.5),
    tolerance: products ? ROUGH : EXACT,
    noise: 1e-9,
    maxIterations: MAX_ITERATIONS,
    onIteration: (done: number) => onProgress?.({ stage: "logit", done }),
  };
  const start = Float64Array.from(lower, (bound) => (bound === 0 ? FIRST_SPREAD : 0));
  let found = await climbFromInside(
    (from) => minimise(plain, from, options),
    plain,
    start,
    options,
  );
  if (products) {
    const climb = (from: Float64Array): Promise<Minimum> =>
      minimiseWithEffects(products, withScores, from, options);
    found = await climbFromInside(climb, withScores, found.point, options);
  }

  const peak: Peak = {
    ...options,
    ...found,
    meanWeight: 1,
    clusterCount: units.length - 1,
    evaluate: withScores,
  };
  let logLikelihood = -found.value;
  if (products) {
    const reading = await withScores(found.point);
    const projection = products.project(reading.unitScores(), undefined, ROUGH);
    const curvature = clusterMeat(projection, products.rows.weight, [...units.keys()]);
    logLikelihood = -reading.value;
    peak.curvature = projection.information;
    peak.evaluate = async () => ({ ...reading, curvature });
  } else if (isConditional && standardErrors === "outer-product") {
    peak.curvature = (await withScores(found.point)).curvature;
  }
  let errors = curvatureCovariance(peak, [...lower.keys()]);
  if (!products && !isConditional && standardErrors !== "outer-product")
    errors = await hessianCovariance(peak, errors);
  if (standardErrors === "sandwich") errors = await sandwichCovariance(peak, errors);
  return { ...found, logLikelihood, errors };
}
