// TreeSHAP's values, as an integral. Along the path to a leaf, let z be the share of the training
// data that passes a feature's splits, and o be 1 if the row passes them and 0 if not. The leaf gives
// feature i its value times ∫ (oᵢ − zᵢ) Π_{j≠i} (zⱼ + t (oⱼ − zⱼ)) dt over [0, 1]. The integrand is a
// polynomial, so Gauss–Legendre nodes are exact. Rows that took the same turns at every split on the
// path share a pattern, and the integral is taken once for each pattern that occurs.
import { gaussLegendre } from "@twosided/core-math";
import type { FeatureColumn } from "../data/columns";
import { goesLeft, isLeaf, passesThreshold, type Branch, type Tree } from "../model/tree";

export function shareOf(child: Tree, { left, right }: Branch): number {
  return left.cover + right.cover > 0 ? child.cover / (left.cover + right.cover) : 0.5;
}

/** The rows' patterns on the path to one depth. */
interface Patterns {
  count: number;
  ofRow: Int32Array;
  /** By pattern: the one above that it came from, and whether its rows go left at the last split. */
  parents: Int32Array;
  areLeft: Uint8Array;
  /** By pattern and feature on the path: o. */
  passes: Uint8Array;
}

/** Explains a tile of rows by trees whose paths are at most `depth` long. */
export class Explainer {
  private first = 0;
  private size = 0;
  /** The most distinct features on a path. */
  private readonly width: number;
  private readonly nodes: Float64Array;
  private readonly weights: Float64Array;
  private readonly levels: Patterns[];
  /** The distinct features on the path, and their z. */
  private readonly path: number[] = [];
  private readonly shares: Float64Array;
  /** At a leaf, by feature on the path, o and node: zⱼ + t (oⱼ − zⱼ), and the weight of the product. */
  private readonly factors: Float64Array;
  private readonly credits: Float64Array;
  private readonly products: Float64Array;
  /** At a leaf, by feature on the path and pattern. */
  private readonly values: Float64Array;
  private readonly children: Int32Array;

  constructor(
    depth: number,
    tile: number,
    private readonly columns: FeatureColumn[],
    private readonly contributions: Float64Array[],
  ) {
    const width = (this.width = Math.max(1, Math.min(depth, columns.length)));
    ({ nodes: this.nodes, weights: this.weights } = gaussLegendre(Math.ceil(width / 2)));
    this.levels = Array.from({ length: depth + 1 }, (_, level) => {
      const most = Math.min(tile, 2 ** level);
      return {
        count: 1,
        ofRow: new Int32Array(tile),
        parents: new Int32Array(most),
        areLeft: new Uint8Array(most),
        passes: new Uint8Array(most * width),
      };
    });
    this.shares = new Float64Array(width);
    this.factors = new Float64Array(2 * width * this.nodes.length);
    this.credits = this.factors.slice();
    this.products = this.nodes.slice();
    this.values = new Float64Array(width * tile);
    this.children = new Int32Array(2 * tile);
  }

  explain(tree: Branch, first: number, size: number): void {
    this.first = first;
    this.size = size;
    this.visit(tree, 0);
  }

  private visit(branch: Branch, depth: number): void {
    const { path, shares } = this;
    const [above, below] = [this.levels[depth], this.levels[depth + 1]];
    this.divide(branch, above, below);
    const isNew = !path.includes(branch.feature);
    const place = isNew ? path.push(branch.feature) - 1 : path.indexOf(branch.feature);
    const share = isNew ? 1 : shares[place];
    for (let side = 1; side >= 0; side--) {
      const child = side ? branch.left : branch.right;
      shares[place] = share * shareOf(child, branch);
      this.follow(above, below, place, isNew, side);
      if (!isLeaf(child)) this.visit(child, depth + 1);
      else this.credit(child.value, below);
    }
    shares[place] = share;
    if (isNew) path.pop();
  }

  /** Divides each pattern by the way that its rows go. */
  private divide(branch: Branch, above: Patterns, below: Patterns): void {
    const { children, first, size } = this;
    const column = this.columns[branch.feature];
    const { threshold, missingLeft, categories } = branch;
    const [before, after] = [above.ofRow, below.ofRow];
    children.fill(-1, 0, 2 * above.count);
    let count = 0;
    for (let i = 0; i < size; i++) {
      const value = column[first + i];
      const isLeft = categories
        ? +goesLeft(branch, value)
        : passesThreshold(value, threshold, missingLeft);
      const key = 2 * before[i] + isLeft;
      if (children[key] < 0) {
        below.parents[count] = before[i];
        below.areLeft[count] = isLeft;
        children[key] = count++;
      }
      after[i] = children[key];
    }
    below.count = count;
  }

  /** Finds what each pattern passes on the way to one child. */
  private follow(
    above: Patterns,
    below: Patterns,
    place: number,
    isNew: boolean,
    isLeft: number,
  ): void {
    const { width } = this;
    const { passes, parents, areLeft } = below;
    const { length } = this.path;
    for (let pattern = 0; pattern < below.count; pattern++) {
      const at = pattern * width;
      const from = parents[pattern] * width;
      for (let j = 0; j < length; j++) passes[at + j] = above.passes[from + j];
      passes[at + place] = (passes[at + place] | +isNew) & (areLeft[pattern] ^ isLeft ^ 1);
    }
  }

  private credit(value: number, patterns: Patterns): void {
    const { nodes, weights, factors, credits, shares, path } = this;
    const size = nodes.length;
    for (let j = 0; j < path.length; j++) {
      for (let k = 0, at = 2 * j * size; k < size; k++, at++) {
        factors[at] = shares[j] * (1 - nodes[k]);
        factors[at + size] = factors[at] + nodes[k];
        // With o = 0, z cancels. So a branch that no training row took needs no care.
        credits[at] = (-value * weights[k]) / (1 - nodes[k]);
        credits[at + size] = (value * weights[k] * (1 - shares[j])) / factors[at + size];
      }
    }
    this.integrate(patterns);
    for (let j = 0; j < path.length; j++)
      this.addToRows(this.contributions[path[j]], patterns.ofRow, j * patterns.count);
  }

  private integrate({ count, passes }: Patterns): void {
    const { factors, credits, products, values, width } = this;
    const { length } = this.path;
    const size = products.length;
    for (let pattern = 0; pattern < count; pattern++) {
      for (let k = 0; k < size; k++) products[k] = 1;
      for (let j = 0; j < length; j++) {
        const at = (2 * j + passes[pattern * width + j]) * size;
        for (let k = 0; k < size; k++) products[k] *= factors[at + k];
      }
      for (let j = 0; j < length; j++) {
        const at = (2 * j + passes[pattern * width + j]) * size;
        let total = 0;
        for (let k = 0; k < size; k++) total += products[k] * credits[at + k];
        values[j * count + pattern] = total;
      }
    }
  }

  private addToRows(column: Float64Array, ofRow: Int32Array, start: number): void {
    const { values, first, size } = this;
    for (let i = 0; i < size; i++) column[(first + i) | 0] += values[(start + ofRow[i]) | 0];
  }
}
