import { addScaled, submatrix } from "@twosided/core-math/internal";
import { tasteRule } from "../likelihood/draws";
import { bootstrap } from "./bootstrap";
import {
  congruence,
  hessianCovariance,
  curvatureCovariance,
  rowsOf,
  sandwichCovariance,
  type Peak,
} from "./covariance";
import { firstStageMeat, projectedPeak } from "./quality-errors";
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
  /** How the best effects move with the coordinates: see `Projection`. */
  response?: Float64Array;
}

export async function measureUncertainty(
  estimation: Estimation,
  optimum: Optimum,
): Promise<Uncertainty> {
  const { state, settings, layout, meanWeight } = estimation;
  const { coordinates, point, pass, atBound } = optimum;
  const { lower, upper, freedom } = coordinates;
  const plain: Peak = {
    ...optimum,
    lower,
    upper,
    meanWeight,
    clusterCount: state.clusters.length - 1,
    evaluate: (at, products) =>
      estimation.evaluate(coordinates, at, { ...pass, depth: Math.min(pass.depth, 12), products }),
  };
  const { peak, residuals, response, isByProduct } = await projectedPeak(
    estimation,
    optimum,
    plain,
  );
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
    !estimation.products &&
    (asked === "auto"
      ? work < HESSIAN_BUDGET && !pass.simulator
      : asked === "hessian" || asked === "sandwich");
  const isWeighted = state.actions.weight.some((weight) => weight !== 1);
  const isRobust =
    asked === "sandwich" ||
    (asked === "auto" && (isWeighted || isByProduct || settings.cluster !== undefined));
  if (takesHessian) found = await hessianCovariance(peak, found);
  const bread = found;
  if (isRobust) found = await sandwichCovariance(peak, found);
  let method: string = asked === "auto" ? (takesHessian ? "hessian" : "outer-product") : asked;
  if (isRobust)
    method = isByProduct ? "clustered by product" : settings.cluster ? "clustered" : "sandwich";

  const slopes = coordinates.derivatives(point, (values) => values) as Float64Array[];
  const byParameter = layout.parameters.map((_, parameter) =>
    found.kept.map((i) => slopes[i][parameter]),
  );
  const isMaximum = !found.matrix.includes(NaN);
  const { covariance, unconverged } =
    asked === "bootstrap"
      ? await bootstrap(estimation, optimum)
      : {
          covariance: congruence(
            byParameter,
            asked === "none" ? found.matrix.fill(NaN) : found.matrix,
          ),
          unconverged: 0,
        };
  // Given the price residuals, the two stages' errors are unrelated, so their variances add.
  const meat = residuals && firstStageMeat(estimation, optimum, residuals);
  if (meat) {
    const added = congruence(rowsOf(bread.matrix), submatrix(meat, point.length, bread.kept));
    addScaled(covariance, congruence(byParameter, added), 1);
  }
  return { method, covariance, unidentified, isMaximum, unconverged, response };
}
