import { meanContinuation } from "../counts";
import type { Shop } from "../policy";
import type { Appraisals, Beliefs, Valuation } from "./beliefs";
import type { Posterior } from "./posterior";
import { Prior } from "./prior";

/** Unviewed products differ only in revenue, so they are interpolated between this many revenues. */
const UNVIEWED_KNOTS = 96;

/** Without a context: every product's purchase probability is a draw from one learned prior. */
export class PooledBeliefs implements Beliefs {
  readonly growthBetweenFits = 0.2;
  readonly productsPerWait = 2000;
  readonly memory;
  private readonly prior = new Prior();

  constructor(private readonly shop: Shop) {
    this.memory = {
      logRevenues: new Float64Array(shop.capacity),
      priorWeights: this.prior.weights,
      priorTrend: this.prior.trend,
      continuation: new Float64Array(2),
    };
  }

  learn(): void {}

  relearn(): void {}

  revise(product: number): void {
    this.memory.logRevenues[product] = Math.log(Math.max(this.shop.revenues[product], 1e-300));
  }

  fit(viewed: Int32Array): void {
    const { counts, size } = this.shop;
    this.prior.fit(counts, this.memory.logRevenues.subarray(0, size), viewed);
    this.memory.continuation.set(meanContinuation(counts));
  }

  update(posterior: Posterior, product: number): void {
    const { purchases, views } = this.shop.counts;
    const logRevenue = this.memory.logRevenues[product];
    posterior.fromPrior(this.prior, purchases[product], views[product], logRevenue);
  }

  appraiseUnviewed(
    products: Int32Array,
    posterior: Posterior,
    { means, strengths, credits }: Appraisals,
    valueOf?: Valuation,
  ): void {
    const { logRevenues } = this.memory;
    let lowest = Infinity;
    let highest = this.prior.lowestLogRevenue;
    for (let i = 0; i < products.length; i++) {
      if (logRevenues[products[i]] < lowest) lowest = logRevenues[products[i]];
      if (logRevenues[products[i]] > highest) highest = logRevenues[products[i]];
    }
    lowest = Math.max(lowest, this.prior.lowestLogRevenue);
    const spacing = Math.max((highest - lowest) / UNVIEWED_KNOTS, 1e-9);
    const knots = new Array<Knot | undefined>(UNVIEWED_KNOTS + 2).fill(undefined);
    const knotAt = (knot: number): Knot => {
      const logRevenue = lowest + knot * spacing;
      const revenue = Math.exp(logRevenue);
      posterior.fromPrior(this.prior, 0, 0, logRevenue);
      const markUp = valueOf ? valueOf(revenue) / revenue : 0;
      return (knots[knot] = { mean: posterior.mean, strength: posterior.strength, markUp });
    };
    for (let i = 0; i < products.length; i++) {
      const product = products[i];
      const position =
        logRevenues[product] > lowest ? (logRevenues[product] - lowest) / spacing : 0;
      const knot = position | 0;
      const below = knots[knot] ?? knotAt(knot);
      const above = knots[knot + 1] ?? knotAt(knot + 1);
      means[product] = below.mean + (position - knot) * (above.mean - below.mean);
      if (!valueOf) continue;
      strengths[product] = below.strength;
      const markUp = below.markUp + (position - knot) * (above.markUp - below.markUp);
      credits[product] = markUp * this.shop.revenues[product];
    }
  }

  continuation(): [number, number] {
    return [this.memory.continuation[0], this.memory.continuation[1]];
  }

  purchaseShift(): number {
    return 0;
  }
}

interface Knot {
  mean: number;
  strength: number;
  /** The credit as a share of revenue. */
  markUp: number;
}
