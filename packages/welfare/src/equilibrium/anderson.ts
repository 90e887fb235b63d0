// With Δx and Δf the last few changes in prices x and in their conditions f, the step is
//   f / curvature − Σ mix_i (Δx_i + Δf_i / curvature),   where mix minimises ‖f − Σ mix_i Δf_i‖.
// Symbols: docs/notation.md#prices-and-welfare.
import { cholesky, choleskySolve, crossProducts, dot } from "@twosided/core-math/internal";

const MEMORY = 5;
const RIDGE = 1e-8;

/** Anderson acceleration of x ← x + f(x) / curvature, which learns how prices affect each other. */
export class Anderson {
  private moves: Float64Array[] = [];
  private changes: Float64Array[] = [];
  private last?: { x: Float64Array; f: Float64Array };

  forget(): void {
    this.moves = [];
    this.changes = [];
    this.last = undefined;
  }

  step(x: Float64Array, f: Float64Array, curvature: Float64Array): Float64Array {
    const { moves, changes, last } = this;
    const size = x.length;
    if (last) {
      const move = x.slice();
      const change = f.slice();
      for (let j = 0; j < size; j++) {
        move[j] -= last.x[j];
        change[j] -= last.f[j];
      }
      moves.unshift(move);
      changes.unshift(change);
      moves.length = changes.length = Math.min(moves.length, MEMORY, size);
    }
    this.last = { x, f };
    const products = crossProducts(changes);
    for (let i = 0; i < changes.length; i++) products[i * changes.length + i] *= 1 + RIDGE;
    const factor = cholesky(products, changes.length);
    const mix = factor
      ? choleskySolve(
          factor,
          changes.map((change) => dot(change, f)),
        )
      : [];
    const step = f.slice();
    for (let j = 0; j < size; j++) step[j] /= curvature[j];
    for (let i = 0; i < mix.length; i++) {
      const move = moves[i];
      const change = changes[i];
      for (let j = 0; j < size; j++) step[j] -= mix[i] * (move[j] + change[j] / curvature[j]);
    }
    return step;
  }
}
