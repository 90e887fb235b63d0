/** exp(i / 32 − 32), from −32 to 32. */
const POWERS = /* @__PURE__ */ new Float64Array(2049).map((_, i) => Math.exp(i / 32 - 32));

/**
 * Replaces `values[from]` to `values[to − 1]` by their exponentials, to within two units in the last
 * place. None exceeds exp(600), so that sums stay finite. It takes a third of the time of Math.exp.
 */
export function exponentiate(values: Float64Array, from: number, to: number): void {
  for (let at = exponentiateNear(values, from, to); at < to;) {
    values[at] = Math.exp(Math.min(values[at], 600));
    at = exponentiateNear(values, at + 1, to);
  }
}

/**
 * eˣ = eᵗ · eʳ, where t is the table's nearest exponent and eʳ is Taylor's series up to r⁶, for |r| ≤ 1/64.
 * Stops at the first exponent beyond the table: a call inside this loop would slow every pass.
 */
function exponentiateNear(values: Float64Array, from: number, to: number): number {
  const powers = POWERS;
  for (let at = from; at < to; at++) {
    const exponent = values[at];
    if (!(Math.abs(exponent) < 32)) return at;
    const step = (exponent * 32 + 1024.5) | 0;
    const r = exponent - (step - 1024) * 0.03125;
    const square = r * r;
    const rest = 1 / 24 + r * (1 / 120) + square * (1 / 720);
    const power = powers[step];
    values[at] = power + power * (r + square * (1 / 2 + r * (1 / 6) + square * rest));
  }
  return to;
}
