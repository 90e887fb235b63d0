import { gaussLegendre, type QuadratureRule } from "@twosided/core-math";
import type { DiscoveryValues, Offer } from "../shocks/shocks";

/** A function of the best effective value. It jumps at each cap, where one more row comes into view. */
export interface Rungs {
  /**
   * Takes one node of the integral, and returns the log of the function there.
   * @param seen one past the last row that is in view at this level
   */
  visit(level: number, weight: number, seen: number): number;
}

const MAX_PANELS = 6000;
const rules: QuadratureRule[] = [];

/** Gauss's rule with just enough nodes for a panel that is so many trapezoid steps wide. */
function ruleFor(steps: number, depth: number): QuadratureRule {
  const count = Math.max(Math.ceil(depth / (2 * Math.asinh((0.3 * depth) / steps))), 2);
  return (rules[count] ??= gaussLegendre(count));
}

/**
 * Integrates over the levels below `top`, in panels that end at the caps. It goes outward from `centre`
 * until the function has died away, and returns whether it did.
 * @param step the trapezoid step that would reach an error of exp(−depth)
 */
export function climbLadder(
  rungs: Rungs,
  { from, to, discovery }: Offer,
  { centre, top, step, depth }: { centre: number; top: number; step: number; depth: number },
): boolean {
  const { caps } = discovery as DiscoveryValues;
  const widest = (depth * step) / 4;
  const start = Math.min(centre, top);
  let inView = from;
  while (inView < to && caps[inView] > start) inView++;
  let peak = -Infinity;
  let panels = 0;
  for (const heading of [-1, 1]) {
    for (let near = start, seen = inView; heading < 0 || near < top;) {
      if (++panels > MAX_PANELS) return false;
      const cap = heading > 0 ? caps[seen - 1] : seen < to ? caps[seen] : -Infinity;
      const room = heading * (cap - near);
      const width = Math.min(room, widest);
      if (width > 0) {
        const { nodes, weights } = ruleFor(width / step, depth);
        let previous = NaN;
        let value = NaN;
        for (let i = 0; i < nodes.length; i++) {
          previous = value;
          value = rungs.visit(near + heading * width * nodes[i], width * weights[i], seen);
          if (value > peak) peak = value;
        }
        if (value !== value) return false;
        if (value <= peak - depth && value <= previous) break;
      }
      near = room > widest ? near + heading * width : cap;
      if (room <= widest) seen -= heading;
    }
  }
  return true;
}
