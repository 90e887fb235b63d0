// The Bayes factor for a change is the mean of three: for q, for w, and for the products, which is
//   max(B_separate, B_shared · (1 + exp(−DOUBT) · B_besides) / 2).
// B_besides is for separate changes on top of a shared one. The second term counts if B_shared > e.
// Symbols: docs/notation.md#multiple-purchases.
import { clamp } from "@twosided/core-math/internal";
import { AFTER_PASS, AFTER_PURCHASE } from "../counts";
import { logMeanExp, SeparateChanges, sharedChange, type Contrast } from "./evidence";
import type { History } from "./history";
import { noiseAt } from "./noise";
import { CONTEXT, FIRST_PRODUCT, SERIES, SUCCESSES, TRIALS, type Tallies } from "./tallies";

/** How much a series' rate rises with a context, up to a constant. */
export type ContextEffect = (series: number, context: ArrayLike<number>) => number;

/** Fewer trials than this are what rounding left of none. */
export const NO_TRIALS = 1e-6;

/**
 * A few best sellers going cold look at first like a fall in all sales. So a shared shift must win
 * by these log-odds, and is that much less likely to come with separate ones than alone.
 */
const DOUBT = 3;

/** Each series before and since a time. The earlier rate is that expected of the later consumers. */
function contrastsOf(all: Tallies, recent: Tallies, effectOf: ContextEffect): Contrast[] {
  const { values, width } = recent;
  const context = new Float64Array(width - CONTEXT);
  const contrasts: Contrast[] = [];
  for (let at = 0; at < recent.end; at += width) {
    const series = values[at + SERIES];
    const trials = values[at + TRIALS];
    const total = all.open(series);
    const trialsBefore = all.values[total + TRIALS] - trials;
    if (trials === 0 || trialsBefore < NO_TRIALS) continue;
    const successes = values[at + SUCCESSES];
    let successesBefore = all.values[total + SUCCESSES] - successes;
    if (context.length > 0) {
      for (let i = 0; i < context.length; i++) context[i] = values[at + CONTEXT + i] / trials;
      const later = effectOf(series, context);
      for (let i = 0; i < context.length; i++) {
        context[i] = (all.values[total + CONTEXT + i] - values[at + CONTEXT + i]) / trialsBefore;
      }
      const expected = successesBefore + trialsBefore * (later - effectOf(series, context));
      // A line may leave 0 to 1, where one outcome would look like proof.
      successesBefore = clamp(
        expected,
        successesBefore / 20,
        (19 * trialsBefore + successesBefore) / 20,
      );
    }
    successesBefore = clamp(successesBefore, 0, trialsBefore);
    contrasts.push({ series, trialsBefore, successesBefore, trials, successes });
  }
  return contrasts;
}

/** The evidence that demand changed just before the visits in `recent`. */
export class Comparison {
  readonly contrasts: Contrast[];
  readonly logFactor: number;
  /** How the products moved, beside any shift that they share. */
  readonly products: SeparateChanges;
  /** That shift, as an odds ratio, if it is clear; otherwise 1. */
  readonly level: number = 1;
  /** By series. */
  readonly continuations: SeparateChanges[];

  /** @param scale the level of the oldest block in `recent` */
  constructor(history: History, recent: Tallies, scale: number, effectOf: ContextEffect) {
    const contrasts = (this.contrasts = contrastsOf(history.all, recent, effectOf));
    const noises = history.noises.map((noise) => noiseAt(noise, scale));
    this.continuations = [AFTER_PASS, AFTER_PURCHASE].map((kind) => {
      const own = contrasts.filter(({ series }) => series === kind);
      return new SeparateChanges(own, noises[kind]);
    });
    const ofProducts = contrasts.filter(({ series }) => series >= FIRST_PRODUCT);
    const shared = sharedChange(ofProducts, noises[FIRST_PRODUCT]);
    // A visit views a product once at most, so its outcomes are not dispersed.
    const noise = { dispersion: 1, swing: noises[FIRST_PRODUCT].swing };
    this.products = new SeparateChanges(ofProducts, noise, shared.passing);
    let { logFactor } = this.products;
    if (shared.logFactor > 1) {
      const besides = new SeparateChanges(ofProducts, noise, shared.level);
      const together = shared.logFactor + logMeanExp([0, besides.logFactor - DOUBT]);
      if (together > logFactor + DOUBT) [this.products, this.level] = [besides, shared.level];
      logFactor = Math.max(logFactor, together);
    }
    this.logFactor = logMeanExp([logFactor, ...this.continuations.map((kind) => kind.logFactor)]);
  }
}
