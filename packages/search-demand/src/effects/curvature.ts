// Symbols: docs/notation.md#sequential-search.
import { addOuter, clipBlocks, multiplyBlocks, posteriorBlocks } from "./blocks";
import type { EffectRows } from "./rows";

const MAX_ITERATIONS = 200;
/** Well above this much information, the outer product of a product's scores is accurate. */
const THICK = 10;

/** A block for each product: the outer products of its rows' scores. */
export function scoreBlocks({
  productCount,
  product,
  unitStart,
  weight,
  scores,
}: EffectRows): Float64Array {
  const blocks = new Float64Array(3 * productCount);
  const [seen, revealed] = scores;
  for (let unit = 0; unit < weight.length; unit++) {
    for (let row = unitStart[unit]; row < unitStart[unit + 1]; row++)
      addOuter(blocks, product[row], weight[unit], seen[row], revealed[row]);
  }
  return blocks;
}

/** Brings thin products' outer products to their measured information: scale the scores, then add a block. */
export interface Correction {
  scale: Float64Array;
  padding: Float64Array;
}

/**
 * A product's block becomes O + t (H − O), for its outer product O and its measured information H,
 * where t = 1 / (1 + (max(O, H) / THICK)²) in the effect that is seen.
 */
export function correctionOf(outer: Float64Array, information: Float64Array): Correction {
  const scale = new Float64Array(outer.length / 3);
  const padding = new Float64Array(outer.length);
  for (let j = 0, at = 0; j < scale.length; j++, at += 3) {
    const thinness = 1 / (1 + (Math.max(outer[at], information[at]) / THICK) ** 2);
    for (let i = at; i < at + 3; i++)
      padding[i] = outer[i] + thinness * (information[i] - outer[i]);
    const share = padding[at] < outer[at] ? padding[at] / outer[at] : 1;
    for (let i = at; i < at + 3; i++) padding[i] -= share * outer[i];
    scale[j] = Math.sqrt(share);
  }
  return { scale, padding: clipBlocks(padding) };
}

function columnDots(a: Float64Array, b: Float64Array, width: number): Float64Array {
  const dots = new Float64Array(width);
  for (let at = 0; at < a.length; at += width) {
    for (let k = 0; k < width; k++) dots[k] += a[at + k] * b[at + k];
  }
  return dots;
}

/**
 * A = GᵀG + T⁻¹, the curvature in the effects. G has a row for each unit: its scores in the effects of
 * the products that it saw. A is never formed, so time and memory are linear in rows and products.
 * Matrices over effects are flat, with two rows for each product and `width` columns.
 */
export class Curvature {
  /** Row u of G has `value[k]` in column `effect[k]`, for k from `start[u]` to `start[u + 1] − 1`. */
  readonly start: Int32Array;
  readonly effect: Int32Array;
  readonly value: Float64Array;
  /** The inverses of A's diagonal blocks. */
  readonly inverses: Float64Array;
  /** The blocks that are added to GᵀG. */
  private readonly added: Float64Array;

  /** @param constraint one more row of G, by effect */
  constructor(
    rows: EffectRows,
    variances: number[],
    constraint?: Float64Array,
    correction?: Correction,
  ) {
    const { productCount, product, unitStart, weight, scores } = rows;
    const room = 2 * product.length + (constraint?.length ?? 0);
    const start = (this.start = new Int32Array(weight.length + (constraint ? 2 : 1)));
    const effect = (this.effect = new Int32Array(room));
    const value = (this.value = new Float64Array(room));
    const padding = correction?.padding ?? new Float64Array(3 * productCount);
    const blocks = padding.slice();
    const [seen, revealed] = scores;
    const hasRevealed = variances[1] > 1e-6 * variances[0] || variances[1] > 1e-6;
    let count = 0;
    for (let unit = 0; unit < weight.length; unit++) {
      const root = Math.sqrt(weight[unit]);
      for (let row = unitStart[unit]; row < unitStart[unit + 1]; row++) {
        const j = product[row];
        const scale = correction ? root * correction.scale[j] : root;
        const second = hasRevealed ? scale * revealed[row] : 0;
        addOuter(blocks, j, 1, scale * seen[row], second);
        effect[count] = 2 * j;
        value[count++] = scale * seen[row];
        if (second === 0) continue;
        effect[count] = 2 * j + 1;
        value[count++] = second;
      }
      start[unit + 1] = count;
    }
    constraint?.forEach((slope, i) => {
      effect[count] = i;
      value[count++] = slope;
      start[weight.length + 1] = count;
    });
    this.inverses = posteriorBlocks(blocks, variances);
    this.added = padding.slice();
    for (let at = 0; at < padding.length; at += 3) {
      this.added[at] += 1 / variances[0];
      this.added[at + 2] += 1 / variances[1];
    }
  }

