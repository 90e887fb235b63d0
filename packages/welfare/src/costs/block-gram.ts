// Terms of different classes share no rows, so their cross-products are block-diagonal. Fixed effects and
// controls change that by a matrix of low rank. Such a system is solved in time linear in the classes.
import { Random } from "@twosided/core-math";
import { addScaled, dot, multiply } from "@twosided/core-math/internal";

/** A column that is zero outside its class's `rows`, and has `values` there. A class's columns share one `rows`. */
export interface ClassColumn {
  rows: Int32Array;
  values: Float64Array;
}

/** A column counts as explained when less than this share of its sum of squares is left. */
export const UNEXPLAINED_SHARE = 1e-10;
const ROUNDING = 1e-13;

/**
 * Vectors f with Σ f fᵀ = A, for a positive semidefinite A of low rank that is known by its products.
 * Each is a step of Cholesky's method, along the image of a random direction.
 * @param norms the lengths of the columns whose cross-products A holds
 */
export function factorLowRank(
  times: (vector: Float64Array) => Float64Array,
  norms: Float64Array,
): Float64Array[] {
  const random = Random.fromSeed(1);
  const scaled = (vector: Float64Array): Float64Array =>
    vector.map((value, j) => (norms[j] > 0 ? value / norms[j] : 0));
  const factors: Float64Array[] = [];
  const restTimes = (vector: Float64Array): Float64Array => {
    const image = scaled(times(scaled(vector)));
    for (const factor of factors) addScaled(image, factor, -dot(factor, vector));
    return image;
  };
  while (factors.length < norms.length) {
    const direction = restTimes(norms.map(() => random.normal()));
    const image = restTimes(direction);
    const pivot = dot(direction, image);
    if (!(pivot > ROUNDING * dot(direction, direction))) break;
    factors.push(image.map((value) => value / Math.sqrt(pivot)));
  }
  return factors.map((factor) => factor.map((value, j) => value * norms[j]));
}

/** A column's row of L, where LLᵀ is its class's block, and its row of T = L⁻¹ · factors. */
interface Pivot {
  column: number;
  earlier: Pivot[];
  lower: number[];
  diagonal: number;
  tail: Float64Array;
}

/**
 * The matrix G = XᵀX − Σ f fᵀ over `less` + Σ f fᵀ over `plus`, without the columns that earlier ones
 * explain. By Woodbury's identity, G⁻¹ = L⁻ᵀ (I + T S Tᵀ) L⁻¹, where S is only as large as the rank.
 */
export class BlockGram {
  private readonly pivots: Pivot[] = [];
  private readonly core: Float64Array;
  private readonly rank: number;

  constructor(columns: ClassColumn[], less: Float64Array[], plus: Float64Array[]) {
    const factors = [...less, ...plus];
    const rank = (this.rank = factors.length);
    this.core = new Float64Array(rank * rank);
    factors.forEach((_, i) => (this.core[i * (rank + 1)] = i < less.length ? 1 : -1));
    const blocks = new Map<Int32Array, Pivot[]>();
    columns.forEach(({ rows, values }, column) => {
      const earlier = blocks.get(rows) ?? [];
      const tail = Float64Array.from(factors, (factor) => factor[column]);
      const lower: number[] = [];
      for (const other of earlier) {
        const overlap = dot(values, columns[other.column].values) - dot(other.lower, lower);
        lower.push(overlap / other.diagonal);
        addScaled(tail, other.tail, -overlap / other.diagonal);
      }
      const squares = dot(values, values);
      const inClass = squares - dot(lower, lower);
      const pull = multiply(this.core, tail);
      const left = inClass - dot(tail, pull);
      if (!(Math.min(inClass, left) > UNEXPLAINED_SHARE * squares)) return;
      pull.forEach((value, i) =>
        addScaled(this.core.subarray(i * rank, (i + 1) * rank), pull, value / left),
      );
      const diagonal = Math.sqrt(inClass);
      const pivot = { column, earlier, lower, diagonal, tail: tail.map((t) => t / diagonal) };
      this.pivots.push(pivot);
      blocks.set(rows, [...earlier, pivot]);
    });
  }

  /** The columns that no earlier ones explain. */
  get independent(): number[] {
    return this.pivots.map(({ column }) => column);
  }

  /** G⁻¹ · right, with zeros for the columns that were left out. */
  solve(right: Float64Array): Float64Array {
    const solution = new Float64Array(right.length);
    const gathered = new Float64Array(this.rank);
    for (const { column, earlier, lower, diagonal, tail } of this.pivots) {
      let rest = right[column];
      for (let i = 0; i < lower.length; i++) rest -= lower[i] * solution[earlier[i].column];
      solution[column] = rest / diagonal;
      addScaled(gathered, tail, solution[column]);
    }
    const pull = multiply(this.core, gathered);
    for (let at = this.pivots.length - 1; at >= 0; at--) {
      const { column, earlier, lower, diagonal, tail } = this.pivots[at];
      solution[column] = (solution[column] + dot(tail, pull)) / diagonal;
      for (let i = 0; i < lower.length; i++)
        solution[earlier[i].column] -= lower[i] * solution[column];
    }
    return solution;
  }
}
