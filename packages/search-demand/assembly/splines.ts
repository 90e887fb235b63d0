// Reads the cubic B-splines of src/shocks/spline.ts, from the copies that src/market/splines.ts makes.
import { clamp, get, getTwice, getTwo, mulAdd, putTwo } from "../../core-math/assembly/doubles";

/** The x axis's lowest point, its density and its cells, and the weights of four rows. */
const HEADER = 8;

/** Two neighbouring coefficients, summed over the rows with their weights. */
function acrossRows(spline: usize, first: usize, rowBytes: i32): v128 {
  if (rowBytes == 0) return v128.load(first);
  let sum = f64x2.mul(getTwice(spline, 3), v128.load(first));
  sum = mulAdd(getTwice(spline, 4), v128.load(first + rowBytes), sum);
  sum = mulAdd(getTwice(spline, 5), v128.load(first + 2 * rowBytes), sum);
  return mulAdd(getTwice(spline, 6), v128.load(first + 3 * rowBytes), sum);
}

/**
 * Writes the spline's values at `count` points, and perhaps one more.
 * @param offset the first coefficient of a surface's four rows, which are `rowLength` apart. Both are 0 for a curve.
 */
export function readSpline(
  spline: usize,
  offset: i32,
  rowLength: i32,
  points: usize,
  values: usize,
  count: i32,
): void {
  const origin = spline + 8 * (HEADER + offset);
  const rowBytes = 8 * rowLength;
  const lastCell = f64x2.splat(get(spline, 2) - 1);
  const third = f64x2.splat(1.0 / 3);
  const half = f64x2.splat(0.5);
  const one = f64x2.splat(1);
  const two = f64x2.splat(2);
  for (let at = 0; at < count; at += 2) {
    const x = f64x2.mul(f64x2.sub(getTwo(points, at), getTwice(spline, 0)), getTwice(spline, 1));
    const inside = clamp(x, f64x2.splat(0), getTwice(spline, 2));
    const cell = f64x2.pmin(f64x2.floor(inside), lastCell);
    const cells = i32x4.trunc_sat_f64x2_s_zero(cell);
    const a = origin + 8 * i32x4.extract_lane(cells, 0);
    const b = origin + 8 * i32x4.extract_lane(cells, 1);
    const lowA = acrossRows(spline, a, rowBytes);
    const lowB = acrossRows(spline, b, rowBytes);
    const highA = acrossRows(spline, a + 16, rowBytes);
    const highB = acrossRows(spline, b + 16, rowBytes);
    const c0 = f64x2.shuffle(lowA, lowB, 0, 2);
    const c1 = f64x2.shuffle(lowA, lowB, 1, 3);
    const c2 = f64x2.shuffle(highA, highB, 0, 2);
    const c3 = f64x2.shuffle(highA, highB, 1, 3);

    // The cell's cubic is level + linear · t + square · t² + cube · t³. Beyond the ends, its tangent serves.
    const square = f64x2.sub(f64x2.mul(half, f64x2.add(c0, c2)), c1);
    const level = mulAdd(third, square, c1);
    const linear = f64x2.mul(half, f64x2.sub(c2, c0));
    const cube = f64x2.mul(half, mulAdd(third, f64x2.sub(c3, c0), f64x2.sub(c1, c2)));
    const t = f64x2.sub(inside, cell);
    const bend = f64x2.mul(t, cube);
    const value = mulAdd(t, mulAdd(t, f64x2.add(square, bend), linear), level);
    const slope = mulAdd(t, mulAdd(two, square, f64x2.mul(f64x2.add(two, one), bend)), linear);
    putTwo(values, at, mulAdd(f64x2.sub(x, inside), slope, value));
  }
}
