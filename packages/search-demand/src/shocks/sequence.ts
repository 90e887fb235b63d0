// Clicks 1 to K in that order, and the purchase b, have the chance
//   ∫ P(u₀ < w) Π_{k unclicked} P(r_k < w) · C(w) dw,
// where the chain's C(w) is the density of min(r_b, u_b) at w, jointly with r₁ > … > r_K ≥ w and
// u_k < w for the other clicks. With no purchase, the density of u₀ replaces P(u₀ < w), and C is
// the chance of those inequalities.
// Symbols: docs/notation.md#search-kernels.
import { Chain } from "./chain";
import { march, type Integrand } from "./march";
import type { Offer, Pattern, Shocks, Slopes } from "./shocks";

// The cells of a node. Each row adds one for its index, and after those each link one for its gap.
const OUTSIDE = 1;
const LAMBDA = 2;
const ROWS = 3;
/** How a row enters at the level: below it, on it, or as a link of the chain above it. */
const BELOW = 0;
const ON = 1;
const LINKED = 2;

/** The chances of patterns in which order matters, as two-dimensional integrals, for any shocks. */
export class Sequence implements Integrand {
  node = new Float64Array(0);
  private totals = new Float64Array(0);
  private roles = new Uint8Array(0);
  private outsideRole = BELOW;
  /** The cell of each link's centre. */
  private readonly linkCells: number[] = [];
  private readonly chain: Chain;
  private offer!: Offer;
  private level = NaN;
  private step = NaN;

  constructor(private readonly shocks: Shocks) {
    this.chain = new Chain(shocks);
  }

  /** The clicks in their order, and the purchase. The level is the best effective value. */
  ordered(offer: Offer, { clicks, clickCount, bought }: Pattern, slopes: Slopes): void {
    const { shocks, chain } = this;
    this.prepare(offer, bought < 0 ? ON : BELOW);
    let widest = 0;
    for (let k = 0; k < clickCount; k++) {
      const row = clicks[k];
      const part = row === bought ? "density" : "below";
      chain.links[k] = {
        centre: offer.index[row],
        scale: shocks.scale,
        gap: offer.gap[row],
        heading: -1,
        part,
      };
      this.linkCells[k] = ROWS + row - offer.from;
      this.roles[row - offer.from] = LINKED;
      widest = Math.max(widest, offer.gap[row]);
    }
    const reach = shocks.reach(bought < 0 ? 0 : offer.gap[bought]);
    chain.prepare(
      clickCount,
      bought === clicks[clickCount - 1],
      reach,
      widest - shocks.lowestRevealed,
    );
    this.integrate(shocks.centre(clickCount), shocks.step(clickCount), slopes);
    for (let k = 0; k < clickCount; k++)
      slopes.gap[clicks[k]] = this.totals[ROWS + offer.to - offer.from + k];
  }

  /**
   * A lone click that was made only because it was free: the outside option beats every reservation
   * utility. The level is the best of those.
   */
  forced(offer: Offer, row: number, isBought: boolean, slopes: Slopes): void {
    const { shocks, chain } = this;
    this.prepare(offer, LINKED);
    this.roles[row - offer.from] = ON;
    const part = isBought ? "above" : "below";
    chain.links[0] = { centre: offer.outside, scale: 1, gap: offer.gap[row], heading: 1, part };
    this.linkCells[0] = OUTSIDE;
    const centre = Math.max(...offer.index.subarray(offer.from, offer.to));
    const reach = shocks.outsideReach();
    chain.prepare(1, false, reach, Math.max(offer.outside - centre, 0) + 6 * shocks.scale + reach);
    this.integrate(centre, shocks.step(0), slopes);
    slopes.gap[row] = this.totals[ROWS + offer.to - offer.from];
  }

  start(level: number, step: number): void {
    this.level = level;
    this.step = step;
  }

  next(): void {
    const { node, level, chain, roles } = this;
    const { from, to, index, outside } = this.offer;
    const { standard, scale } = this.shocks;
    chain.read(level);
    let { value, lambdaSlope } = chain;
    for (let k = 0; k < chain.count; k++) {
      node[this.linkCells[k]] = chain.slopes[3 * k];
      node[ROWS + to - from + k] = chain.slopes[3 * k + 1];
      if (this.outsideRole !== LINKED) lambdaSlope += chain.slopes[3 * k + 2];
    }
    for (let row = from; row < to; row++) {
      if (roles[row - from] === LINKED) continue;
      const shock = (level - index[row]) / scale;
      const isOn = roles[row - from] === ON;
      standard.read(isOn ? "density" : "below", shock);
      value += standard.value - (isOn ? Math.log(scale) : 0);
      node[ROWS + row - from] = -standard.slope / scale;
      lambdaSlope -= (standard.slope * shock + +isOn) / scale;
    }
    if (this.outsideRole !== LINKED) {
      standard.read(this.outsideRole === ON ? "density" : "below", level - outside);
      value += standard.value;
      node[OUTSIDE] = -standard.slope;
    }
    node[0] = Math.max(value, -1e9);
    node[LAMBDA] = lambdaSlope;
    this.level += this.step;
  }

  private prepare(offer: Offer, outsideRole: number): void {
    const length = offer.to - offer.from;
    if (this.roles.length < length) {
      this.roles = new Uint8Array(length);
      [this.node, this.totals] = [0, 1].map(() => new Float64Array(ROWS + 2 * length));
    }
    this.roles.fill(BELOW);
    [this.offer, this.outsideRole] = [offer, outsideRole];
  }

  private integrate(centre: number, step: number, slopes: Slopes): void {
    const { totals } = this;
    const { from, to } = this.offer;
    march(this, centre, step, this.shocks.depth, ROWS + to - from + this.chain.count, totals);
    slopes.index.set(totals.subarray(ROWS, ROWS + to - from), from);
    slopes.gap.fill(0, from, to);
    slopes.value = totals[0];
    slopes.outside = totals[OUTSIDE];
    slopes.lambda = totals[LAMBDA];
  }
}
