// A fixed feature's coefficient takes up the quality that happens to go with it among these products.
// The prior's spread allows for part of that chance. The rest lies in the quality that the prior's mean explains.
// Symbols: docs/notation.md#sequential-search.
import { mean } from "@twosided/core-math";
import {
  cholesky,
  crossProducts,
  dot,
  findCollinear,
  invertPositive,
} from "@twosided/core-math/internal";
import type { FixedFeature } from "../design/products";
import { addColumns } from "../design/terms";

/** One standard deviation of an error that the log cannot see, since the effects undo it. */
export interface Shift {
  /** By coefficient. */
  coefficients: number[];
  /** By product: the effect that is seen, in utility. */
  effects: number[];
}

/**
 * Independent shifts whose covariance is σ²(FᵀF)⁻¹, as in a regression of quality on the features F.
 * @param means two for each product: the prior means of its effects, in utility
 * @param estimated the term of each coefficient, or null if it is held
 */
export function featureShifts(
  means: Float64Array,
  features: FixedFeature[],
  estimated: (string | null)[],
): Shift[] {
  const centre = (column: Float64Array): Float64Array => {
    const average = mean(column);
    return column.map((x) => x - average);
  };
  const free = features.filter(({ name }) => estimated.includes(name));
  const { independent } = findCollinear(
    crossProducts(free.map((feature) => centre(feature.means))),
    free.length,
  );
  const kept = independent.map((k) => free[k]);
  const size = kept.length;
  const columns = kept.map((feature) => centre(feature.means));
  const inverse = invertPositive(crossProducts(columns), size);
  const root = inverse && cholesky(inverse, size);
  const quality = means.filter((_, i) => i % 2 === 0);
  if (!root || quality.length <= size + 1) return [];
  const spread = Math.sqrt(dot(quality, quality) / (quality.length - size - 1));
  const outside = estimated.indexOf("outside");
  return kept.map((_, c) => {
    const moves = kept.map((_, k) => (k < c ? 0 : spread * root[k * size + c]));
    const gains = addColumns(
      new Float64Array(quality.length),
      kept.map((feature) => feature.means),
      moves,
    );
    // The outside option takes what is common to all products.
    const common = outside < 0 ? 0 : mean(gains);
    return {
      coefficients: estimated.map((term, i) =>
        i === outside ? common : (moves[kept.findIndex(({ name }) => name === term)] ?? 0),
      ),
      effects: Array.from(gains, (gain) => common - gain),
    };
  });
}

/** The covariance with the shifts' added (1) or taken away (−1). */
export function shiftCovariance(covariance: number[][], shifts: Shift[], sign: number): number[][] {
  return covariance.map((row, i) =>
    row.map((x, k) =>
      shifts.reduce(
        (total, { coefficients }) => total + sign * coefficients[i] * coefficients[k],
        x,
      ),
    ),
  );
}
