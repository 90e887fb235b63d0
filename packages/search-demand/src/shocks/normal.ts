import { normalQuantile, type Random } from "@twosided/core-math";
import { NormalFactor } from "./factors";
import { bestIndex, normalCentre, NormalIntegrand, normalStep } from "./normal-integrand";
import {
  LOG_ROOT_TWO_PI,
  logNormalLoss,
  logPhi,
  normalBought,
  normalExcess,
  normalHazard,
} from "./normal-tables";
import { OptionValues, type CostLink } from "./option-value";
import type { Factor, Grid, Law, Offer, Part, Pattern, Profile, Shocks, Slopes } from "./shocks";
import { Slice } from "./spline";

class NormalLaw implements Law {
  value = NaN;
  slope = NaN;
  readonly lambdaSlope = 0;
  private readonly phi = logPhi();

  read(part: Part, x: number): void {
    if (part === "density") {
      this.value = -0.5 * x * x - LOG_ROOT_TWO_PI;
      this.slope = -x;
      return;
    }
    const sign = part === "below" ? 1 : -1;
    this.phi.read(sign * x);
    this.value = this.phi.value;
    this.slope = sign * this.phi.slope;
  }
}

/** The literature's shocks: those seen on the list, after a click and outside are all standard normal. */
export class NormalShocks implements Shocks {
  depth = 16;
  readonly optionValues: OptionValues;
  readonly standard = new NormalLaw();
  readonly revealed = new NormalLaw();
  readonly scale = 1;
  readonly revealedWidth = 2;
  readonly lowestRevealed = -7;
  readonly standardMean = 0;
  private offer!: Offer;
  private readonly integrand = new NormalIntegrand();

  constructor(link: CostLink) {
    this.optionValues = new OptionValues(link, [normalExcess], 1);
  }

  load(offer: Offer): void {
    this.offer = offer;
  }

  pattern(pattern: Pattern, slopes: Slopes): void {
    this.integrand.pattern(this.offer, pattern, this.depth, slopes);
  }

  anyClick(slopes: Slopes): void {
    this.integrand.beaten(this.offer, false, this.depth, slopes);
  }

  anyPurchase(slopes: Slopes): void {
    this.integrand.beaten(this.offer, true, this.depth, slopes);
  }

  centre(clicks: number): number {
    return normalCentre(this.offer, clicks);
  }

  step(clicks: number): number {
    return normalStep(this.offer.to - this.offer.from, clicks, this.depth);
  }

  reach(gap: number): number {
    return Math.sqrt(2 * this.depth) + Math.max(gap, 0) / 2;
  }

  outsideReach(): number {
    return this.reach(0);
  }

  grid(): Grid {
    const { from, to, index, gap, outside } = this.offer;
    const reach = Math.sqrt(2 * this.depth);
    let floor = -Infinity;
    let mean = -Infinity;
    for (let row = from; row < to; row++) {
      floor = Math.max(floor, index[row] - Math.max(reach, gap[row] + Math.SQRT2 * reach));
      mean = Math.max(mean, index[row] - Math.max(gap[row], 0));
    }
    const first = Math.max(floor, Math.min(outside, (outside + mean) / 2) - reach);
    const last = Math.max(bestIndex(this.offer) + 0.5, this.centre(1)) + reach;
    const step = this.step(1);
    return { first, step, count: Math.ceil((last - first) / step) + 1 };
  }

  profile(row: number, { first, step, count }: Grid, profile: Profile): void {
    const { standard } = this;
    const { index, gap } = this.offer;
    const [hazards, densities] = [normalHazard(), normalBought()].map((surface) =>
      new Slice(surface).cut(surface, gap[row], 1),
    );
    for (let i = 0; i < count; i++) {
      const z = first + i * step - index[row];
      hazards.read(z);
      densities.read(z);
      standard.read("below", z);
      const hazard = Math.min(Math.exp(hazards.value), -standard.value, 600);
      profile.hazard[i] = hazard;
      profile.bought[i] = Math.exp(densities.value + hazard);
      profile.clicked[i] = Math.exp(hazard - 0.5 * z * z - LOG_ROOT_TWO_PI);
      profile.passed[i] = -Math.expm1(standard.value + hazard);
    }
  }

  newFactor(): Factor {
    return new NormalFactor();
  }

  excess(gap: number): number {
    return Math.exp(logNormalLoss(gap));
  }

  standardAt(share: number): number {
    return normalQuantile(share);
  }

  revealedAt(share: number): number {
    return normalQuantile(share);
  }

  drawStandard(random: Random): number {
    return random.normal();
  }

  drawRevealed(random: Random): number {
    return random.normal();
  }
}
