import type { Design } from "../design/design";
import type { DiscoveryValues } from "../shocks/shocks";

/**
 * The discovery value of the product in a slot; ∞ if she sees it without scrolling.
 * @param rank from 0
 */
export function discoveryCap(
  { discovery }: Design,
  { value, slope }: Pick<DiscoveryValues, "value" | "slope">,
  rank: number,
  slot: number,
): number {
  return discovery && rank >= discovery.shown ? value + slope * Math.log(slot) : Infinity;
}
