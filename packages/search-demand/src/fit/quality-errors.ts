// What product effects and instruments add to the standard errors.
// With I the information that is left once any effects follow the coefficients (effects/projection.ts),
//   covariance = I⁻¹ (meat + C V Cᵀ) I⁻¹.
// The meat is I itself, or for a sandwich that of effects/errors.ts. C V Cᵀ is the first stage's part.
// Symbols: docs/notation.md#sequential-search.
import { PRICE, toStructure } from "../design/layout";
import { FEWEST_CLUSTERS } from "../design/first-stage";
import { withinProducts, type Catalogue } from "../design/products";
import { addProductClusters, clusterMeat, scoreSlopes, type WithinColumn } from "../effects/errors";
import { columnOf } from "./coordinates";
import { congruence, type Peak } from "./covariance";
import type { Estimation, Optimum } from "./estimation";

/** The share of a coefficient's information that conjugate gradients may leave in error. */
const TOLERANCE = 1e-3;

interface ProjectedPeak {
  peak: Peak;
  /** Each unit's score, net of what product effects explain, and how the effects follow: see `Projection`. */
  residuals?: Float64Array;
  response?: Float64Array;
  isByProduct: boolean;
}

/** The columns of the utility that is seen, within products. A row's score times one is its share of a coefficient's. */
function withinColumns(
  { layout, state }: Estimation,
  { coordinates, point, values }: Optimum,
  catalogue: Catalogue,
): WithinColumn[] {
  const build = (moved: Float64Array): Float64Array | null => toStructure(layout, moved);
  const jacobian = coordinates.derivatives(point, build) as Float64Array[];
  const structure = build(values) as Float64Array;
  const { seen, utility, cost, lambda } = layout;
  const cells = [
    PRICE,
    ...(state.design.firstStage ? [seen] : []),
    ...Array.from({ length: cost - utility }, (_, k) => utility + k),
  ];
  return cells.map((cell) => ({
    values: withinProducts(columnOf(state.listing, layout, cell) as Float64Array, catalogue),
    // Rows' scores are in utility over λ.
    slopes: jacobian.map(
      (move) =>
        (move[cell] - (structure[cell] * move[lambda]) / structure[lambda]) / structure[lambda],
    ),
  }));
}

/** The peak with the effects free to follow the coefficients. It leaves the last pass's scores in the rows. */
export async function projectedPeak(
  estimation: Estimation,
  optimum: Optimum,
  plain: Peak,
): Promise<ProjectedPeak> {
  const { products, quality, rows, state, settings, meanWeight } = estimation;
  const { catalogue, firstStage } = quality;
  if (!catalogue && !firstStage) return { peak: plain, isByProduct: false };
  const reading = await estimation.evaluate(optimum.coordinates, optimum.point, {
    ...optimum.pass,
    products: "none",
  });
  const scores = reading.unitScores();
  if (!products || !catalogue) {
    const size = optimum.point.length;
    const residuals = scores.map(
      (score, at) => score * Math.sqrt(rows.weight[Math.floor(at / size)]),
    );
    return { peak: plain, residuals, isByProduct: false };
  }
  const projection = products.project(scores, reading.constraint, TOLERANCE);
  // An instrument leaves part of each shock in demand, and that part is common to a product's rows.
  const isByProduct =
    settings.cluster === undefined
      ? firstStage !== undefined && catalogue.ids.length >= FEWEST_CLUSTERS
      : settings.cluster === settings.product;
  const meatOf = (): Float64Array => {
    const meat = clusterMeat(projection, rows.weight, state.clusters);
    return isByProduct
      ? addProductClusters(meat, rows, withinColumns(estimation, optimum, catalogue))
      : meat;
  };
  const peak: Peak = {
    ...plain,
    curvature: projection.information.map((x) => x * meanWeight),
    evaluate: async () => ({ ...reading, curvature: meatOf().map((x) => x * meanWeight ** 2) }),
  };
  return { peak, residuals: projection.residuals, response: projection.response, isByProduct };
}

/**
 * C V Cᵀ, where V is the covariance of the first stage's slopes and C the slope of the score in them
 * (Murphy and Topel, 1985). An error e in those slopes moves utility by −ρ · regressors · e.
 */
export function firstStageMeat(
  { quality, rows, layout, meanWeight }: Estimation,
  { values }: Optimum,
  residuals: Float64Array,
): Float64Array | undefined {
  const { firstStage } = quality;
  if (!firstStage) return undefined;
  const structure = toStructure(layout, values) as Float64Array;
  const perLambda = (meanWeight * structure[layout.seen]) / structure[layout.lambda];
  const slopes = scoreSlopes(rows, residuals, firstStage.regressors);
  return congruence(slopes, firstStage.covariance).map((x) => x * perLambda ** 2);
}
