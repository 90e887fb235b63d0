// Symbols: docs/notation.md#sequential-search.
import type { Table } from "@twosided/core-math";
import type { Design } from "../design/design";
import { encounter, forEachOffer, type Parts } from "../model/parts";
import { gradedPanels } from "../shocks/panels";
import type { DiscoveryValues } from "../shocks/shocks";
import { discoveryCap } from "./caps";

const SEARCHES = 200;
const TASTE_DRAWS = 8;

/**
 * The design, with the cost of one scroll that its discovery values imply. At the first of them, D, she
 * is indifferent, so the cost is E(min(r, u) − D)⁺ for a product drawn from these lists. The cost is the
 * same further down, where the values are lower because she expects worse products.
 */
export function withScrollCosts(parts: Parts, lists: Table): Design {
  const { design } = parts;
  if (!design.discovery) return design;
  const { shown } = design.discovery;
  const met = encounter(parts, lists);
  const { consumer, searches } = met;
  const { shocks, kinds } = consumer;
  const factor = shocks.newFactor();
  const { nodes, weights } = gradedPanels(2 * shocks.scale, 4, 20);
  const gains = kinds.map(() => 0);
  const rows = kinds.map(() => 0);
  forEachOffer(
    { ...parts, integration: { draws: TASTE_DRAWS } },
    met,
    ({ from, to, index, gap, discovery }) => {
      const cap = discoveryCap(design, discovery as DiscoveryValues, shown, shown + 1);
      for (let row = from; row < to; row++) {
        factor.cut("hazard", gap[row]);
        nodes.forEach((excess, i) => {
          factor.read(cap + excess - index[row]);
          gains[consumer.kind] -= weights[i] * Math.expm1(-Math.exp(factor.value));
        });
      }
      rows[consumer.kind] += to - from;
    },
    Math.ceil(searches.ids.length / SEARCHES),
  );
  return { ...design, discovery: { shown, scrollCosts: gains.map((gain, k) => gain / rows[k]) } };
}
