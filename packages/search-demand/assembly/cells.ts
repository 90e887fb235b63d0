// Reads H(S), as src/market/tables.ts lays it out: after a header, a cubic for each sixteenth of an octave.
// H(S) = E[1 − exp(−S·exp(−ε₀ / λ))] / S is the chance of a purchase for each unit of weight.
// Symbols: docs/notation.md#search-kernels.
import { get, mulAdd } from "../../core-math/assembly/doubles";
import { cells } from "./memory";

/** The sums between which H is tabulated. Below them it is constant, and above them it is 1 / S. */
export function lowestSum(): v128 {
  return v128.load64_splat(cells);
}

export function highestSum(): v128 {
  return v128.load64_splat(cells, 8);
}

/** Where the cubic of cell 0 would be. The top 16 bits of a positive double number its cell. */
export function cellOrigin(): usize {
  return cells + 32 - 32 * i32(reinterpret<i64>(get(cells, 0)) >> 48);
}

/** How far into its cell a sum lies, from 0 to 1. */
export function placeInCell(sum: v128): v128 {
  const one = f64x2.splat(1);
  return f64x2.sub(v128.or(i64x2.shr_u(i64x2.shl(sum, 16), 12), one), one);
}

/** One over the width of a sum's cell. */
export function perWidth(sum: v128): v128 {
  return i64x2.sub(i64x2.splat(0x8020000000000000), v128.and(sum, f64x2.splat(Infinity)));
}

/** H at two sums. */
export function chancePerWeight(sums: v128): v128 {
  const sum = f64x2.pmin(f64x2.pmax(lowestSum(), sums), highestSum());
  const a = cellOrigin() + 32 * i16x8.extract_lane_u(sum, 3);
  const b = cellOrigin() + 32 * i16x8.extract_lane_u(sum, 7);
  const x = placeInCell(sum);
  let value = f64x2.splat(0);
  for (let term = 3; term >= 0; term--) value = mulAdd(value, x, f64x2(get(a, term), get(b, term)));
  const isBeyond = f64x2.gt(sums, sum);
  if (!v128.any_true(isBeyond)) return value;
  return v128.bitselect(f64x2.div(f64x2.splat(1), sums), value, isBeyond);
}
