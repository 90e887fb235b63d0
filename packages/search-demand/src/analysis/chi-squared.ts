import { normalCdf } from "@twosided/core-math";

/** The chance that a χ² variable exceeds x. Each two degrees of freedom add one term of a Poisson series. */
export function chiSquaredTail(x: number, degrees: number): number {
  if (x === Infinity) return 0;
  const isOdd = degrees % 2 === 1;
  let tail = isOdd ? 2 * normalCdf(-Math.sqrt(x)) : 0;
  let term = Math.exp(-x / 2) * (isOdd ? Math.sqrt((2 * x) / Math.PI) : 1);
  for (let k = isOdd ? 3 : 2; k <= degrees; k += 2) {
    tail += term;
    term *= x / k;
  }
  return tail;
}
