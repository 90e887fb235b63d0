// With passes the expected views without a purchase, a step of EM is
//   λ_k ← purchases_k / (purchases_k + passes_k).
// The information on λ_k alone is purchases_k / λ_k² + Σ (passes / (1 − λ_k))², over its rows.
// Symbols: docs/notation.md#multiple-purchases.
import { indicesWhere, TwosidedError, type Groups, type Id } from "@twosided/core-math";
import { gather, invertPositive } from "@twosided/core-math/internal";
import type { LogLikelihood } from "./likelihood";
import type { ProductEstimate, PurchaseTerms, SharedFit } from "./terms";

const MAX_STEPS = 500;
/** Steps end when they move the products by this sum of squared standard errors. */
const TOLERANCE = 1e-13;
const NEARLY_ONE = 1 - 1e-5;
/** Beyond this many products, the overlap between their errors is left out. */
const MAX_DENSE = 1000;
const NEGLIGIBLE_REACH = 1e-9;
/** Without the number viewed, a product's own λ biases q and s if it is shown fewer times. */
const FEWEST_SHOWINGS = 20;
const LARGEST_RARE_SHARE = 0.1;

/** A free λ for each product. They are profiled out, by EM, at each q and s. */
export class ProductTerms implements PurchaseTerms {
  readonly names = [];
  readonly start = [];
  isSolved = false;
  private readonly ids: Id[];
  private readonly productAt: Int32Array;
  private readonly purchases: Float64Array;
  private readonly passes: Float64Array;
  private readonly probabilities: Float64Array;

  constructor(
    private readonly likelihood: LogLikelihood,
    products: Groups,
  ) {
    const { rows, bought, hasViews } = likelihood.lists;
    this.ids = products.ids;
    this.productAt = gather(products.groupOf, rows);
    this.purchases = new Float64Array(this.ids.length);
    this.passes = new Float64Array(this.ids.length);
    this.productAt.forEach((product, place) => (this.purchases[product] += bought[place]));
    const showings = (product: number): number =>
      products.start[product + 1] - products.start[product];
    this.probabilities = this.purchases.map((count, product) => count / (showings(product) + 1));
    let rare = 0;
    let all = 0;
    this.purchases.forEach((count, product) => {
      all += count;
      if (showings(product) < FEWEST_SHOWINGS) rare += count;
    });
    if (hasViews || rare <= LARGEST_RARE_SHARE * all) return;
    throw new TwosidedError(
      "not-identified",
      `${rare} of ${all} purchases are of products shown fewer than ${FEWEST_SHOWINGS} times: too few to give each its own probability without the number viewed. Pool them with the option "features", which may be [].`,
    );
  }

  evaluate(point: Float64Array): { logLikelihood: number; slopes: number[] } {
    const { likelihood, productAt, purchases, passes, probabilities } = this;
    let isChecked = false;
    for (let step = 1; ; step++) {
      for (let place = 0; place < productAt.length; place++) {
        likelihood.probabilities[place] = probabilities[productAt[place]];
      }
      const logLikelihood = likelihood.evaluate(point[0], point[1]);
      passes.fill(0);
      for (let place = 0; place < productAt.length; place++) {
        passes[productAt[place]] += likelihood.passes[place];
      }
      let moved = 0;
      for (let product = 0; product < purchases.length; product++) {
        if (purchases[product] === 0) continue;
        const views = purchases[product] + passes[product];
        const next = Math.min(purchases[product] / views, 1 - 1e-12);
        moved += ((next - probabilities[product]) ** 2 * views) / next;
        probabilities[product] = next;
      }
      this.isSolved = moved < TOLERANCE;
      if (this.isSolved && !isChecked) [isChecked, this.isSolved] = [true, !this.releaseFromOne()];
      if (!this.isSolved && step < MAX_STEPS) continue;
      return { logLikelihood, slopes: [likelihood.viewingSlope, likelihood.buyingSlope] };
    }
  }

  /**
   * EM hardly moves a λ that is near 1, even where the likelihood rises inwards. This puts each
   * such product well inside, and returns whether there was one.
   */
  private releaseFromOne(): boolean {
    const { probabilities, purchases, passes, likelihood } = this;
    if (likelihood.lists.hasViews) return false;
    let isReleased = false;
    this.productAt.forEach((k, place) => {
      const rest = 1 - likelihood.probabilities[place];
      if (probabilities[k] < NEARLY_ONE || passes[k] <= 1.001 * purchases[k] * rest) return;
      probabilities[k] = 0.99;
      isReleased = true;
    });
    return isReleased;
  }

