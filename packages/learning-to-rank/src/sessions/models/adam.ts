// At step t, a weight θ whose slope is g moves by
//   m ← 0.9 m + 0.1 g,   s ← 0.99 s + 0.01 g²,
//   θ ← θ − rate · [√(1 − 0.99ᵗ) / (1 − 0.9ᵗ) · m / (√s + 10⁻⁶) + decay · θ].
// Symbols: docs/notation.md#sessions.
import type { Weights } from "./network";

/** Adam with decoupled weight decay. Each call moves the weights one step. */
export function adam(weights: Weights, decay: number): (slopes: Weights, rate: number) => void {
  const layers = Object.entries(weights).map(([name, values]) => ({
    name: name as keyof Weights,
    values,
    means: new Float64Array(values.length),
    squares: new Float64Array(values.length),
  }));
  let steps = 0;
  return (slopes, rate) => {
    steps++;
    const correction = Math.sqrt(1 - 0.99 ** steps) / (1 - 0.9 ** steps);
    for (const { name, values, means, squares } of layers) {
      slopes[name].forEach((slope, i) => {
        means[i] += 0.1 * (slope - means[i]);
        squares[i] += 0.01 * (slope * slope - squares[i]);
        values[i] -=
          rate * ((correction * means[i]) / (Math.sqrt(squares[i]) + 1e-6) + decay * values[i]);
      });
    }
  };
}
