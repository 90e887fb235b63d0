import type { Random } from "@twosided/core-math";
import { EULER_GAMMA, softplus } from "@twosided/core-math/internal";
import { Cardell, cardellAt } from "./cardell";
import { GumbelFactor } from "./factors";
import { CardellLaw, GumbelLaw } from "./gumbel-laws";
import { gammaStep, ScaledOffer } from "./gumbel-offer";
import { GumbelPattern } from "./gumbel-pattern";
import { GumbelPurchase } from "./gumbel-purchase";
import {
  cardellExcess,
  clickOddsCurve,
  LOWEST_Z,
  ProductTables,
  SERIES_LIMIT,
} from "./gumbel-tables";
import { OptionValues, type CostLink } from "./option-value";
import type { Factor, Grid, Offer, Pattern, Profile, Shocks, Slopes } from "./shocks";
import { LAMBDA_STEP, Slice, type Curve } from "./spline";

/** Kaye's shocks: λε is seen on the list, and ν, which completes a standard Gumbel, after a click. */
export class GumbelShocks implements Shocks {
  depth = 16;
  readonly optionValues: OptionValues;
  readonly clickOdds: Curve;
  readonly standard = new GumbelLaw();
  readonly standardMean = EULER_GAMMA;
  readonly scale: number;
  readonly revealed: CardellLaw;
  readonly revealedWidth: number;
  readonly lowestRevealed: number;
  private readonly sides: Cardell[];
  readonly scaled: ScaledOffer;
  private lazyTables?: ProductTables;
  private lazyCardell?: Cardell;
  private hazards?: Slice;
  private patterns?: GumbelPattern;
  private purchases?: GumbelPurchase;

  constructor(
    readonly lambda: number,
    link: CostLink,
  ) {
    this.sides = [new Cardell(lambda - LAMBDA_STEP), new Cardell(lambda + LAMBDA_STEP)];
    const excesses = this.sides.map((side) => cardellExcess(side, 1 - lambda));
    this.optionValues = new OptionValues(link, excesses, 1 - lambda);
    this.clickOdds = clickOddsCurve(lambda);
    this.scaled = new ScaledOffer(lambda);
    this.scale = lambda;
    this.revealed = new CardellLaw(this.sides);
    this.revealedWidth = 2 * (1 - lambda);
    this.lowestRevealed = this.sides[0].lowest;
  }

  get cardell(): Cardell {
    return (this.lazyCardell ??= new Cardell(this.lambda));
  }

  private get tables(): ProductTables {
    return (this.lazyTables ??= new ProductTables(this.lambda, this.sides));
  }

  load(offer: Offer): void {
    this.scaled.load(offer);
  }

  pattern(pattern: Pattern, slopes: Slopes): void {
    if (pattern.clickCount === 0) return this.clickOrNone(-1, slopes);
    this.patterns ??= new GumbelPattern(this.scaled, this.tables);
    this.patterns.integrate(pattern, this.depth, slopes);
  }

  anyClick(slopes: Slopes): void {
    this.clickOrNone(1, slopes);
  }

  anyPurchase(slopes: Slopes): void {
    this.purchases ??= new GumbelPurchase(this.scaled, this.tables);
    this.purchases.integrate(this.depth, slopes);
  }

  /** @param sign 1 for the chance of a click, −1 for that of none */
  private clickOrNone(sign: number, slopes: Slopes): void {
    const { lambda, offer, pull, total, lead } = this.scaled;
    const inclusive = Math.log(total);
    const odds = this.clickOdds.read(lead - lambda * inclusive);
    slopes.value = -softplus(-sign * odds.value);
    const oddsSlope = -sign * Math.expm1(slopes.value);
    slopes.outside = oddsSlope * odds.slope;
    slopes.lambda = oddsSlope * odds.lambdaSlope - slopes.outside * inclusive;
    const perPull = (-slopes.outside * lambda) / total;
    for (let row = offer.from; row < offer.to; row++) {
      slopes.index[row] = perPull * pull[row];
      slopes.gap[row] = 0;
    }
    this.scaled.unscale(slopes);
  }

