// The first stage of a control function (Petrin and Train, 2010): price on instruments and features.
// Least squares of p = intercept + γ · (features, instruments) + e, with an intercept for each product
// where it can. The residual e enters utility. F = γᵀV⁻¹γ / count over the instruments, for a
// clustered covariance V.
// Symbols: docs/notation.md#sequential-search.
import { leastSquares, mean, TwosidedError } from "@twosided/core-math";
import {
  addLowerOuter,
  bilinear,
  crossProducts,
  dot,
  findCollinear,
  invertPositive,
  mirrorLower,
  submatrix,
} from "@twosided/core-math/internal";
import { z } from "zod";
import { congruence, rowsOf } from "../fit/covariance";
import { productMeans, withinProducts, withinShare, type Catalogue } from "./products";
import { addColumns, encoderSchema, termNames, type Encoder } from "./terms";

/** Below this F, estimates lean towards those without instruments, and their intervals mislead. */
export const WEAK_F = 10;
/** With fewer products than this, errors cannot be clustered by them. */
export const FEWEST_CLUSTERS = 20;

export const firstStageSchema = z.object({
  instruments: z.array(encoderSchema),
  /** On the visible columns, the hidden ones, then the instruments. */
  slopes: z.array(z.number()),
  /** Null if each product has its own. */
  intercept: z.number().nullable(),
  /** Otherwise those, in the order of the model's products. */
  intercepts: z.array(z.number()),
});

export type FirstStage = z.output<typeof firstStageSchema>;

/** A first stage, with what the standard errors and the diagnostics need of it. */
export interface FittedFirstStage extends FirstStage {
  /** By place, centred. The instruments come last. */
  regressors: Float64Array[];
  /** Of their slopes, flat. */
  covariance: Float64Array;
  fStatistic: number;
}

/** Rows that repeat one price are one observation, and so are a product's rows if there are many products. */
function clustersOf(price: Float64Array, catalogue?: Catalogue): [Int32Array, number] {
  if (catalogue && catalogue.ids.length >= FEWEST_CLUSTERS) {
    return [catalogue.product, catalogue.ids.length];
  }
  const numbers = new Map<number, number>();
  for (const value of price) if (!numbers.has(value)) numbers.set(value, numbers.size);
  return [Int32Array.from(price, (value) => numbers.get(value) as number), numbers.size];
}

/** G / (G − k − 1) · (XᵀX)⁻¹ Σ (Xᵀe)(Xᵀe)ᵀ (XᵀX)⁻¹, summed over G clusters, for k regressors. */
function clusteredCovariance(
  regressors: Float64Array[],
  residuals: Float64Array,
  bread: Float64Array,
  [clusterOf, count]: [Int32Array, number],
): Float64Array {
  const size = regressors.length;
  const scores = new Float64Array(count * size);
  regressors.forEach((column, k) => {
    for (let at = 0; at < column.length; at++)
      scores[clusterOf[at] * size + k] += column[at] * residuals[at];
  });
  const meat = new Float64Array(size * size);
  const correction = count / Math.max(count - size - 1, 1);
  for (let cluster = 0; cluster < count; cluster++)
    addLowerOuter(meat, scores, correction, size, cluster * size);
  return congruence(rowsOf(bread), mirrorLower(meat));
}

/** Null if the features explain an instrument. With `within`, each product has its own intercept. */
function regress(
  price: Float64Array,
  columns: Float64Array[],
  instruments: Encoder[],
  clusters: [Int32Array, number],
  within?: Catalogue,
): FittedFirstStage | null {
  const centre = (column: Float64Array): Float64Array => {
    if (column.every((x) => x === column[0])) return column.map(() => 0);
    if (within)
      return withinShare(column, within) > 0 ? withinProducts(column, within) : column.map(() => 0);
    const average = mean(column);
    return column.map((x) => x - average);
  };
  const count = termNames(instruments).length;
  const centred = columns.map(centre);
  const kept = findCollinear(crossProducts(centred), columns.length).independent;
  if (kept.filter((k) => k >= columns.length - count).length < count) return null;
  const regressors = kept.map((k) => centred[k]);
  const fit = leastSquares(centre(price), regressors, kept.map(String));
  const covariance = clusteredCovariance(
    regressors,
    fit.residuals,
    fit.inverseCrossProducts,
    clusters,
  );
  const own = [...kept.keys()].slice(-count);
  const precision = invertPositive(submatrix(covariance, kept.length, own), count);
  const estimates = fit.coefficients.slice(-count);
  const slopes = columns.map((_, k) => fit.coefficients[kept.indexOf(k)] ?? 0);
  const levels = addColumns(
    price.slice(),
    columns,
    slopes.map((slope) => -slope),
  );
  const wald = precision ? bilinear(precision, estimates, estimates) : 0;
  const isExact = dot(fit.residuals, fit.residuals) < 1e-12 * dot(centre(price), centre(price));
  if (isExact) {
    throw new TwosidedError(
      "not-identified",
      'The instruments and features explain price exactly, so demand cannot be moving it. Leave out "instruments".',
    );
  }
  return {
    instruments,
    slopes,
    intercept: within ? null : mean(levels),
    intercepts: within ? [...productMeans(levels, within)] : [],
    regressors,
    covariance,
    fStatistic: wald / count,
  };
}

/**
 * Uses the instruments' changes within products, unless those are weak and all their variation is not.
 * @param columns the features, then the instruments
 */
export function fitFirstStage(
  price: Float64Array,
  columns: Float64Array[],
  instruments: Encoder[],
  catalogue?: Catalogue,
): FittedFirstStage {
  const clusters = clustersOf(price, catalogue);
  const within = catalogue && regress(price, columns, instruments, clusters, catalogue);
  if (within && within.fStatistic >= WEAK_F) return within;
  const pooled =
    termNames(instruments).length > 0 && regress(price, columns, instruments, clusters);
  if (pooled) return within && pooled.fStatistic < WEAK_F ? within : pooled;
  const names = instruments.map(({ column }) => `"${column}"`).join(", ");
  throw new TwosidedError(
    "not-identified",
    `One of the instruments (${names}) is constant, or is collinear with the features and the other instruments. An instrument must move price and be left out of demand.`,
  );
}

/**
 * The part of each price that instruments and features leave unexplained.
 * @param known by product: its position among the model's products, or −1
 */
export function priceResiduals(
  { slopes, intercept, intercepts }: FirstStage,
  price: Float64Array,
  columns: Float64Array[],
  products?: { catalogue: Catalogue; known: number[] },
): Float64Array {
  const levels = addColumns(
    price.slice(),
    columns,
    slopes.map((slope) => -slope),
  );
  if (intercept !== null || !products) return levels.map((level) => level - (intercept ?? 0));
  const { catalogue, known } = products;
  const own = productMeans(levels, catalogue).map((level, j) => intercepts[known[j]] ?? level);
  return levels.map((level, at) => level - own[catalogue.product[at]]);
}
