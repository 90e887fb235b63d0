import { halton, Random } from "@twosided/core-math";
import type { Shocks } from "../shocks/shocks";
import type { Simulator } from "./options";

const MIN_COLUMNS = 512;

/** Draws of the shocks: column c holds cells `c * draws` to `(c + 1) * draws − 1` of each array. */
export interface ShockPool {
  draws: number;
  columns: number;
  uniform: Float64Array;
  /** Standard draws, for the list and the outside option. */
  standard: Float64Array;
  revealed: Float64Array;
  /** The derivative of each revealed draw in λ. */
  revealedSlope: Float64Array;
}

/** Halton points, shifted and shuffled column by column, since high bases fill a cube badly. */
function shuffledHalton({ draws, seed }: Simulator, columns: number, stream: string): Float64Array {
  const random = Random.fromSeed(seed, "simulator", stream);
  const base = Float64Array.from({ length: draws }, (_, i) => halton(i + 1, 0));
  const points = new Float64Array(draws * columns);
  for (let column = 0; column < columns; column++) {
    const shift = random.uniform();
    points.set(random.shuffle(base.map((point) => (point + shift) % 1)), column * draws);
  }
  return points;
}

let latest: { key: string; shocks: Shocks; pool: ShockPool } | undefined;

/** The same uniform points serve every λ, so the simulated likelihood is continuous in it. */
export function shockPool(shocks: Shocks, simulator: Simulator, capacity: number): ShockPool {
  const columns = Math.max(MIN_COLUMNS, 2 * capacity);
  const key = `${simulator.draws} ${simulator.seed} ${columns}`;
  if (latest?.key === key && latest.shocks === shocks) return latest.pool;
  const [uniform, first, second] = ["seen", "revealed", "mixing"].map((stream) =>
    shuffledHalton(simulator, columns, stream),
  );
  const revealed = first.map((share, i) => shocks.revealedAt(share, second[i], 0));
  const pool = {
    draws: simulator.draws,
    columns,
    uniform,
    standard: uniform.map((share) => shocks.standardAt(share)),
    revealed,
    revealedSlope: first.map(
      (share, i) => (shocks.revealedAt(share, second[i], 1e-7) - revealed[i]) / 1e-7,
    ),
  };
  latest = { key, shocks, pool };
  return pool;
}

/**
 * Writes where each row's draws start, and last those of the outside option. Each search walks the
 * columns from its own start, at its own odd stride.
 */
export function assignColumns(
  pool: ShockPool,
  search: number,
  length: number,
  cells: Int32Array,
): void {
  const hash = Math.imul(search + 1, 0x9e3779b1) >>> 8;
  const stride = pool.columns === MIN_COLUMNS ? ((hash >>> 9) % pool.columns) | 1 : 1;
  for (let i = 0; i <= length; i++) cells[i] = ((hash + i * stride) % pool.columns) * pool.draws;
}