  centre(clicks: number): number {
    const { lambda, best, total, lead } = this.scaled;
    return best + Math.max(lambda * Math.log(total / clicks), lead - Math.log(1 + clicks / lambda));
  }

  step(clicks: number): number {
    return (
      this.lambda * (clicks > 0 ? this.scaled.step(clicks, this.depth) : gammaStep(1, this.depth))
    );
  }

  reach(gap: number): number {
    // Where ν's density rises toward its mode, it slows the decay of the shock on the list.
    const plain = this.lambda * this.depth;
    return Math.min(plain / (1 - this.lambda), plain + Math.max(gap, 0) + 2);
  }

  outsideReach(): number {
    return this.depth;
  }

  grid(): Grid {
    const { lambda, offer, level, best, total, lead } = this.scaled;
    let floor = -Infinity;
    for (let row = offer.from; row < offer.to; row++) {
      floor = Math.max(floor, level[row] - Math.max(3.2, (offer.gap[row] + 3.2) / lambda));
    }
    let { first, step, count } = this.scaled.outsideGrid(this.depth);
    if (!(first > floor)) {
      const last = lead > -Infinity ? first + count * step : Math.log(total) + this.depth;
      [first, step] = [floor, this.scaled.step(1, this.depth)];
      count = Math.ceil((last - first) / step) + 1;
    }
    return { first: best + lambda * first, step: lambda * step, count };
  }

  profile(row: number, { first, step, count }: Grid, profile: Profile): void {
    const { lambda, tables } = this;
    const { index, gap } = this.scaled.offer;
    const position = tables.gaps.locate(gap[row]);
    const slice = (this.hazards ??= new Slice(tables.hazard)).cut(tables.hazard, position, 1);
    const series = tables.series.values(Math.min(gap[row], tables.series.axis.high));
    const c1 = series[0];
    const c2 = series[1];
    const c3 = series[2];
    const c4 = series[3];
    const shrink = Math.exp(-step / lambda / 3);
    const lowestRoot = Math.exp(-LOWEST_Z / 3);
    let root = Math.exp((index[row] - first) / lambda / 3);
    for (let i = 0; i < count; i++, root *= shrink) {
      const y = Math.min(root * root * root, 1e300);
      let hazard: number;
      if (y < SERIES_LIMIT) {
        hazard = y * (c1 + y * (c2 + y * (c3 + y * c4)));
        profile.bought[i] = (y * (c1 + y * (2 * c2 + y * (3 * c3 + y * 4 * c4)))) / lambda;
      } else if (root < lowestRoot) {
        slice.read(root);
        hazard = y * Math.exp(slice.value);
        profile.bought[i] = (hazard * (1 + (slice.xSlope * root) / 3)) / lambda;
      } else {
        hazard = Math.min(y, Math.exp(index[row] - gap[row] - first - i * step));
        profile.bought[i] = hazard;
      }
      const x = y - hazard;
      const passed = x < 0.01 ? x * (1 - x * (1 / 2 - x * (1 / 6 - x / 24))) : 1 - Math.exp(-x);
      profile.hazard[i] = hazard;
      profile.passed[i] = passed;
      profile.clicked[i] = (y * (1 - passed)) / lambda;
    }
  }

  newFactor(): Factor {
    return new GumbelFactor(this.lambda, this.tables);
  }

  excess(gap: number): number {
    return this.cardell.excess(gap);
  }

  standardAt(share: number): number {
    return -Math.log(-Math.log(share));
  }

  revealedAt(share: number, mixing: number, lambdaShift: number): number {
    return cardellAt(this.lambda + lambdaShift, mixing, this.standardAt(share));
  }

  drawStandard(random: Random): number {
    return random.gumbel();
  }

  drawRevealed(random: Random): number {
    return cardellAt(this.lambda, random.uniform(), random.gumbel());
  }
}
