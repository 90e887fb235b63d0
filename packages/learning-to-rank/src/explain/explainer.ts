// TreeSHAP's values, as an integral. Along the path to a leaf, let z be the share of the training
// data that passes a feature's splits, and o be 1 if the row passes them and 0 if not. The leaf gives
// feature i its value times ∫ (oᵢ − zᵢ) Π_{j≠i} (zⱼ + t (oⱼ − zⱼ)) dt over [0, 1]. The integrand is a
// polynomial, so Gauss–Legendre nodes are exact. Rows that took the same turns at every split on the
// path share a pattern, and the integral is taken once for each pattern that occurs. A pattern also
// tells the turns at every split above it, so a leaf's credits are handed down to its sibling's
// patterns, and reach the rows only at a branch with two leaves.
// Symbols: docs/notation.md#rankings.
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
  /** By pattern: 2 · the one above that it came from, + 1 if its rows go left at the last split. */
  origins: Int32Array;
  /** By pattern and feature on the path: o, and the credit that its rows are still owed. */
  passes: Uint8Array;
  owed: Float64Array;
}

/** Credits are added to this many columns in one pass over the rows. */
const COLUMNS_AT_ONCE = 3;

function addToRows(
  { ofRow, owed }: Patterns,
  size: number,
  width: number,
  place: number,
  [a, b, c]: Float64Array[],
): void {
  for (let i = 0; i < size; i++) {
    const at = (Math.imul(ofRow[i], width) + place) | 0;
    a[i] += owed[at];
    b[i] += owed[(at + 1) | 0];
    c[i] += owed[(at + 2) | 0];
  }
}

/** Divides each pattern by the way that its rows go, and returns how many there are now. */
function divide(
  branch: Branch,
  column: FeatureColumn,
  before: Int32Array,
  { ofRow, origins }: Patterns,
  children: Int32Array,
): number {
  const { missingLeft, categories } = branch;
  const threshold = +branch.threshold;
  let count = 0;
  for (let i = 0; i < column.length; i++) {
    const isLeft = categories
      ? +goesLeft(branch, column[i])
      : passesThreshold(column[i], threshold, missingLeft);
    const origin = (before[i] << 1) | isLeft;
    let pattern = children[origin];
    if (pattern < 0) origins[(pattern = children[origin] = count++)] = origin;
    ofRow[i] = pattern;
  }
  return count;
}

/** Explains tiles of rows by trees whose paths are at most `depth` long. */
export class Explainer {
  private columns: FeatureColumn[] = [];
  private contributions: Float64Array[] = [];
  /** Room for the distinct features on a path. */
  private readonly width: number;
  /** By number of nodes. Half as many as there are features on the path are exact. */
  private readonly rules: { nodes: Float64Array; weights: Float64Array }[] = [];
  private readonly levels: Patterns[];
  /** The distinct features on the path, and their z. */
  private readonly path: number[] = [];
  private readonly shares: Float64Array;
  /** At a leaf and a node, by feature on the path and o: zⱼ + t (oⱼ − zⱼ), and the product's weight. */
  private readonly factors: Float64Array;
  private readonly credits: Float64Array;
  private readonly children: Int32Array;
  /** Stands in for the columns that a pass over the rows lacks. */
  private readonly unused: Float64Array;

  constructor(depth: number, tile: number, featureCount: number) {
    const width = (this.width = Math.min(depth, featureCount));
    this.levels = Array.from({ length: depth + 1 }, (_, level) => {
      const most = Math.min(tile, 2 ** level);
      return {
        count: 1,
        ofRow: new Int32Array(tile),
        origins: new Int32Array(most),
        passes: new Uint8Array(most * width),
        owed: new Float64Array(most * width + COLUMNS_AT_ONCE),
      };
    });
    this.shares = new Float64Array(width);
    this.factors = new Float64Array(4 * width);
    this.credits = this.factors.slice();
    this.children = new Int32Array(2 * tile);
    this.unused = new Float64Array(tile);
  }

  /** Adds a tree's part to the contributions. Both lists are by feature, and hold one tile. */
  explain(tree: Branch, columns: FeatureColumn[], contributions: Float64Array[]): void {
    this.columns = columns;
    this.contributions = contributions;
    this.visit(tree, 0, false);
  }

