// With a earlier successes, and b failures after any shared shift, a series' log-odds have the
// precision I = 1 / (1 / (a + 1) + 1 / (b + 1)). A shift of variance V divides a and b by 1 + I·V.
// Symbols: docs/notation.md#multiple-purchases.
import { clamp } from "@twosided/core-math/internal";
import { NO_TRIALS, type Comparison } from "./comparison";
import { CONTEXT, FIRST_PRODUCT, SERIES, SUCCESSES, TRIALS, type Tallies } from "./tallies";

/** A change of demand that a learner noticed. */
export interface RankingChange {
  /** How many visits it had observed when it noticed. */
  visit: number;
  /** About how many it had observed when the change came. */
  since: number;
  /** Which way most of the evidence points. */
  direction: "up" | "down" | "mixed";
  /** The factor by which the odds of buying any product moved; 1 if they did not move together. */
  level: number;
  /** The products that clearly sell more, and less, than that factor explains. */
  rose: number[];
  fell: number[];
  /** Whether the chance of going on down the list moved. */
  continuation: boolean;
}

/** A series is named if it more likely moved than not, and chance gives its statistic once in 400. */
const CLEAR_RATIO = 9;
/** A change has a direction if this share of its evidence points that way. */
const MOSTLY = 0.75;

/**
 * Weakens each series' outcomes from before a change. They knew its log-odds with the precision I,
 * and a shift of variance V leaves 1 / (1/I + V), so they keep the weight 1 / (1 + I·V). A shift
 * that all products share is applied to their odds instead, which keeps what was known of their order.
 * @param recent the part of `all` that came since
 */
export function discount(
  all: Tallies,
  recent: Tallies,
  { contrasts, products, level, logFactor, continuations }: Comparison,
): Omit<RankingChange, "visit" | "since"> {
  const contrastOf = new Map(contrasts.map((contrast) => [contrast.series, contrast]));
  const judges = [...continuations, products].map((changes) => changes.judge());
  const evidence = { up: level > 1 ? 2 * logFactor : 0, down: level < 1 ? 2 * logFactor : 0 };
  const [rose, fell]: number[][] = [[], []];
  let continuation = false;
  const { values, width } = all;
  const none = new Float64Array(width);
  for (let at = 0; at < all.end; at += width) {
    const series = values[at + SERIES];
    const start = recent.find(series);
    const since = start < 0 ? none : recent.values.subarray(start, start + width);
    const trials = values[at + TRIALS] - since[TRIALS];
    if (trials < NO_TRIALS) continue;
    const contrast = contrastOf.get(series) ?? null;
    const { chance, variance, signedRatio } = judges[Math.min(series, FIRST_PRODUCT)](contrast);
    const isProduct = series >= FIRST_PRODUCT;
    const successes = clamp(values[at + SUCCESSES] - since[SUCCESSES], 0, trials);
    const failures = (trials - successes) / (isProduct ? level : 1);
    const precision = 1 / (1 / (successes + 1) + 1 / (failures + 1));
    const weight = 1 / (1 + precision * variance);
    const kept = weight * (successes + failures);
    values[at + TRIALS] = since[TRIALS] + kept;
    values[at + SUCCESSES] = since[SUCCESSES] + weight * successes;
    for (let i = CONTEXT; i < width; i++) {
      values[at + i] = since[i] + ((values[at + i] - since[i]) * kept) / trials;
    }
    evidence[signedRatio > 0 ? "up" : "down"] += chance * Math.max(0, Math.abs(signedRatio) - 2);
    if (chance < 0.5 || Math.abs(signedRatio) < CLEAR_RATIO) continue;
    if (isProduct) (signedRatio > 0 ? rose : fell).push(series - FIRST_PRODUCT);
    else continuation = true;
  }
  const upward = evidence.up / (evidence.up + evidence.down);
  const direction = upward > MOSTLY ? "up" : upward < 1 - MOSTLY ? "down" : "mixed";
  for (const list of [rose, fell]) list.sort((a, b) => a - b);
  return { direction, level, rose, fell, continuation };
}
