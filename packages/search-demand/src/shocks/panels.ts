import { gaussLegendre, type QuadratureRule } from "@twosided/core-math";
import { dot } from "@twosided/core-math/internal";

export const PANEL_NODES = 8;

let panelRule: QuadratureRule | undefined;

/** Row i, applied to a function's values times the weights, integrates it from a panel's start to node i. */
export function panelIntegrals(): Float64Array {
  const { nodes, weights } = (panelRule ??= gaussLegendre(PANEL_NODES));
  const basis = (j: number, x: number): number =>
    nodes.reduce(
      (product, node, k) => (k === j ? product : (product * (x - node)) / (nodes[j] - node)),
      1,
    );
  return Float64Array.from({ length: PANEL_NODES ** 2 }, (_, cell) => {
    const end = nodes[Math.floor(cell / PANEL_NODES)];
    const j = cell % PANEL_NODES;
    return (
      (end *
        dot(
          weights,
          nodes.map((node) => basis(j, end * node)),
        )) /
      weights[j]
    );
  });
}

/** Gauss nodes on panels, from 0 past `end`. Panels double in width from `first` to `widest`. */
export function gradedPanels(first: number, widest: number, end: number): QuadratureRule {
  const rule = (panelRule ??= gaussLegendre(PANEL_NODES));
  const [nodes, weights]: number[][] = [[], []];
  for (let left = 0, width = first; left < end; width = Math.min(2 * width, widest)) {
    for (let i = 0; i < rule.nodes.length; i++) {
      nodes.push(left + width * rule.nodes[i]);
      weights.push(width * rule.weights[i]);
    }
    left += width;
  }
  return { nodes: Float64Array.from(nodes), weights: Float64Array.from(weights) };
}

/** The integral of f from each of the ascending points to infinity, given that from the last. */
export function tailIntegrals(
  f: (x: number) => number,
  points: Float64Array,
  beyond: number,
): Float64Array {
  const integrals = new Float64Array(points.length).fill(beyond);
  for (let i = points.length - 2; i >= 0; i--) {
    const middle = (points[i] + points[i + 1]) / 2;
    const width = points[i + 1] - points[i];
    const reach = width * Math.sqrt(0.15);
    const cell = 5 * f(middle - reach) + 8 * f(middle) + 5 * f(middle + reach);
    integrals[i] = integrals[i + 1] + (width * cell) / 18;
  }
  return integrals;
}
