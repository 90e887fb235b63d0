import { normalQuantile, type Random } from "@twosided/core-math";

export type Draws = Pick<Random, "uniform" | "normal" | "integer">;

/**
 * A source of draws for each of `count` items, which together form a Latin hypercube: the items'
 * k-th draws fall one in each of `count` equally likely ranges.
 */
export function stratifiedDraws(count: number, random: Random): Draws[] {
  const ranges: number[][] = [];
  return Array.from({ length: count }, (_, item) => {
    let turn = 0;
    const uniform = (): number => {
      const order = (ranges[turn++] ??= random.shuffle([...Array(count).keys()]));
      return (order[item] + random.uniform()) / count;
    };
    return {
      uniform,
      normal: () => normalQuantile(uniform()),
      integer: (limit) => Math.floor(limit * uniform()),
    };
  });
}