  /** Writes one unit's row of G · vectors. */
  read(unit: number, vectors: Float64Array, totals: Float64Array): void {
    const { start, effect, value } = this;
    const width = totals.length;
    for (let k = 0; k < width; k++) totals[k] = 0;
    for (let entry = start[unit], end = start[unit + 1]; entry < end; entry++) {
      const x = value[entry];
      for (let k = 0, at = effect[entry] * width; k < width; k++) totals[k] += x * vectors[at + k];
    }
  }

  /** Adds one unit's share of Gᵀ · totals. */
  spread(unit: number, totals: Float64Array, vectors: Float64Array): void {
    const { start, effect, value } = this;
    const width = totals.length;
    for (let entry = start[unit], end = start[unit + 1]; entry < end; entry++) {
      const x = value[entry];
      for (let k = 0, at = effect[entry] * width; k < width; k++) vectors[at + k] += x * totals[k];
    }
  }

  /**
   * Improves `solution` of A · solution = right by conjugate gradients, all columns at once.
   * @param allowed the squared error that a column may keep, given how much of rightᵀA⁻¹right it has found
   */
  solve(
    right: Float64Array,
    solution: Float64Array,
    width: number,
    allowed: (found: number, column: number) => number,
  ): Float64Array {
    const residual = right.slice();
    const direction = right.slice();
    const work = right.slice();
    if (solution.some(Boolean)) {
      this.multiply(solution, width, work);
      for (let i = 0; i < work.length; i++) residual[i] -= work[i];
    }
    const overlap = columnDots(solution, residual, width);
    const found = columnDots(solution, right, width).map((x, k) => x + overlap[k]);
    multiplyBlocks(this.inverses, residual, width, direction);
    let errors = columnDots(residual, direction, width);
    for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
      if (errors.every((error, k) => !(error > allowed(found[k], k)))) break;
      this.multiply(direction, width, work);
      const steps = columnDots(direction, work, width).map((bend, k) => errors[k] / bend || 0);
      for (let at = 0; at < work.length; at += width) {
        for (let k = 0; k < width; k++) {
          solution[at + k] += steps[k] * direction[at + k];
          residual[at + k] -= steps[k] * work[at + k];
        }
      }
      for (let k = 0; k < width; k++) found[k] += steps[k] * errors[k];
      multiplyBlocks(this.inverses, residual, width, work);
      const before = errors;
      errors = columnDots(residual, work, width);
      const ratios = errors.map((error, k) => error / before[k] || 0);
      for (let at = 0; at < work.length; at += width) {
        for (let k = 0; k < width; k++)
          direction[at + k] = work[at + k] + ratios[k] * direction[at + k];
      }
    }
    return solution;
  }

  private multiply(vectors: Float64Array, width: number, product: Float64Array): void {
    const totals = new Float64Array(width);
    multiplyBlocks(this.added, vectors, width, product);
    for (let unit = 0; unit + 1 < this.start.length; unit++) {
      this.read(unit, vectors, totals);
      this.spread(unit, totals, product);
    }
  }
}
