// With R = exp(lead − λz) and U the sum of `pull` over unclicked rows, the clicks S have the chance
//   ∫ exp(−R − U·exp(−z)) Π_{k ∈ S} g(z − level_k, d_k) dz,   times λR inside if nothing is bought.
// For a row passed over, g is P(r > w > u). For the row bought, it is the density in z of min(r, u).
// Symbols: docs/notation.md#search-kernels.
import type { ScaledOffer } from "./gumbel-offer";
import { LOWEST_Z, type ProductTables } from "./gumbel-tables";
import { march, type Integrand } from "./march";
import type { Pattern, Slopes } from "./shocks";
import { Slice } from "./spline";

// The cells of a node. Each click adds two: for its level and for its gap.
const UNCLICKED = 1;
const OUTSIDE = 2;
const LAMBDA = 3;
const CLICKS = 4;

interface Click {
  slice: Slice;
  level: number;
  root: number;
  gap: number;
  isBought: boolean;
}

/** The chance of a set of clicks and a purchase, as an integral over the best effective value. */
export class GumbelPattern implements Integrand {
  node = new Float64Array(0);
  private totals = new Float64Array(0);
  private readonly clicks: Click[] = [];
  private clickCount = 0;
  private leaves = false;
  private unclicked = NaN;
  // z, exp(−z/3) and the outside option's hazard, with what one step does to each.
  private z = NaN;
  private root = NaN;
  private hazard = NaN;
  private step = NaN;
  private rootFactor = NaN;
  private hazardFactor = NaN;
  private readonly logLambda: number;

  constructor(
    private readonly scaled: ScaledOffer,
    private readonly tables: ProductTables,
  ) {
    this.logLambda = Math.log(scaled.lambda);
  }

  integrate({ clicks, clickCount, bought }: Pattern, depth: number, slopes: Slopes): void {
    const { scaled, tables } = this;
    const { offer, level, pull, lambda } = scaled;
    const size = CLICKS + 2 * clickCount;
    while (this.clicks.length < clickCount) {
      const slice = new Slice(tables.passed);
      this.clicks.push({ slice, level: NaN, root: NaN, gap: NaN, isBought: false });
      [this.node, this.totals] = [new Float64Array(size), new Float64Array(size)];
    }
    for (let row = offer.from; row < offer.to; row++) slopes.index[row] = pull[row];
    let lowest = 0;
    for (let k = 0; k < clickCount; k++) {
      const click = this.clicks[k];
      const row = clicks[k];
      click.level = level[row];
      click.root = Math.exp(level[row] / 3);
      click.gap = offer.gap[row];
      click.isBought = row === bought;
      const position = tables.gaps.locate(click.gap);
      click.slice.cut(
        click.isBought ? tables.bought : tables.passed,
        position,
        tables.gaps.stretch,
      );
      lowest = Math.min(lowest, click.level);
      slopes.index[row] = 0;
    }
    let unclicked = 0;
    for (let row = offer.from; row < offer.to; row++) unclicked += slopes.index[row];
    this.unclicked = unclicked;
    this.clickCount = clickCount;
    this.leaves = bought < 0;

    const centre = Math.max(
      Math.log(unclicked / clickCount),
      (scaled.lead - Math.log(1 + clickCount / lambda)) / lambda,
      lowest - 3,
    );
    const { totals } = this;
    march(this, centre, scaled.step(clickCount, depth), depth, size, totals);
    for (let row = offer.from; row < offer.to; row++) {
      slopes.index[row] *= totals[UNCLICKED];
      slopes.gap[row] = 0;
    }
    for (let k = 0; k < clickCount; k++) {
      slopes.index[clicks[k]] = totals[CLICKS + 2 * k];
      slopes.gap[clicks[k]] = totals[CLICKS + 2 * k + 1];
    }
    slopes.value = totals[0];
    slopes.outside = totals[OUTSIDE];
    slopes.lambda = totals[LAMBDA];
    scaled.unscale(slopes);
  }

  start(z: number, step: number): void {
    const { lambda, lead } = this.scaled;
    this.z = z;
    this.root = Math.exp(-z / 3);
    this.hazard = Math.exp(lead - lambda * z);
    this.step = step;
    this.rootFactor = Math.exp(-step / 3);
    this.hazardFactor = Math.exp(-lambda * step);
  }

  next(): void {
    const { node, z, root, hazard } = this;
    const { lambda, lead } = this.scaled;
    const decay = this.unclicked > 0 ? root * root * root : 0;
    let value = -this.unclicked * decay - hazard;
    let outside = -hazard;
    let lambdaSlope = 0;
    if (this.leaves) {
      value += this.logLambda + lead - lambda * z;
      outside += 1;
      lambdaSlope += 1 / lambda;
    }
    lambdaSlope -= z * outside;
    for (let k = 0, cell = CLICKS; k < this.clickCount; k++, cell += 2) {
      const click = this.clicks[k];
      const own = z - click.level;
      if (own > LOWEST_Z) {
        const { slice } = click;
        const ownRoot = root * click.root;
        slice.read(ownRoot);
        value += slice.value - own;
        node[cell] = 1 + slice.xSlope * ownRoot * (1 / 3);
        node[cell + 1] = slice.ySlope;
        lambdaSlope += slice.lambdaSlope;
        continue;
      }
      const utility = lambda * own + click.gap;
      let slope = Math.exp(-utility);
      value -= slope;
      if (click.isBought) {
        value += this.logLambda - utility;
        slope -= 1;
        lambdaSlope += 1 / lambda;
      }
      node[cell] = -lambda * slope;
      node[cell + 1] = slope;
      lambdaSlope += own * slope;
    }
    node[0] = value;
    node[UNCLICKED] = -decay;
    node[OUTSIDE] = outside;
    node[LAMBDA] = lambdaSlope;
    this.z += this.step;
    this.root *= this.rootFactor;
    this.hazard *= this.hazardFactor;
  }
}
