// Bayes factors for a change at a given time, from each series' outcomes before it and since.
// If a share π of the series move, each with its own factor Bᵢ (`Shift`), the whole factor is
//   B = Π (1 − π + π Bᵢ),   averaged over three shares and the SIZES.
// A shift that all series share, with the variance σ², has
//   log B = ½ σ²U² / (φ (φ + σ²I)) − ½ log(1 + σ²I / φ),
// for Mantel and Haenszel's score U = gained − lost, its information I, and the dispersion φ.
// Symbols: docs/notation.md#multiple-purchases.
import { sum } from "@twosided/core-math";
import { clamp } from "@twosided/core-math/internal";
import { posteriorShares } from "../adaptive/shrinkage";
import type { Noise } from "./noise";

/** One series. Counts may be fractions, since older ones are discounted. */
export interface Contrast {
  series: number;
  trialsBefore: number;
  successesBefore: number;
  trials: number;
  successes: number;
}

/** Candidates for how far a change moves a series' log-odds, as variances. */
const SIZES = [0.15 ** 2, 0.5 ** 2, 1.5 ** 2];
/** The same for a change that all products share. */
const LEVEL_SIZE = 0.5 ** 2;
/** A sparse change is expected to touch this many of the products that were viewed. */
const FEW = 2;
const LARGEST_LOG_FACTOR = 200;

const xLogRatio = (x: number, expected: number): number =>
  x > 1e-9 ? x * Math.log(x / expected) : 0;

/**
 * The log-likelihood of the shift δ in log-odds is taken as a parabola, with the height G / 2 of the
 * exact likelihood ratio and the curvature I. With δ ~ N(0, σ²) and s = σ²I, the Bayes factor is
 * exp(½ G s / (1 + s)) / √(1 + s), and E[δ² | data] = σ² (1 + G s / (1 + s)) / (1 + s).
 */
class Shift {
  /** G, negative if the rate fell. */
  signedRatio = 0;
  readonly factors = new Float64Array(SIZES.length);
  readonly squares = new Float64Array(SIZES.length);

  /** @param level multiplies the earlier odds first */
  weigh(contrast: Contrast, level: number, noise: Noise): this {
    const { successesBefore: a, successes: c, trials } = contrast;
    const b = (contrast.trialsBefore - a) / level;
    const d = trials - c;
    const earlier = a + b;
    const rate = (a + c) / (earlier + trials);
    const ratio =
      xLogRatio(a, earlier * rate) +
      xLogRatio(b, earlier * (1 - rate)) +
      xLogRatio(c, trials * rate) +
      xLogRatio(d, trials * (1 - rate));
    const atNoShift = (rate * (1 - rate) * earlier * trials) / (earlier + trials);
    const atBestShift = 1 / (1 / a + 1 / b + 1 / c + 1 / d);
    const curvature = Math.max(atNoShift, atBestShift);
    const dispersion = noise.dispersion + noise.swing * curvature;
    const information = curvature / dispersion;
    this.signedRatio = (Math.sign(c - trials * rate) * 2 * ratio) / dispersion;
    for (let size = 0; size < SIZES.length; size++) {
      const kept = 1 / (1 + SIZES[size] * information);
      const gain = ((1 - kept) * ratio) / dispersion;
      this.factors[size] = Math.exp(Math.min(gain, LARGEST_LOG_FACTOR)) * Math.sqrt(kept);
      this.squares[size] = SIZES[size] * kept * (1 + 2 * gain);
    }
    return this;
  }
}

const shift = /* @__PURE__ */ new Shift();

/** What is believed of one series, once a change is taken to have happened. */
export interface Verdict {
  /** That this series moved. */
  chance: number;
  /** The expected square of the shift in its log-odds. */
  variance: number;
  /** Its own likelihood-ratio statistic, negative if it fell. */
  signedRatio: number;
}

/** The evidence that some share of these series moved, each in its own way. */
export class SeparateChanges {
  /** Against no change in any of them. */
  readonly logFactor: number;
  private readonly shares: number[];
  /** For each share in turn, by size. */
  private readonly logFactors: number[] = [];

  constructor(
    contrasts: Contrast[],
    private readonly noise: Noise,
    private readonly level = 1,
  ) {
    const shares = (this.shares = [Math.min(0.1, FEW / contrasts.length), 0.3, 1]);
    const products = new Float64Array(shares.length * SIZES.length).fill(1);
    const logs = new Float64Array(products.length);
    for (const contrast of contrasts) {
      const { factors } = shift.weigh(contrast, level, noise);
      for (let i = 0, at = 0; i < shares.length; i++) {
        for (let size = 0; size < SIZES.length; size++, at++) {
          const product = (products[at] *= 1 - shares[i] + shares[i] * factors[size]);
          if (product < 1e100 && product > 1e-100) continue;
          logs[at] += Math.log(product);
          products[at] = 1;
        }
      }
    }
    products.forEach((product, at) => this.logFactors.push(logs[at] + Math.log(product)));
    this.logFactor = logMeanExp(this.logFactors);
  }

  /** Returns the verdict on a series, as a function of its contrast, or of null if it has none. */
  judge(): (contrast: Contrast | null) => Verdict {
    const { shares, logFactors } = this;
    // A change has been noticed, but it may lie elsewhere.
    const weights = posteriorShares([...logFactors, Math.log(2 * logFactors.length)]);
    return (contrast) => {
      if (contrast) shift.weigh(contrast, this.level, this.noise);
      const verdict = { chance: 0, variance: 0, signedRatio: contrast ? shift.signedRatio : 0 };
      for (let at = 0; at < logFactors.length; at++) {
        const share = shares[Math.floor(at / SIZES.length)];
        const size = at % SIZES.length;
        const moved = share * (contrast ? shift.factors[size] : 1);
        const chance = (weights[at] * moved) / (1 - share + moved);
        verdict.chance += chance;
        verdict.variance += chance * (contrast ? shift.squares[size] : SIZES[size]);
      }
      return verdict;
    };
  }
}

/**
 * The odds ratio that all series share, by Mantel and Haenszel's estimate and test. `passing` is
 * the part of it that the usual swings would explain.
 */
export function sharedChange(
  contrasts: Contrast[],
  noise: Noise,
): { level: number; logFactor: number; passing: number } {
  let gained = 0;
  let lost = 0;
  let information = 0;
  for (const { trialsBefore, successesBefore, trials, successes } of contrasts) {
    const total = trialsBefore + trials;
    const rate = (successesBefore + successes) / total;
    gained += (successes * (trialsBefore - successesBefore)) / total;
    lost += (successesBefore * (trials - successes)) / total;
    information += (rate * (1 - rate) * trialsBefore * trials) / total;
  }
  const dispersion = noise.dispersion + noise.swing * information;
  const level = (gained + 0.5) / (lost + 0.5);
  const reach = 2 * Math.sqrt(noise.swing);
  const spread = dispersion + LEVEL_SIZE * information;
  return {
    level,
    passing: Math.exp(clamp(Math.log(level), -reach, reach) * (1 - noise.dispersion / dispersion)),
    logFactor:
      0.5 * ((LEVEL_SIZE * (gained - lost) ** 2) / (dispersion * spread)) -
      0.5 * Math.log(spread / dispersion),
  };
}

export function logMeanExp(logs: number[]): number {
  const highest = Math.max(...logs);
  return highest + Math.log(sum(logs.map((log) => Math.exp(log - highest))) / logs.length);
}
