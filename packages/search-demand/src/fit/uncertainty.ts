import { crossProducts, mean, Random } from "@twosided/core-math";
import { tasteRule } from "../likelihood/draws";
import { turnSpreadsPositive } from "./correlations";
import {
  congruence,
  hessianCovariance,
  curvatureCovariance,
  sandwichCovariance,
  type Peak,
} from "./covariance";
import type { Estimation, Optimum } from "./estimation";

/** The Hessian is the default while it takes fewer evaluations of a row than this. */
const HESSIAN_BUDGET = 1.5e7;
/** A click takes about as long as so many rows. */
const ROWS_PER_CLICK = 25;

export interface Uncertainty {
  method: string;
  /** Among all parameters, flat. */
  covariance: Float64Array;
  unidentified: number[];
  /** Whether the Hessian, if it was taken, is that of a maximum. */
  isMaximum: boolean;
  /** Bootstrap replicates that did not converge. They are kept, so that the errors are not too narrow. */
  unconverged: number;
}

/** Refits on clusters drawn with replacement. Beliefs and fee rates stay as they were learned. */
async function bootstrap(
  estimation: Estimation,
  optimum: Optimum,
): Promise<Pick<Uncertainty, "covariance" | "unconverged">> {
  const { state, settings, layout } = estimation;
  const { clusters, multiplicity } = state;
  const estimates = layout.parameters.map(() => new Float64Array(settings.replicates));
  let unconverged = 0;
  for (let replicate = 0; replicate < settings.replicates; replicate++) {
    const random = Random.fromSeed(settings.seed, "bootstrap", replicate);
    multiplicity.fill(0);
    for (let drawn = 1; drawn < clusters.length; drawn++) {
      const cluster = random.integer(clusters.length - 1);
      for (let unit = clusters[cluster]; unit < clusters[cluster + 1]; unit++) multiplicity[unit]++;
    }
    const pass = { ...optimum.pass, depth: Math.min(optimum.pass.depth, 10) };
    const { values, converged } = await estimation.climb(
      optimum.values,
      optimum.coordinates.freedom,
      pass,
      { gain: 5e-3 },
    );
    turnSpreadsPositive(layout, values);
    values.forEach((value, i) => (estimates[i][replicate] = value));
    if (!converged) unconverged++;
  }
  multiplicity.fill(1);
  const centres = estimates.map(mean);
  const products = crossProducts(estimates.map((column, i) => column.map((x) => x - centres[i])));
  return { covariance: products.map((x) => x / (settings.replicates - 1)), unconverged };
}

export async function measureUncertainty(
  estimation: Estimation,
  optimum: Optimum,
): Promise<Uncertainty> {
  const { state, settings, layout, meanWeight } = estimation;
  const { coordinates, point, pass, atBound } = optimum;
  const { lower, upper, freedom } = coordinates;
  const peak: Peak = {
    ...optimum,
    ...{ lower, upper, meanWeight, clusterCount: state.clusters.length - 1 },
    evaluate: (at, products) =>
      estimation.evaluate(coordinates, at, { ...pass, depth: Math.min(pass.depth, 12), products }),
  };
  // With λ first, only one axis of the Hessian moves it, and its tables are built just twice more.
  const isLambda = (i: number): number => +(layout.parameters[freedom.free[i]].kind === "lambda");
  let found = curvatureCovariance(
    peak,
    [...point.keys()].sort((a, b) => isLambda(b) - isLambda(a)),
  );
  const unidentified = freedom.free.filter((_, i) => !atBound[i] && !found.kept.includes(i));

  const asked = settings.standardErrors;
  const draws = tasteRule(pass.integration, layout.random.length).count;
  const rows = state.listing.price.length + ROWS_PER_CLICK * state.actions.clicks.length;
  const work = 2 * point.length * draws * rows;
  const takesHessian =
    asked === "auto"
      ? work < HESSIAN_BUDGET && !pass.simulator
      : asked === "hessian" || asked === "sandwich";
  const isWeighted = state.actions.weight.some((weight) => weight !== 1);
  const isRobust =
    asked === "sandwich" || (asked === "auto" && (isWeighted || settings.cluster !== undefined));
  if (takesHessian) found = await hessianCovariance(peak, found);
  if (isRobust) found = await sandwichCovariance(peak, found);
  let method: string = asked === "auto" ? (takesHessian ? "hessian" : "outer-product") : asked;
  if (isRobust) method = settings.cluster ? "clustered" : "sandwich";

  const slopes = coordinates.derivatives(point, (values) => values) as Float64Array[];
  const byParameter = layout.parameters.map((_, parameter) =>
    found.kept.map((i) => slopes[i][parameter]),
  );
  const isMaximum = !found.matrix.includes(NaN);
  return {
    ...{ method, unidentified, isMaximum, unconverged: 0 },
    covariance: congruence(byParameter, asked === "none" ? found.matrix.fill(NaN) : found.matrix),
    ...(asked === "bootstrap" && (await bootstrap(estimation, optimum))),
  };
}
