import type { Design } from "../design/design";
import { Sequence } from "../shocks/sequence";
import { Slopes, type Offer, type Pattern, type Shocks } from "../shocks/shocks";

/** A way to find the chance of what a consumer did. */
export interface Patterns {
  /**
   * The offer is the one loaded in the shocks.
   * @param draw the number of the draw of tastes, or −1 if there is only one
   */
  chance(offer: Offer, pattern: Pattern, slopes: Slopes, search: number, draw: number): void;
}

/** Adds the chance in `other` to that in `slopes`, or with a sign of −1 takes it away. */
export function addChance({ from, to }: Offer, slopes: Slopes, other: Slopes, sign: number): void {
  const larger = Math.max(slopes.value, other.value);
  const own = Math.exp(slopes.value - larger);
  const added = sign * Math.exp(other.value - larger);
  // Below this, a difference would be mostly rounding error.
  const isLost = own + added < 1e-4;
  const share = isLost ? 0 : added / (own + added);
  slopes.value = isLost ? slopes.value + Math.log(1e-4) : larger + Math.log(own + added);
  slopes.outside += share * (other.outside - slopes.outside);
  slopes.lambda += share * (other.lambda - slopes.lambda);
  slopes.discovery += share * (other.discovery - slopes.discovery);
  slopes.discoverySlope += share * (other.discoverySlope - slopes.discoverySlope);
  for (let row = from; row < to; row++) {
    slopes.index[row] += share * (other.index[row] - slopes.index[row]);
    slopes.gap[row] += share * (other.gap[row] - slopes.gap[row]);
  }
}

export class ExactPatterns implements Patterns {
  private readonly sequence: Sequence;
  private readonly forced: Slopes | null;

  constructor(
    private readonly shocks: Shocks,
    design: Pick<Design, "freeFirstClick" | "outsideOption">,
    private readonly isOrdered: boolean,
    capacity: number,
  ) {
    this.sequence = new Sequence(shocks);
    this.forced = design.freeFirstClick && design.outsideOption ? new Slopes(capacity) : null;
  }

  chance(offer: Offer, pattern: Pattern, slopes: Slopes): void {
    if (this.isOrdered && pattern.clickCount > 1)
      return this.sequence.ordered(offer, pattern, slopes);
    this.shocks.pattern(pattern, slopes);
    // A second click shows that the first would have been made at any cost.
    if (!this.forced || pattern.clickCount > 1) return;
    this.sequence.forced(offer, pattern.clicks[0], pattern.bought >= 0, this.forced);
    addChance(offer, slopes, this.forced, 1);
  }
}
