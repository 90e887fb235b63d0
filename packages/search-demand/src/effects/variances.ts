// Symbols: docs/notation.md#sequential-search.
import { clamp } from "@twosided/core-math/internal";
import { addOuter, clipBlocks, posteriorBlocks } from "./blocks";
import type { EffectRows } from "./rows";

/** Stands for zero, so that the prior's precision is finite. */
export const LEAST_VARIANCE = 1e-8;
const LARGEST_VARIANCE = 100;
/** Added to the information about a variance, which keeps it near zero where products hardly recur. */
const PRIOR_INFORMATION = 0.5;
const REWEIGHTINGS = 6;

/** What each product's rows say of its effects b, to second order: a score z − Hb. */
export interface Evidence {
  /** A block for each product: H. */
  information: Float64Array;
  /** For z and for each column of H: the outer products of two different rows' shares, summed. */
  pairs: Float64Array[];
}

/**
 * @param byRow a block for each row: its information
 * @param effects two for each product, at which the scores were read
 */
export function gatherEvidence(
  { productCount, product, unitStart, weight, scores: [seen, revealed] }: EffectRows,
  byRow: Float64Array,
  effects: Float64Array,
): Evidence {
  const blocks = (): Float64Array => new Float64Array(3 * productCount);
  const information = blocks();
  const pairs = [blocks(), blocks(), blocks()];
  const totals = new Float64Array(2 * productCount);
  for (let unit = 0; unit < weight.length; unit++) {
    for (let row = unitStart[unit]; row < unitStart[unit + 1]; row++) {
      const j = product[row];
      const a = weight[unit] * byRow[3 * row];
      const b = weight[unit] * byRow[3 * row + 1];
      const d = weight[unit] * byRow[3 * row + 2];
      const first = weight[unit] * seen[row] + a * effects[2 * j] + b * effects[2 * j + 1];
      const second = weight[unit] * revealed[row] + b * effects[2 * j] + d * effects[2 * j + 1];
      information[3 * j] += a;
      information[3 * j + 1] += b;
      information[3 * j + 2] += d;
      totals[2 * j] += first;
      totals[2 * j + 1] += second;
      addOuter(pairs[0], j, -1, first, second);
      addOuter(pairs[1], j, -1, a, b);
      addOuter(pairs[2], j, -1, b, d);
    }
  }
  for (let j = 0; j < productCount; j++) {
    addOuter(pairs[0], j, 1, totals[2 * j], totals[2 * j + 1]);
    addOuter(pairs[1], j, 1, information[3 * j], information[3 * j + 1]);
    addOuter(pairs[2], j, 1, information[3 * j + 1], information[3 * j + 2]);
  }
  return { information: clipBlocks(information), pairs };
}

/** The diagonal of Σ W · block · Wᵀ over products, where W = T⁻¹ · posterior. */
function weightedTotals(
  blocks: Float64Array,
  posterior: Float64Array,
  variances: number[],
): number[] {
  return variances.map((variance, part) => {
    let total = 0;
    for (let at = 0; at < blocks.length; at += 3) {
      const x = posterior[at + part];
      const y = posterior[at + part + 1];
      total += x * x * blocks[at] + 2 * x * y * blocks[at + 1] + y * y * blocks[at + 2];
    }
    return total / variance ** 2;
  });
}

/**
 * The two variances T, and their standard errors. Under Laplace's approximation z is normal with
 * covariance H + HTH, and the marginal likelihood peaks where Σ W (zzᵀ − H − HTH) Wᵀ has a zero
 * diagonal, for W = (I + HT)⁻¹. Here each row's product with itself is left out of both sides. That
 * removes H, whose small errors would pass for variance in thin products.
 */
export function estimateVariances(
  { information, pairs }: Evidence,
  start: number[],
): { variances: number[]; errors: number[] } {
  let variances = start;
  let errors = start;
  for (let round = 0; round < REWEIGHTINGS; round++) {
    const posterior = posteriorBlocks(information, variances);
    const [found, perSeen, perRevealed] = pairs.map((blocks) =>
      weightedTotals(blocks, posterior, variances),
    );
    const own = [perSeen[0], perRevealed[1]].map((x) => Math.max(x, 0) + PRIOR_INFORMATION);
    const limit = (variance: number): number => clamp(variance, LEAST_VARIANCE, LARGEST_VARIANCE);
    const seen = limit((found[0] - Math.max(perRevealed[0], 0) * variances[1]) / own[0]);
    const revealed = limit((found[1] - Math.max(perSeen[1], 0) * seen) / own[1]);
    // The weights fall as the variances rise, so whole steps can swing back and forth.
    const isLast = round + 1 === REWEIGHTINGS;
    variances = [seen, revealed].map((x, part) =>
      isLast && x === LEAST_VARIANCE ? x : 0.7 * x + 0.3 * variances[part],
    );
    errors = own.map((x) => Math.sqrt(2 / x));
  }
  return { variances, errors };
}
