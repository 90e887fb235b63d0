// After n records, an epoch has the length clamp(n / 2, shortest, max(32 · shortest, 0.15 n)).
// Its support for a change is a log-likelihood ratio, and
//   suspicion ← max(0, suspicion + support − CHANCE).
// Symbols: docs/notation.md#private-and-fair-pricing.
import { clamp } from "@twosided/core-math/internal";
import type { Model } from "../model";
import { forget, likeliestShift } from "./change";
import {
  absorb,
  read,
  startEstimator,
  whiteningOf,
  type Estimator,
  type Reading,
} from "./estimator";
import type { RecordCoder } from "./record";
import { surveyedScales } from "./survey";

/** An epoch is this share of all before it; and the smaller share once it is many times the shortest. */
const GROWTH = 0.5;
const LATE_GROWTH = { share: 0.15, from: 32 };
/** An estimate is settled, and so is tested against new data, once it rests on this many shortest epochs. */
const SETTLED = 4;
/** Log-likelihoods of a change: what chance gives, enough to trust old epochs less, and, added over epochs, to start again. */
const CHANCE = 0.5;
const SUSPECTED = 2.2;
const CERTAIN = 7;
/** The survey's length over its noise, for each √d; and the shortest epoch's, for each d · √(d/5). */
const SURVEY_SIGNAL = 6;
const EPOCH_SIGNAL = 7;
/** Under heavy noise an epoch explores for only this many epochs' worth: later ones learn more cheaply. */
const LOOKAHEAD = 3;

/** The standard deviation of the noise in each coordinate of a sum of `count` records. */
export type NoiseLevel = (count: number) => number;

export interface Progress extends Estimator {
  /** The records planned for all epochs since the survey or the last change of demand, up to the current one. */
  planned: number;
  /** The support that the latest epochs have given to a change of demand. */
  suspicion?: number;
}

/** Keeps an epoch's integer sums exact. */
const LONGEST_EPOCH = 2 ** 28;

/** The least count that is `ratio` times its own noise. */
function countAbove(noise: NoiseLevel, ratio: number): number {
  let count = 1;
  while (count < ratio * noise(count) && count < LONGEST_EPOCH) count *= 1.02;
  return Math.ceil(count);
}

/** Sets the epochs' lengths and moves from each plan to the next, for central and local privacy alike. */
export class Schedule {
  private readonly shortest: number;

  constructor(
    private readonly model: Model,
    private readonly coder: RecordCoder,
    private readonly horizon: number,
    private readonly noise: { survey: NoiseLevel; records: NoiseLevel },
  ) {
    const { dimension } = model;
    const signal = EPOCH_SIGNAL * dimension * Math.sqrt(Math.max(dimension, 3) / 5);
    this.shortest = 3 * dimension + 10 + countAbove(noise.records, signal);
  }

  start(): Progress {
    const estimator = startEstimator(this.model);
    estimator.plan.length =
      4 + countAbove(this.noise.survey, SURVEY_SIGNAL * Math.sqrt(this.model.dimension));
    return { ...estimator, planned: 0 };
  }

  /** Null for an epoch whose noisy count shows that it had no records. */
  private read({ plan, planned }: Progress, sum: Float64Array): Reading | null {
    const release = this.coder.decode(sum, this.noise.records(plan.length));
    const { value, sigma } = release.gauges.count;
    const count = Math.abs(value - plan.length) < 2.5 * sigma ? plan.length : value;
    if (count !== plan.length && count <= Math.max(1, 3 * sigma)) return null;
    const reading = read(this.model, plan, release, count);
    const growth = planned / Math.max(1, planned - plan.length);
    reading.evidence.age = Math.min(1, Math.log(growth) / Math.log1p(GROWTH));
    return reading;
  }

  /** Ends an epoch, given its noisy sum and the number of quotes made so far. */
  advance(progress: Progress, sum: Float64Array, quotes: number): void {
    const { model, noise } = this;
    const { plan } = progress;
    if (plan.epoch > 0) return this.planNext(progress, quotes, this.read(progress, sum));
    plan.whitening = whiteningOf(surveyedScales(model, sum, noise.survey(plan.length)));
    this.planNext(progress, quotes, null);
  }

  /** `advance`, unless the sum contradicts the estimate. Then it returns the size of the shift, and not 0. */
  advanceUnlessChanged(progress: Progress, sum: Float64Array, quotes: number): number {
    const reading = this.read(progress, sum);
    if (reading && this.isSettled(progress)) {
      const { shift, support } = likeliestShift(this.model, progress, reading.evidence);
      progress.suspicion = Math.max(0, (progress.suspicion ?? 0) + support - CHANCE);
      if (progress.suspicion > CERTAIN) return shift;
      if (support > SUSPECTED) forget(this.model, progress, shift);
    }
    this.planNext(progress, quotes, reading);
    return 0;
  }

  isSettled({ planned, plan }: Progress): boolean {
    return planned - plan.length >= SETTLED * this.shortest;
  }

  /** Goes back to short epochs, after the index has moved by about `shift`. */
  restart(progress: Progress, shift: number, quotes: number): void {
    forget(this.model, progress, shift);
    progress.planned = 0;
    progress.suspicion = 0;
    this.planNext(progress, quotes, null);
  }

  private planNext(progress: Progress, quotes: number, reading: Reading | null): void {
    const { model, noise } = this;
    const { plan, planned } = progress;
    if (reading) absorb(model, progress, reading);
    const { shortest } = this;
    const longest = Math.max(LATE_GROWTH.from * shortest, LATE_GROWTH.share * planned);
    const length = Math.min(LONGEST_EPOCH, Math.ceil(clamp(GROWTH * planned, shortest, longest)));
    const { efficiency } = plan;
    const gain = (length / plan.length) * (noise.records(plan.length) / noise.records(length)) ** 2;
    plan.efficiency = (gain * efficiency) / (gain * efficiency + 1 - efficiency);
    // Past the horizon, as many customers again are expected.
    const later = quotes < this.horizon ? Math.max(0, this.horizon - quotes - length) : quotes;
    plan.beneficiaries = Math.min(later, (LOOKAHEAD * length) / (1 - 0.9 * plan.efficiency));
    plan.length = length;
    plan.epoch++;
    progress.planned += length;
  }
}