  /** A product's variance is that at known q and s, plus what their errors pass on to it. */
  describe({ point, covariance, probes }: SharedFit): ReturnType<PurchaseTerms["describe"]> {
    const { probabilities, purchases, passes } = this;
    const solveAt = (at: Float64Array): Float64Array => (this.evaluate(at), probabilities.slice());
    const [byViewing, byBuying] = probes.map((probe, term) => {
      if (!probe) return new Float64Array(probabilities.length);
      const [below, above] = probe.map(solveAt);
      return above.map((value, k) => (value - below[k]) / (probe[1][term] - probe[0][term]));
    });
    this.evaluate(point);
    const free = indicesWhere(
      purchases.length,
      (k) => purchases[k] > 0 && probabilities[k] < NEARLY_ONE,
    );
    const { hasViews } = this.likelihood.lists;
    const isDense = !hasViews && free.length <= MAX_DENSE;
    const variances = this.variancesAtKnownContinuation(free, isDense);
    const isSeen = this.findSeen();
    const products = this.ids.map((product, k): ProductEstimate => {
      if (!isSeen[k] && !(passes[k] >= 1)) {
        return { product, estimate: null, stdError: null, status: "unidentified" };
      }
      if (variances[k] === 0) {
        return {
          product,
          estimate: Math.round(probabilities[k]),
          stdError: null,
          status: "boundary",
        };
      }
      const passedOn =
        covariance[0] * byViewing[k] ** 2 +
        2 * covariance[1] * byViewing[k] * byBuying[k] +
        covariance[3] * byBuying[k] ** 2;
      const stdError = Math.sqrt(variances[k] + passedOn);
      return { product, estimate: probabilities[k], stdError, status: "estimated" };
    });
    return { coefficients: [], products, hasExactErrors: hasViews || isDense };
  }

  private findSeen(): Uint8Array {
    const { start, surelyViewed } = this.likelihood.lists;
    const isSeen = new Uint8Array(this.ids.length);
    surelyViewed.forEach((viewed, visit) => {
      for (let i = 0; i < viewed; i++) isSeen[this.productAt[start[visit] + i]] = 1;
    });
    return isSeen;
  }

  /** From the observed information, by Louis's identity. Products that are not free get 0. */
  private variancesAtKnownContinuation(free: Int32Array, isDense: boolean): Float64Array {
    const { productAt, probabilities, purchases } = this;
    const { passes } = this.likelihood;
    const diagonal = purchases.map((count, k) => count / probabilities[k] ** 2);
    productAt.forEach((k, place) => (diagonal[k] += (passes[place] / (1 - probabilities[k])) ** 2));
    const variances = new Float64Array(purchases.length);
    if (!isDense) {
      for (const k of free) variances[k] = 1 / diagonal[k];
      return variances;
    }
    const size = free.length;
    const information = this.overlaps(free);
    free.forEach((k, i) => (information[i * size + i] = diagonal[k]));
    const inverse = invertPositive(information, size);
    if (!inverse) {
      throw new TwosidedError(
        "not-identified",
        "The log cannot tell its products' probabilities apart.",
      );
    }
    free.forEach((k, i) => (variances[k] = inverse[i * size + i]));
    return variances;
  }

  /** The lower triangle of the information: whether two slots were viewed is in doubt jointly. */
  private overlaps(free: Int32Array): Float64Array {
    const { productAt, probabilities } = this;
    const { passes, lists } = this.likelihood;
    const termOf = new Int32Array(probabilities.length).fill(-1);
    free.forEach((k, term) => (termOf[k] = term));
    const information = new Float64Array(free.length ** 2);
    lists.surelyViewed.forEach((viewed, visit) => {
      const from = lists.start[visit] + viewed;
      const end = lists.start[visit + 1];
      for (let later = from; later < end && passes[later] > NEGLIGIBLE_REACH; later++) {
        const j = termOf[productAt[later]];
        const weight = passes[later] / (1 - probabilities[productAt[later]]);
        for (let earlier = from; j >= 0 && earlier < later; earlier++) {
          const i = termOf[productAt[earlier]];
          if (i < 0) continue;
          information[Math.max(i, j) * free.length + Math.min(i, j)] -=
            (weight * (1 - passes[earlier])) / (1 - probabilities[productAt[earlier]]);
        }
      }
    });
    return information;
  }
}
