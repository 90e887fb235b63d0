// AssemblyScript that the kernels of several packages share. A vector holds two doubles.

export function get(array: usize, index: i32): f64 {
  return load<f64>(array + 8 * index);
}

export function put(array: usize, index: i32, value: f64): void {
  store<f64>(array + 8 * index, value);
}

export function getInteger(array: usize, index: i32): i32 {
  return load<i32>(array + 4 * index);
}

/** Entries `index` and `index + 1`. */
export function getTwo(array: usize, index: i32): v128 {
  return v128.load(array + 8 * index);
}

export function putTwo(array: usize, index: i32, values: v128): void {
  v128.store(array + 8 * index, values);
}

/** One entry, in both lanes. */
export function getTwice(array: usize, index: i32): v128 {
  return v128.load64_splat(array + 8 * index);
}

/** The doubles at two addresses. */
export function gather(first: usize, second: usize): v128 {
  return v128.load64_lane(second, v128.load64_zero(first), 1);
}

export function total(lanes: v128): f64 {
  return f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1);
}

/** a · b + c. */
export function mulAdd(a: v128, b: v128, c: v128): v128 {
  return f64x2.add(f64x2.mul(a, b), c);
}

/** NaN becomes `low`. */
export function clamp(x: v128, low: v128, high: v128): v128 {
  return f64x2.pmin(f64x2.pmax(low, x), high);
}

/** a + b · x. */
function line(x: v128, a: f64, b: f64): v128 {
  return f64x2.add(f64x2.mul(x, f64x2.splat(b)), f64x2.splat(a));
}

/** Replaces `count` values, and perhaps one more, by eˣ to 12 digits. Each x must lie within ±700. */
export function exponentiate(values: usize, count: i32): void {
  // Adding 1.5 · 2⁵² rounds to a whole number, and leaves it in the low bits.
  const rounder = f64x2.splat(6755399441055744);
  for (let at = 0; at < count; at += 2) {
    const x = getTwo(values, at);
    const whole = mulAdd(x, f64x2.splat(Math.LOG2E), rounder);
    const r = mulAdd(f64x2.sub(rounder, whole), f64x2.splat(Math.LN2), x);
    const r2 = f64x2.mul(r, r);
    const r4 = f64x2.mul(r2, r2);
    const low = mulAdd(line(r, 1.0 / 2, 1.0 / 6), r2, f64x2.add(r, f64x2.splat(1)));
    const middle = mulAdd(line(r, 1.0 / 720, 1.0 / 5040), r2, line(r, 1.0 / 24, 1.0 / 120));
    const high = mulAdd(f64x2.splat(1.0 / 3628800), r2, line(r, 1.0 / 40320, 1.0 / 362880));
    const series = mulAdd(mulAdd(high, r4, middle), r4, low);
    putTwo(values, at, i64x2.add(series, i64x2.shl(whole, 52)));
  }
}

/** log((1 + s) / (1 − s)) to 8 digits, for s within ±1/3. */
export function logRatio(s: v128): v128 {
  const s2 = f64x2.mul(s, s);
  const s4 = f64x2.mul(s2, s2);
  const low = mulAdd(line(s2, 2.0 / 5, 2.0 / 7), s4, line(s2, 2, 2.0 / 3));
  const high = mulAdd(line(s2, 2.0 / 13, 2.0 / 15), s4, line(s2, 2.0 / 9, 2.0 / 11));
  return f64x2.mul(s, mulAdd(high, f64x2.mul(s4, s4), low));
}
