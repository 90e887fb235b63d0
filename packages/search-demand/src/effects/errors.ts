// The variance of the score, for sandwiches whose bread allows for product effects.
//   meat = Σ_clusters (Σ_units √(weight · inflation) · R)(the same)ᵀ + XᵀT⁻¹X,   as in projection.ts.
// Symbols: docs/notation.md#sequential-search.
import { addLowerOuter, addScaled, cholesky, mirrorLower } from "@twosided/core-math/internal";
import type { Projection } from "./projection";
import type { EffectRows } from "./rows";

/** Σ (a cluster's summed scores)², and the prior's part. `clusters` holds each one's first unit. */
export function clusterMeat(
  { residuals, inflation, prior }: Projection,
  weight: Float64Array,
  clusters: ArrayLike<number>,
): Float64Array {
  const size = residuals.length / weight.length;
  const meat = new Float64Array(size * size);
  const total = new Float64Array(size);
  for (let cluster = 0; cluster + 1 < clusters.length; cluster++) {
    total.fill(0);
    for (let unit = clusters[cluster]; unit < clusters[cluster + 1]; unit++)
      addScaled(
        total,
        residuals.subarray(unit * size, (unit + 1) * size),
        Math.sqrt(weight[unit] * inflation[unit]),
      );
    addLowerOuter(meat, total, 1);
  }
  return mirrorLower(meat).map((x, cell) => x + prior[cell]);
}

/** A column of utility less each product's mean of it, and how each coordinate moves its coefficient. */
export interface WithinColumn {
  values: Float64Array;
  slopes: number[];
}

/**
 * Clusters by product as well as by search (Cameron, Gelbach and Miller, 2011): it adds the products of
 * the scores of different rows of one product. Only changes within products count here, since the
 * prior already allows for what is fixed. Should the sum not be positive definite, rows' own squares
 * are added too, which errs on the wide side.
 */
export function addProductClusters(
  meat: Float64Array,
  rows: EffectRows,
  columns: WithinColumn[],
): Float64Array {
  const { productCount, product, unitStart, weight } = rows;
  const count = columns.length;
  const size = Math.sqrt(meat.length);
  const totals = new Float64Array(productCount * count);
  const own = new Float64Array(count);
  const byRow = new Float64Array(count * count);
  const byProduct = new Float64Array(count * count);
  for (let unit = 0; unit < weight.length; unit++) {
    for (let row = unitStart[unit]; row < unitStart[unit + 1]; row++) {
      const score = weight[unit] * rows.scores[0][row];
      for (let k = 0; k < count; k++)
        totals[product[row] * count + k] += own[k] = score * columns[k].values[row];
      addLowerOuter(byRow, own, 1);
    }
  }
  for (let j = 0; j < productCount; j++)
    addLowerOuter(byProduct, totals, productCount / (productCount - 1), count, j * count);
  const withAdded = (added: Float64Array): Float64Array => {
    const sum = meat.slice();
    mirrorLower(added).forEach((x, cell) => {
      const a = columns[Math.floor(cell / count)].slopes;
      const b = columns[cell % count].slopes;
      for (let i = 0; i < size; i++)
        for (let k = 0; k < size && a[i] !== 0; k++) sum[i * size + k] += x * a[i] * b[k];
    });
    return sum;
  };
  const twoWay = withAdded(byProduct.map((x, cell) => x - byRow[cell]));
  const padded = twoWay.map((x, cell) => (cell % (size + 1) === 0 ? x * (1 + 1e-9) + 1e-12 : x));
  return cholesky(padded, size) ? twoWay : withAdded(byProduct);
}

/**
 * For each coordinate, how the score moves with the coefficient of each column of utility that is seen.
 * @param residuals as in a projection
 */
export function scoreSlopes(
  { unitStart, weight, scores: [seen] }: Pick<EffectRows, "unitStart" | "weight" | "scores">,
  residuals: Float64Array,
  columns: Float64Array[],
): Float64Array[] {
  const size = residuals.length / weight.length;
  const slopes = Array.from({ length: size }, () => new Float64Array(columns.length));
  columns.forEach((column, c) => {
    for (let unit = 0; unit < weight.length; unit++) {
      let score = 0;
      for (let row = unitStart[unit]; row < unitStart[unit + 1]; row++)
        score += seen[row] * column[row];
      score *= Math.sqrt(weight[unit]);
      for (let k = 0; k < size; k++) slopes[k][c] += score * residuals[unit * size + k];
    }
  });
  return slopes;
}