  /** @param inherits whether this branch is to pay what the patterns above it are owed */
  private visit(branch: Branch, depth: number, inherits: boolean): void {
    const { path, shares } = this;
    const above = this.levels[depth];
    const below = this.levels[depth + 1];
    const column = this.columns[branch.feature];
    this.children.fill(-1, 0, 2 * above.count);
    below.count = divide(branch, column, above.ofRow, below, this.children);
    below.owed.fill(0, 0, below.count * this.width);
    if (inherits) this.handDown(above, below);
    const isNew = !path.includes(branch.feature);
    const place = isNew ? path.push(branch.feature) - 1 : path.indexOf(branch.feature);
    const share = isNew ? 1 : shares[place];
    // A leaf comes first, so that its sibling can take over what it owes.
    const firstSide = +isLeaf(branch.left);
    let isOwing = inherits;
    for (let turn = 0; turn < 2; turn++) {
      const side = firstSide ^ turn;
      const child = side ? branch.left : branch.right;
      shares[place] = share * shareOf(child, branch);
      this.follow(above, below, place, isNew, side);
      if (isLeaf(child)) this.credit(child.value, below);
      else this.visit(child, depth + 1, isOwing);
      isOwing = isLeaf(child);
    }
    if (isOwing) this.pay(below, column.length);
    shares[place] = share;
    if (isNew) path.pop();
  }

  private handDown(above: Patterns, { count, origins, owed }: Patterns): void {
    const { width } = this;
    const { length } = this.path;
    for (let pattern = 0; pattern < count; pattern++) {
      const from = (origins[pattern] >> 1) * width;
      for (let j = 0; j < length; j++) owed[pattern * width + j] = above.owed[from + j];
    }
  }

  /** Finds what each pattern passes on the way to one child. */
  private follow(
    above: Patterns,
    { count, origins, passes }: Patterns,
    place: number,
    isNew: boolean,
    isLeft: number,
  ): void {
    const { width } = this;
    const { length } = this.path;
    for (let pattern = 0; pattern < count; pattern++) {
      const at = pattern * width;
      const from = (origins[pattern] >> 1) * width;
      for (let j = 0; j < length; j++) passes[at + j] = above.passes[from + j];
      passes[at + place] = (passes[at + place] | +isNew) & (origins[pattern] ^ isLeft ^ 1) & 1;
    }
  }

  /** Takes the nodes two at a time, so that both products stay in registers. */
  private credit(value: number, patterns: Patterns): void {
    const { factors, credits, shares, path } = this;
    const size = 2 * Math.ceil(path.length / 4);
    const { nodes, weights } = (this.rules[size] ??= gaussLegendre(size));
    for (let k = 0; k < size; k++) {
      for (let j = 0, at = k & 1; j < path.length; j++, at += 4) {
        factors[at] = shares[j] * (1 - nodes[k]);
        factors[at + 2] = factors[at] + nodes[k];
        // With o = 0, z cancels. So a branch that no training row took needs no care.
        credits[at] = (-value * weights[k]) / (1 - nodes[k]);
        credits[at + 2] = (value * weights[k] * (1 - shares[j])) / factors[at + 2];
      }
      if (k & 1) this.integrate(patterns);
    }
  }

  private integrate({ count, passes, owed }: Patterns): void {
    const { factors, credits, width } = this;
    const { length } = this.path;
    for (let pattern = 0, start = 0; pattern < count; pattern++, start += width) {
      let first = 1;
      let second = 1;
      for (let j = 0; j < length; j++) {
        const at = (j << 2) | (passes[(start + j) | 0] << 1);
        first *= factors[at];
        second *= factors[at | 1];
      }
      for (let j = 0; j < length; j++) {
        const at = (j << 2) | (passes[(start + j) | 0] << 1);
        owed[(start + j) | 0] += first * credits[at] + second * credits[at | 1];
      }
    }
  }

  private pay(patterns: Patterns, size: number): void {
    const { path, contributions, unused } = this;
    for (let place = 0; place < path.length; place += COLUMNS_AT_ONCE) {
      const columns = Array<Float64Array>(COLUMNS_AT_ONCE).fill(unused);
      for (let j = place; j < Math.min(place + COLUMNS_AT_ONCE, path.length); j++)
        columns[j - place] = contributions[path[j]];
      addToRows(patterns, size, this.width, place, columns);
    }
  }
}
