import { gaussHermite, halton, normalQuantile } from "@twosided/core-math";
import { z } from "zod";

const MAX_DRAWS = 20_000;
const MAX_CELLS = 1e6;

export const nodesOption = z
  .array(z.int().min(2).max(100))
  .max(6)
  .refine(
    (nodes) => nodes.reduce((cells, count) => cells * count, 1) <= MAX_CELLS,
    `the counts may multiply to at most ${MAX_CELLS}; use "draws" instead`,
  );
export const drawsOption = z.int().min(1).max(MAX_DRAWS);

const centre = z.array(z.number()).optional();

/**
 * Gauss–Hermite nodes for each random coefficient, or a number of Halton points. A centre moves them
 * to where the mass is, as it is far from zero when clicks are rare.
 */
export const integrationSchema = z.union([
  z.object({ nodes: nodesOption, centre }),
  z.object({ draws: drawsOption, centre }),
]);

export type Integration = z.output<typeof integrationSchema>;

/** Points at which standard normal tastes are integrated. */
export interface TasteRule {
  count: number;
  /** Point by point. Consumers take turns among blocks of `count` points, so that errors cancel. */
  points: Float64Array;
  blocks: number;
  /** For every point of every block. */
  logWeights: Float64Array;
  /**
   * For a product rule, whose points run outward in rays along the first taste: by point, the end of
   * its ray. A likelihood that has died away can leave the rest of a ray out.
   */
  rayEnds?: Int32Array;
}

/** Corners of a product rule with less weight than this are left out. */
const MIN_WEIGHT = 1e-7;
const POOL_SIZE = 2 ** 15;

function productRule(nodes: number[]): TasteRule {
  let cells = [{ point: [] as number[], weight: 1 }];
  for (const count of nodes) {
    const rule = gaussHermite(count);
    cells = cells
      .flatMap(({ point, weight }) =>
        Array.from(rule.nodes, (node, i) => ({
          point: [...point, node],
          weight: weight * rule.weights[i],
        })),
      )
      .filter(({ weight }) => weight > MIN_WEIGHT);
  }
  const rays = new Map<string, typeof cells>();
  for (const cell of cells.toSorted((a, b) => b.weight - a.weight)) {
    const key = String(cell.point.map((node, taste) => (taste === 0 ? node < 0 : node)));
    rays.set(key, [...(rays.get(key) ?? []), cell]);
  }
  cells = [...rays.values()].flat();
  let end = 0;
  const rayEnds = [...rays.values()].flatMap((ray) => Array(ray.length).fill((end += ray.length)));
  const total = cells.reduce((sum, { weight }) => sum + weight, 0);
  return {
    count: cells.length,
    points: Float64Array.from(cells.flatMap(({ point }) => point)),
    blocks: 1,
    logWeights: Float64Array.from(cells, ({ weight }) => Math.log(weight / total)),
    rayEnds: Int32Array.from(rayEnds),
  };
}

/** Standard normal points from Halton's sequence, whose first hundred are correlated and left out. */
export function haltonPoints(count: number, dimensions: number): Float64Array {
  return new Float64Array(count * dimensions).map((_, i) =>
    normalQuantile(halton(100 + Math.floor(i / dimensions), i % dimensions)),
  );
}

function haltonRule(count: number, dimensions: number): TasteRule {
  const blocks = Math.ceil(POOL_SIZE / count);
  const points = haltonPoints(blocks * count, dimensions);
  return {
    count,
    points,
    blocks,
    logWeights: new Float64Array(blocks * count).fill(-Math.log(count)),
  };
}

export function tasteRule(integration: Integration, dimensions: number): TasteRule {
  const isProduct = "nodes" in integration;
  const rule =
    isProduct || dimensions === 0
      ? productRule(isProduct ? integration.nodes : [])
      : haltonRule(integration.draws, dimensions);
  const { points, logWeights } = rule;
  integration.centre?.forEach((shift, dimension) => {
    for (let point = 0, at = dimension; point < logWeights.length; point++, at += dimensions) {
      logWeights[point] -= shift * (points[at] + shift / 2);
      points[at] += shift;
    }
  });
  return rule;
}

/** The first of the points that a unit uses. */
export function firstPoint({ blocks, count }: TasteRule, unit: number): number {
  return (unit % blocks) * count;
}
