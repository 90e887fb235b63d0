// At the log-odds x of λ, the posterior is proportional to
//   λ^purchases · (1 − λ)^(views − purchases) · prior(x − trend).
// Its strength is E[λ] (1 − E[λ]) / var λ.
// Symbols: docs/notation.md#multiple-purchases.
import { clamp } from "@twosided/core-math/internal";
import type { Offers } from "../offers";
import type { Exposure } from "./exposure";
import { LikelihoodNodes, MAX_NODES } from "./likelihood";
import type { Prior } from "./prior";

/** The share of the rate KL(mean, λ) at which views are taken to remove doubt; chosen by simulation. */
const LEARNING_RATE = 0.8;

/** What is believed of one product's purchase probability, and what another view of it is worth. */
export class Posterior {
  mean = 0.5;
  /** The number of views that would give this precision without a prior. */
  strength = 0.5;
  private readonly nodes = new LikelihoodNodes();
  private readonly weights = new Float64Array(MAX_NODES);

  fromPrior(prior: Prior, purchases: number, views: number, logRevenue: number): void {
    const { nodes, weights } = this;
    const centre = prior.centre(logRevenue);
    nodes.place(purchases, views, centre);
    for (let node = nodes.first; node <= nodes.last; node++) {
      weights[node] = nodes.likelihoods[node] * prior.density(nodes.logOdds[node] - centre);
    }
    this.summarise();
  }

  /** The beta distribution with these moments, once the mean is a little inside 0 and 1. */
  fromMoments(mean: number, variance: number): void {
    const { nodes, weights } = this;
    const margin = Math.min(0.4, 0.8 * Math.sqrt(variance));
    const inside = clamp(mean, margin, 1 - margin);
    const views = Math.max(2, (inside * (1 - inside)) / variance - 1);
    nodes.place(inside * views, views, Infinity);
    for (let node = nodes.first; node <= nodes.last; node++)
      weights[node] = nodes.likelihoods[node];
    this.summarise();
  }

  private summarise(): void {
    const { weights } = this;
    const { probabilities, first, last } = this.nodes;
    let total = 0;
    let mean = 0;
    let square = 0;
    for (let node = first; node <= last; node++) total += weights[node];
    const scale = 1 / total;
    for (let node = first; node <= last; node++) {
      const weighted = (weights[node] *= scale) * probabilities[node];
      mean += weighted;
      square += weighted * probabilities[node];
    }
    this.mean = mean;
    this.strength = (mean * (1 - mean)) / Math.max(square - mean * mean, 1e-30);
  }

  /**
   * The value of the information in one more view, in units of revenue.
   *
   * A product adds G(λ) to the list if λ is known, so ignorance loses E[G(λ)] − G(E[λ]) a consumer.
   * By the Bellman equation of one product against fixed rivals, the credit b satisfies
   * G(mean, with b) + (the loss that will never be worth removing) = E[G(λ)]. A view shrinks the
   * odds of each λ at the rate KL(mean, λ), which puts that last term near b / (rate · consumers).
   */
  viewValue(revenue: number, offers: Offers, exposure: Exposure, consumersLeft: number): number {
    const { nodes, weights, mean } = this;
    const { leave, leavePerPurchase } = offers;
    const rent = exposure.rent[0];
    const meanExit = leave + leavePerPurchase * mean;
    const meanScore = (mean * revenue) / meanExit;
    const meanStep = exposure.stepOf(meanScore, 0);
    const meanArea = exposure.areaBelow(meanScore, meanStep);
    const shortfall = Math.max(0, rent / meanExit - meanArea);
    const entropy = -mean * Math.log(mean) - (1 - mean) * Math.log(1 - mean);
    let loss = 0;
    let lossDecay = 0;
    for (let node = nodes.last, step = 0; node >= nodes.first; node--) {
      const exit = leave + leavePerPurchase * nodes.probabilities[node];
      const score = (nodes.probabilities[node] * revenue) / exit;
      step = exposure.stepOf(score, step);
      const known = Math.max(rent, exit * exposure.areaBelow(score, step));
      const atMeansSlot = exit * (meanArea + exposure.reaches[meanStep] * (score - meanScore));
      const share = weights[node] * (known - (shortfall > 0 ? rent : atMeansSlot));
      loss += share;
      lossDecay += share * (nodes.hazards[node] - mean * nodes.logOdds[node] - entropy);
    }
    if (!(loss > 0 && lossDecay > 0)) return 0;
    const friction = loss / (lossDecay * LEARNING_RATE * consumersLeft);
    const onList = meanExit * exposure.rise(meanScore, loss / meanExit + shortfall, friction);
    return Math.min(onList, loss / friction);
  }
}
