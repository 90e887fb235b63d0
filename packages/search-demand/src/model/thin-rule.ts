import type { Integration } from "../likelihood/draws";
import type { RowChances } from "./chances";
import { forEachOffer, type Encounter, type Parts } from "./parts";

const TRIAL_SEARCHES = 6;
/** Fewer searches do not repay a trial. */
const MIN_SEARCHES = 100;

/**
 * A likelihood needs more nodes than a row's chances do. This takes nodes from each direction for as
 * long as no chance in a few trial searches moves by more than the tolerance.
 */
export function thinRule(
  parts: Parts,
  met: Encounter,
  chances: RowChances,
  tolerance: number,
  maxNodes = Infinity,
): Integration {
  const { integration } = parts;
  if (!("nodes" in integration)) return integration;
  const { centre } = integration;
  let nodes = integration.nodes.map((count) => Math.min(count, maxNodes));
  const searchCount = met.searches.ids.length;
  if (searchCount < MIN_SEARCHES || nodes.length === 0) return { nodes, centre };

  const stride = Math.ceil(searchCount / TRIAL_SEARCHES);
  const { capacity } = met.consumer;
  function trial(counts: number[]): Float64Array {
    const totals = new Float64Array(2 * TRIAL_SEARCHES * capacity);
    const tried = { ...parts, integration: { nodes: counts, centre } };
    forEachOffer(
      tried,
      met,
      (offer, search, weight) => {
        chances.measure(offer);
        for (let row = 0, at = (2 * capacity * search) / stride; row < offer.to; row++) {
          totals[at++] += weight * chances.click[row];
          totals[at++] += weight * chances.purchase[row];
        }
      },
      stride,
    );
    return totals;
  }
  const full = trial(nodes);
  for (let direction = nodes.length - 1; direction >= 0; direction--) {
    while (nodes[direction] > 2) {
      const fewer = nodes.with(direction, Math.floor(0.8 * nodes[direction]));
      if (trial(fewer).some((x, i) => Math.abs(x - full[i]) > tolerance * full[i])) break;
      nodes = fewer;
    }
  }
  return { nodes, centre };
}
