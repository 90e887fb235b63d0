/** A single-peaked function, visited at even steps. */
export interface Integrand {
  /** Written by `next`: the log of the function, then the derivatives of that log. */
  readonly node: Float64Array;
  start(position: number, step: number): void;
  next(): void;
}

const MAX_NODES = 5000;

/**
 * The trapezoid rule in logs, outward from `centre` until the function has died away.
 * Writes the log of the integral to `totals[0]`, and its derivatives to the `size − 1` cells after.
 */
export function march(
  integrand: Integrand,
  centre: number,
  step: number,
  depth: number,
  size: number,
  totals: Float64Array,
): void {
  const { node } = integrand;
  for (let i = 0; i < size; i++) totals[i] = 0;
  let reference = -Infinity;
  let peak = -Infinity;
  let atCentre = -Infinity;
  for (let side = 0; side < 2; side++) {
    integrand.start(centre - side * step, side === 0 ? step : -step);
    let previous = atCentre;
    for (let count = 0; ; count++) {
      integrand.next();
      const value = node[0];
      if (count > MAX_NODES || value !== value) {
        totals[0] = NaN;
        return;
      }
      if (side + count === 0) atCentre = value;
      if (value > peak) peak = value;
      if (value > reference + 100) {
        const shrink = Math.exp(reference - value);
        for (let i = 0; i < size; i++) totals[i] *= shrink;
        reference = value;
      }
      // Tails fall about geometrically, so the last node stands for the rest of its series.
      const isLast = value < peak - depth + 3 && value < previous;
      const weight = Math.exp(value - reference) / (isLast ? 1 - Math.exp(value - previous) : 1);
      totals[0] += weight;
      if (weight > 0) for (let i = 1; i < size; i++) totals[i] += weight * node[i];
      if (isLast) break;
      previous = value;
    }
  }
  const share = 1 / totals[0];
  for (let i = 1; i < size; i++) totals[i] *= share;
  totals[0] = reference + Math.log(totals[0] * step);
}
