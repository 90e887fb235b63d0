import type { FeatureColumn } from "../data/columns";
import { linearValue } from "../model/linear-trees";
import { splitRows, TILE } from "../model/tile";
import { isLeaf, stepsIn, type Leaf, type Tree } from "../model/tree";

/** Points across a feature's supported range. A jump is kept at the nearest one. */
export const GRID = 65;

/** How each row's score jumps as one feature crosses thresholds, while own price moves. */
export interface FeatureJumps {
  /** Its place among the model's features. */
  feature: number;
  support: [number, number];
  /** By row: how far the feature moves when log price moves by 1. Above 0, or NaN to hold it still. */
  rates: Float64Array;
  /** By row and then by grid point. The two end points also hold all that lies beyond them. */
  jumps: Float32Array;
}

export function gridPoint({ support }: FeatureJumps, value: number): number {
  const point = Math.round(((value - support[0]) / (support[1] - support[0])) * (GRID - 1));
  return point > 0 ? Math.min(point, GRID - 1) : 0;
}

/** Adds the steps that stand for a line of this slope, from one value of the feature to another. */
function addRamp(
  moving: FeatureJumps,
  place: number,
  slope: number,
  from: number,
  to: number,
): void {
  const [low, high] = moving.support;
  const cell = (high - low) / (GRID - 1);
  for (let point = gridPoint(moving, from); point <= gridPoint(moving, to); point++) {
    const middle = low + point * cell;
    const covered = Math.min(to, middle + cell / 2) - Math.max(from, middle - cell / 2);
    if (covered > 0) moving.jumps[place * GRID + point] += slope * covered;
  }
}

/**
 * Adds `weight` times the trees' jumps, in one traversal of each tree. At a split on a moving
 * feature rows go both ways. A leaf then holds a row over one interval of its log price: the score
 * rises by the leaf's value at the start of that interval, and falls by it at the end.
 * @param places where in `jumps` each row of `columns` belongs
 */
export function addJumps(
  trees: Tree[],
  weight: number,
  columns: FeatureColumn[],
  places: Int32Array,
  moving: FeatureJumps[],
): void {
  const tile = new Float64Array(columns.length * TILE);
  const rows = new Int32Array(TILE);
  const movingOf = columns.map((_, feature) =>
    moving.findIndex((jumps) => jumps.feature === feature),
  );
  const bases = Int32Array.from(moving, ({ feature }) => feature * TILE);
  const lows = new Float64Array(moving.length).fill(-Infinity);
  const highs = new Float64Array(moving.length).fill(Infinity);
  const admitsMissing = new Uint8Array(moving.length).fill(1);
  const lowPoints = new Int32Array(moving.length);
  const highPoints = new Int32Array(moving.length);
  let first = 0;

  const enterLeaf = ({ value, linear }: Leaf, from: number, to: number): void => {
    moving.forEach((jumps, k) => {
      lowPoints[k] = gridPoint(jumps, lows[k]);
      highPoints[k] = gridPoint(jumps, highs[k]);
    });
    for (let at = from; at < to; at++) {
      const place = places[first + rows[at]];
      let start = -Infinity;
      let end = Infinity;
      let opener = -1;
      let closer = -1;
      for (let k = 0; k < bases.length; k++) {
        const now = tile[bases[k] + rows[at]];
        const stretch = 1 / moving[k].rates[place];
        if (
          now !== now
            ? !admitsMissing[k]
            : stretch !== stretch && !(now > lows[k] && now <= highs[k])
        )
          start = Infinity;
        if ((lows[k] - now) * stretch > start) start = (lows[(opener = k)] - now) * stretch;
        if ((highs[k] - now) * stretch < end) end = (highs[(closer = k)] - now) * stretch;
      }
      if (start >= end) continue;
      let level = linear ? linearValue(linear, columns, first + rows[at]) : NaN;
      let slope = 0;
      if (!linear || level !== level) level = value;
      else {
        for (let term = 0; term < linear.features.length; term++) {
          const k = movingOf[linear.features[term]];
          const rate = moving[k]?.rates[place];
          if (!(rate > 0)) continue;
          const now = tile[bases[k] + rows[at]];
          const own = linear.weights[term];
          slope += own * rate;
          addRamp(moving[k], place, weight * own, now + start * rate, now + end * rate);
        }
      }
      const cell = place * GRID;
      if (opener >= 0)
        moving[opener].jumps[cell + lowPoints[opener]] += weight * (level + slope * start);
      if (closer >= 0)
        moving[closer].jumps[cell + highPoints[closer]] -= weight * (level + slope * end);
    }
  };

  const descend = (tree: Tree, from: number, to: number, isBounded: boolean): void => {
    if (from === to) return;
    if (isLeaf(tree)) {
      if (isBounded || tree.linear) enterLeaf(tree, from, to);
      return;
    }
    const k = movingOf[tree.feature];
    if (k < 0) {
      const middle = splitRows(tree, tile, tree.feature * TILE, rows, from, to);
      descend(tree.left, from, middle, isBounded);
      descend(tree.right, middle, to, isBounded);
      return;
    }
    const low = lows[k];
    const high = highs[k];
    const admits = admitsMissing[k];
    highs[k] = Math.min(high, tree.threshold);
    admitsMissing[k] = admits & +tree.missingLeft;
    descend(tree.left, from, to, true);
    highs[k] = high;
    lows[k] = Math.max(low, tree.threshold);
    admitsMissing[k] = admits & +!tree.missingLeft;
    descend(tree.right, from, to, true);
    lows[k] = low;
    admitsMissing[k] = admits;
  };

  const movingFeatures = moving.map(({ feature }) => feature);
  const responsive = trees.filter((tree) => stepsIn(tree, movingFeatures));
  for (; first < places.length; first += TILE) {
    const size = Math.min(TILE, places.length - first);
    columns.forEach((column, feature) =>
      tile.set(column.subarray(first, first + size), feature * TILE),
    );
    for (let row = 0; row < size; row++) rows[row] = row;
    for (const tree of responsive) descend(tree, 0, size, false);
  }
}
