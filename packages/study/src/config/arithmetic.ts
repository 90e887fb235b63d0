/**
 * Fills `out`, which may be `a` or `b`. A missing value gives a missing result. Each operator has
 * its own loop, since one loop that calls them all is several times slower.
 */
export type Loop = (out: Float64Array, a: Float64Array, b: Float64Array) => void;

/** The log of zero and a division by zero are missing. */
function finite(value: number): number {
  return Number.isFinite(value) ? value : NaN;
}

function truth(isTrue: boolean, a: number, b: number): number {
  return Number.isNaN(a + b) ? NaN : +isTrue;
}

export const LOOPS = {
  add(out, a, b) {
    for (let i = 0; i < out.length; i++) out[i] = finite(a[i] + b[i]);
  },
  subtract(out, a, b) {
    for (let i = 0; i < out.length; i++) out[i] = finite(a[i] - b[i]);
  },
  multiply(out, a, b) {
    for (let i = 0; i < out.length; i++) out[i] = finite(a[i] * b[i]);
  },
  divide(out, a, b) {
    for (let i = 0; i < out.length; i++) out[i] = finite(a[i] / b[i]);
  },
  less(out, a, b) {
    for (let i = 0; i < out.length; i++) out[i] = truth(a[i] < b[i], a[i], b[i]);
  },
  atMost(out, a, b) {
    for (let i = 0; i < out.length; i++) out[i] = truth(a[i] <= b[i], a[i], b[i]);
  },
  equal(out, a, b) {
    for (let i = 0; i < out.length; i++) out[i] = truth(a[i] === b[i], a[i], b[i]);
  },
  and(out, a, b) {
    for (let i = 0; i < out.length; i++) out[i] = truth(a[i] !== 0 && b[i] !== 0, a[i], b[i]);
  },
  or(out, a, b) {
    for (let i = 0; i < out.length; i++) out[i] = truth(a[i] !== 0 || b[i] !== 0, a[i], b[i]);
  },
  not(out, a) {
    for (let i = 0; i < out.length; i++) out[i] = truth(a[i] === 0, a[i], 0);
  },
  negate(out, a) {
    for (let i = 0; i < out.length; i++) out[i] = -a[i];
  },
  log(out, a) {
    for (let i = 0; i < out.length; i++) out[i] = finite(Math.log(a[i]));
  },
  log1p(out, a) {
    for (let i = 0; i < out.length; i++) out[i] = finite(Math.log1p(a[i]));
  },
  exp(out, a) {
    for (let i = 0; i < out.length; i++) out[i] = finite(Math.exp(a[i]));
  },
  abs(out, a) {
    for (let i = 0; i < out.length; i++) out[i] = Math.abs(a[i]);
  },
  floor(out, a) {
    for (let i = 0; i < out.length; i++) out[i] = Math.floor(a[i]);
  },
  min(out, a, b) {
    for (let i = 0; i < out.length; i++) out[i] = Math.min(a[i], b[i]);
  },
  max(out, a, b) {
    for (let i = 0; i < out.length; i++) out[i] = Math.max(a[i], b[i]);
  },
  unlessZero(out, a) {
    for (let i = 0; i < out.length; i++) out[i] = a[i] || NaN;
  },
  fill(out, a, b) {
    for (let i = 0; i < out.length; i++) out[i] = Number.isNaN(a[i]) ? b[i] : a[i];
  },
  isMissing(out, a) {
    for (let i = 0; i < out.length; i++) out[i] = +Number.isNaN(a[i]);
  },
} satisfies Record<string, Loop>;
