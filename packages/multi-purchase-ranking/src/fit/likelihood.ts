// Each slot surely viewed gives a factor λ if it was bought and 1 − λ if not. Each step seen gives o for
// going on and 1 − o for leaving, where o is qs after a purchase and q after a pass. Where views are
// unknown, the slots after the last sure one, n, give 1 − o + o Q_{n+1}.
// The chance of no purchase from slot n on is
//   Q_n = (1 − λ_n)(1 − q + q Q_{n+1}),   with Q = 1 past the end of the list.
// Conditioning on a purchase divides by 1 − Q₁.
// Symbols: docs/notation.md#multiple-purchases.
import { longestGroup } from "@twosided/core-math/internal";
import type { Lists } from "../log";

/**
 * The likelihood of a log. Where the number viewed is unknown, a consumer is known to have reached
 * her last purchase, and her stopping place after it is summed out.
 */
export class LogLikelihood {
  /** The input: λ by place. */
  readonly probabilities: Float64Array;
  /** By place, the expected views without a purchase. The slope in λ is bought/λ − passes/(1 − λ). */
  readonly passes: Float64Array;
  viewingSlope = 0;
  buyingSlope = 0;
  /** The chance of no purchase from a slot on, once it is reached. */
  private readonly quiet: Float64Array;
  /** The steps that the log shows, after a pass and after a purchase. */
  private readonly steps = { wentOn: [0, 0], left: [0, 0] };

  /** @param onlyBuyers conditions on at least one purchase in each visit */
  constructor(
    readonly lists: Lists,
    private readonly onlyBuyers = false,
  ) {
    const { start, bought, surelyViewed, hasViews } = lists;
    this.probabilities = new Float64Array(bought.length);
    this.passes = new Float64Array(bought.length);
    surelyViewed.forEach((viewed, visit) => {
      const last = start[visit] + viewed - 1;
      for (let place = start[visit]; place < last; place++) this.steps.wentOn[bought[place]]++;
      if (hasViews && last + 1 < start[visit + 1]) this.steps.left[bought[last]]++;
    });
    this.quiet = new Float64Array(longestGroup(start) + 1);
  }

  /** The log-likelihood. It also sets `passes` and the slopes in q and s. */
  evaluate(q: number, s: number): number {
    const { start, bought, surelyViewed, hasViews } = this.lists;
    const { probabilities, passes } = this;
    let total = this.knownSteps(q, s);
    passes.fill(0);
    for (let visit = 0; visit < surelyViewed.length; visit++) {
      const first = start[visit];
      const end = start[visit + 1];
      const last = first + surelyViewed[visit] - 1;
      let chance = 1;
      for (let place = first; place <= last; place++) {
        passes[place] = 1 - bought[place];
        chance *= bought[place] ? probabilities[place] : 1 - probabilities[place];
        if (chance < 1e-200) [total, chance] = [total + Math.log(chance), 1];
      }
      if (!hasViews) {
        const onward = bought[last] ? q * s : q;
        const quiet = this.findQuiet(last + 1, end, q);
        const rest = 1 - onward + onward * quiet;
        chance *= rest;
        this.viewingSlope += ((bought[last] ? s : 1) * (quiet - 1)) / rest;
        this.buyingSlope += (bought[last] * q * (quiet - 1)) / rest;
        this.addQuietViews(last + 1, end, q, (onward * quiet) / rest);
      }
      if (this.onlyBuyers) {
        // For each visit in the log, quiet / (1 − quiet) without a purchase were left out.
        const quiet = this.findQuiet(first, end, q);
        chance /= 1 - quiet;
        this.addQuietViews(first, end, q, quiet / (1 - quiet));
      }
      total += Math.log(chance);
    }
    return total;
  }

  private knownSteps(q: number, s: number): number {
    const { wentOn, left } = this.steps;
    const slopeInW = wentOn[1] / (q * s) - left[1] / (1 - q * s);
    this.viewingSlope = wentOn[0] / q - left[0] / (1 - q) + s * slopeInW;
    this.buyingSlope = q * slopeInW;
    const afterPass = wentOn[0] * Math.log(q) + left[0] * Math.log1p(-q);
    return afterPass + wentOn[1] * Math.log(q * s) + left[1] * Math.log1p(-q * s);
  }

  private findQuiet(from: number, end: number, q: number): number {
    const { quiet, probabilities } = this;
    let chance = (quiet[end - from] = 1);
    for (let place = end - 1; place >= from; place--) {
      chance = quiet[place - from] = (1 - probabilities[place]) * (1 - q + q * chance);
    }
    return chance;
  }

  /** Follows `consumers` who reach `from` and buy nothing more, after `findQuiet` for that stretch. */
  private addQuietViews(from: number, end: number, q: number, consumers: number): void {
    const { quiet, passes } = this;
    let slope = 0;
    for (let place = from, reach = consumers; place < end; place++) {
      passes[place] += reach;
      const next = quiet[place + 1 - from];
      const share = reach / (1 - q + q * next);
      slope += share * (next - 1);
      reach = share * q * next;
    }
    this.viewingSlope += slope;
  }
}
