// Logit shares, for two consumer types at a time. Each function takes `stride`, the even number of types.
// A type's rate for a product is r = exp(V), up to a factor that its rates share. Then q = Σ w r / D over
// types, where D is the sum of the type's rates, with the outside option's.
// Symbols: docs/notation.md#logit-demand.
import {
  clamp,
  exponentiate,
  get,
  getTwo,
  mulAdd,
  put,
  putTwo,
  total,
} from "../../core-math/assembly/doubles";
import {
  inside,
  levels,
  outside,
  perRate,
  perRateSlope,
  priceSlopes,
  rest,
  shifts,
  sums,
  top,
  typeWeights,
} from "./memory";

/** Writes one product's exp(utility − shift) at this price. None exceeds exp(600); under exp(−700) they are 0. */
export function fillRates(into: usize, stride: i32, product: i32, price: f64): void {
  const own = levels + 8 * product * stride;
  const slopes = priceSlopes;
  const shifted = shifts;
  const low = f64x2.splat(-700);
  let lowest = f64x2.splat(0);
  for (let type = 0; type < stride; type += 2) {
    const utility = mulAdd(getTwo(slopes, type), f64x2.splat(price), getTwo(own, type));
    const exponent = clamp(f64x2.sub(utility, getTwo(shifted, type)), low, f64x2.splat(600));
    lowest = f64x2.pmin(lowest, exponent);
    putTwo(into, type, exponent);
  }
  exponentiate(into, stride);
  if (!v128.any_true(f64x2.eq(lowest, low))) return;
  for (let type = 0; type < stride; type++) if (get(into, type) < 1e-304) put(into, type, 0);
}

/** Fills `top` and `rest` from `inside`, and returns the largest rate. */
export function sumRates(stride: i32, products: i32): f64 {
  const end = inside + 8 * products * stride;
  let highest = f64x2.splat(0);
  for (let type = 0; type < stride; type += 2) {
    let largest = f64x2.splat(0);
    let others = f64x2.splat(0);
    for (let at = inside + 8 * type; at < end; at += 8 * stride) {
      const rate = v128.load(at);
      others = f64x2.add(others, f64x2.pmin(largest, rate));
      largest = f64x2.pmax(largest, rate);
    }
    putTwo(top, type, largest);
    putTwo(rest, type, others);
    highest = f64x2.pmax(highest, largest);
  }
  return max(f64x2.extract_lane(highest, 0), f64x2.extract_lane(highest, 1));
}

/**
 * One product moves alone, to the rates r′ at `moved`. With D the sum of all rates after the move, w a
 * type's weight and α its price coefficient, it leaves Σ w r′ / D and Σ w α r′ (D − r′) / D² in `sums`,
 * and fills `perRate` = w / D and `perRateSlope` = w α r′ / D².
 */
export function moveAlone(stride: i32, product: i32, moved: usize): void {
  const own = inside + 8 * product * stride;
  let quantity = f64x2.splat(0);
  let slope = f64x2.splat(0);
  for (let type = 0; type < stride; type += 2) {
    const rate = getTwo(moved, type);
    const rivals = f64x2.add(f64x2.sub(getTwo(top, type), getTwo(own, type)), getTwo(rest, type));
    const others = f64x2.add(rivals, getTwo(outside, type));
    const inverse = f64x2.div(f64x2.splat(1), f64x2.add(others, rate));
    const scaled = f64x2.mul(getTwo(typeWeights, type), inverse);
    const sold = f64x2.mul(scaled, rate);
    const tilted = f64x2.mul(f64x2.mul(sold, inverse), getTwo(priceSlopes, type));
    putTwo(perRate, type, scaled);
    putTwo(perRateSlope, type, tilted);
    quantity = f64x2.add(quantity, sold);
    slope = mulAdd(tilted, others, slope);
  }
  put(sums, 0, total(quantity));
  put(sums, 1, total(slope));
}

/** Fills `perRate` with nobody moved. */
export function standStill(stride: i32): void {
  for (let type = 0; type < stride; type += 2) {
    const all = f64x2.add(f64x2.add(getTwo(top, type), getTwo(rest, type)), getTwo(outside, type));
    putTwo(perRate, type, f64x2.div(getTwo(typeWeights, type), all));
  }
}

/** Leaves in `sums` two standing products' rates times `perRate`, and times `perRateSlope`. Two halve the reads. */
export function sellTwo(stride: i32, first: i32, second: i32): void {
  const firstRates = inside + 8 * first * stride;
  const secondRates = inside + 8 * second * stride;
  const scales = perRate;
  const tilts = perRateSlope;
  let firstQuantity = f64x2.splat(0);
  let firstSlope = f64x2.splat(0);
  let secondQuantity = f64x2.splat(0);
  let secondSlope = f64x2.splat(0);
  for (let type = 0; type < stride; type += 2) {
    const scaled = getTwo(scales, type);
    const tilted = getTwo(tilts, type);
    const firstRate = getTwo(firstRates, type);
    const secondRate = getTwo(secondRates, type);
    firstQuantity = mulAdd(scaled, firstRate, firstQuantity);
    firstSlope = mulAdd(tilted, firstRate, firstSlope);
    secondQuantity = mulAdd(scaled, secondRate, secondQuantity);
    secondSlope = mulAdd(tilted, secondRate, secondSlope);
  }
  put(sums, 0, total(firstQuantity));
  put(sums, 1, total(firstSlope));
  put(sums, 2, total(secondQuantity));
  put(sums, 3, total(secondSlope));
}
