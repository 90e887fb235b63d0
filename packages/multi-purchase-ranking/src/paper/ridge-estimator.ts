// In round t with N products, a regression on d inputs u gives the bound u·β + ξ τ √(uᵀΣ⁻¹u), where
//   τ = ½ √(d log(1 + tN / (dα)) + 4 log t) + √α.
// Symbols: docs/notation.md#multiple-purchases.
import { clamp } from "@twosided/core-math/internal";
import { AFTER_PASS, AFTER_PURCHASE, VisitTally } from "../counts";
import type { EndOfList, Visit } from "../feedback";
import { setContinuation, type Offers } from "../offers";
import type { Shop } from "../policy";
import type { Estimator, Optimism } from "./estimators";
import { Ridge } from "./ridge";

/** Algorithm 2 of the paper: ridge regressions for λ on (x, features), q on x, and w on xxᵀ. */
export class RidgeEstimator implements Estimator {
  readonly memory: Record<string, Float64Array>;
  readonly endOfList: EndOfList;
  private readonly purchase: Ridge;
  private readonly afterPass: Ridge;
  private readonly afterPurchase: Ridge;
  private readonly tally = new VisitTally();

  constructor(
    private readonly shop: Shop,
    private readonly penalty: number,
    private readonly asAuthors: boolean,
  ) {
    const { contextSize, featureCount } = shop;
    this.endOfList = asAuthors ? "leaves" : "ignored";
    this.purchase = new Ridge(contextSize + featureCount, penalty);
    this.afterPass = new Ridge(contextSize, penalty);
    const pairs = (contextSize * (contextSize + 1)) / 2;
    this.afterPurchase = new Ridge(pairs, asAuthors ? 10 * penalty : penalty);
    this.memory = {
      purchaseFactor: this.purchase.factor,
      purchaseMoments: this.purchase.moments,
      afterPassFactor: this.afterPass.factor,
      afterPassMoments: this.afterPass.moments,
      afterPurchaseFactor: this.afterPurchase.factor,
      afterPurchaseMoments: this.afterPurchase.moments,
    };
  }

  learn(visit: Visit): void {
    const { contextSize, featureCount, features } = this.shop;
    this.enter(visit.context);
    for (let slot = 0; slot < visit.viewed; slot++) {
      const start = visit.ranking[slot] * featureCount;
      for (let i = 0; i < featureCount; i++) {
        this.purchase.input[contextSize + i] = features[start + i];
      }
      this.purchase.add(1, visit.bought[slot]);
    }
    const { chances, continuations } = this.tally.of(visit, this.endOfList);
    this.afterPass.add(chances[AFTER_PASS], continuations[AFTER_PASS]);
    this.afterPurchase.add(chances[AFTER_PURCHASE], continuations[AFTER_PURCHASE]);
  }

  revise(): void {}

  write(context: ArrayLike<number>, optimism: Optimism, offers: Offers): void {
    const { contextSize, featureCount, features, size } = this.shop;
    const { purchase, afterPass, afterPurchase } = this;
    this.enter(context);
    const radius = optimism.purchase * this.radius(purchase.size);
    // The authors let optimistic values of λ exceed 1.
    const ceiling = this.asAuthors && radius > 0 ? Infinity : 1;
    purchase.share(contextSize);
    for (let product = 0; product < size; product++) {
      const bound = purchase.bound(radius, contextSize, features, product * featureCount);
      offers.probabilities[product] = clamp(bound, 0, ceiling);
    }
    const viewing = afterPass.boundAtInput(optimism.viewing * this.radius(contextSize));
    const pairs = this.asAuthors ? contextSize ** 2 : afterPurchase.size;
    const buying = afterPurchase.boundAtInput(optimism.buying * this.radius(pairs));
    const q = clamp(viewing, 0, optimism.maxContinueViewing);
    setContinuation(offers, q, clamp(buying, 0, q));
  }

  /** The paper's τ. */
  private radius(dimension: number): number {
    const { counts, onOffer } = this.shop;
    const round = counts.visits[0] + 1;
    const volume = dimension * Math.log1p((round * onOffer.length) / (dimension * this.penalty));
    return 0.5 * Math.sqrt(volume + 4 * Math.log(round)) + Math.sqrt(this.penalty);
  }

  /** Each pair xᵢxⱼ enters once, times √2, which gives the same fit and widths as all of xxᵀ. */
  private enter(context: ArrayLike<number>): void {
    const pairs = this.afterPurchase.input;
    for (let i = 0, pair = 0; i < context.length; i++) {
      this.purchase.input[i] = this.afterPass.input[i] = context[i];
      for (let j = 0; j < i; j++) pairs[pair++] = Math.SQRT2 * context[i] * context[j];
      pairs[pair++] = context[i] * context[i];
    }
  }
}
