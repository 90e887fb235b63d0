import { minimise } from "@twosided/core-math";

type Objective = Parameters<typeof minimise>[0];
type Options = Parameters<typeof minimise>[2] & { lower: number[]; upper: number[] };
type Minimum = Awaited<ReturnType<typeof minimise>>;

/** Where q or s is held, in turn, to see whether its bound is truly best. */
const INSIDE = [0.05, 0.25, 0.5, 0.75, 0.95];
const CLEAR_GAIN = 1e-6;

/**
 * Minimises over q, s and the other terms. Without the number viewed the likelihood may have several
 * peaks, so if q or s ends on a bound, the rest is fitted again with it held at points inside, and
 * the search goes on from any of those that does better.
 */
export async function climb(
  objective: Objective,
  start: number[],
  options: Options,
): Promise<Minimum> {
  const { lower, upper } = options;
  let best = await minimise(objective, start, options);
  const untried = new Set([0, 1].filter((term) => lower[term] < upper[term]));
  for (;;) {
    const term = [...untried].find((index) => best.atBound[index]);
    if (term === undefined) return best;
    untried.delete(term);
    for (const value of INSIDE) {
      const held = { ...options, lower: lower.with(term, value), upper: upper.with(term, value) };
      const inside = await minimise(objective, start.with(term, value), held);
      if (inside.value > best.value - CLEAR_GAIN) continue;
      best = await minimise(objective, inside.point, options);
    }
  }
}
