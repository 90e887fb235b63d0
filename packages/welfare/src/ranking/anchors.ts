import type { Lists } from "@twosided/core-math";

/** The furthest that β · score may move before a product is drawn afresh: weights stay near 1. */
const STRAY = 0.5;

/**
 * The prices at which rankings are drawn, and their scores. Redrawn at every step, rankings would
 * swap rows and make demand jump. So a product keeps its anchor until its score strays, and the draws
 * are reweighted. Each new anchor holds for longer, so that no price hops between two for ever.
 */
export class Anchors {
  private limits: Float64Array;
  private readonly longest: number;

  constructor(
    private readonly lists: Lists,
    slotCoefficients: Float64Array,
    public prices: Float64Array,
    public score: Float64Array,
  ) {
    const sharpness = slotCoefficients.reduce((most, beta) => Math.max(most, Math.abs(beta)), 0);
    this.limits = new Float64Array(lists.productCount).fill(STRAY / sharpness);
    this.longest = (3 * STRAY) / sharpness;
  }

  follow(prices: Float64Array, score: Float64Array): void {
    const { product, productCount } = this.lists;
    const strayed = new Uint8Array(productCount);
    for (let row = 0; row < product.length; row++) {
      if (Math.abs(score[row] - this.score[row]) > this.limits[product[row]])
        strayed[product[row]] = 1;
    }
    if (!strayed.includes(1)) return;
    this.limits = this.limits.map((limit, j) =>
      strayed[j] ? Math.min(1.3 * limit, this.longest) : limit,
    );
    // Under paid rank, the bids follow the prices in this array.
    this.prices = this.prices.map((held, j) => (strayed[j % productCount] ? prices[j] : held));
    this.score = this.score.slice();
    for (let row = 0; row < product.length; row++)
      if (strayed[product[row]]) this.score[row] = score[row];
  }
}
