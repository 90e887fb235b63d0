import {
  NOTHING_SPENT,
  type Arrival,
  type Kept,
  type Learner,
  type Sale,
  type Surroundings,
} from "../learner";
import type { PublicBounds } from "../model";
import type { PriceCurve } from "../price-curve";
import { gaussianSigma, type Budget } from "../privacy/accounting";
import type { GaussianMechanism } from "../privacy/gaussian-mechanism";
import type { Lottery } from "../serving/lottery";
import { suddenShift, type DemandChange } from "./change";
import { Explorer } from "./explorer";
import { adjustWait, ageCell, type Lateness, type WaitLimits } from "./lateness";
import { mechanismsFor, type Stream } from "./mechanisms";
import { RecordCoder } from "./record";
import { RunningSums } from "./running-sums";
import { Schedule, type Progress } from "./schedule";
import { encodeSurvey } from "./survey";

export interface EpochOptions extends PublicBounds, Budget {
  horizon: number;
  visitsPerCustomer: number;
  expiresAfter: number;
  insecureSeed?: number;
}

/** One kind of sum: the open one, which is secret, the visits that it spans, and the last release. */
interface Tally {
  sum: Float64Array;
  visits: number;
  released: Float64Array;
}

/** Visits are numbered as they arrive, and enter the sums in that order. */
interface State {
  progress: Progress;
  tallies: Record<Stream, Tally>;
  releases: number;
  arrived: number;
  entered: number;
  /** The first visit in the open sum of records. */
  epochStart: number;
  /** The latest visits, as refusals until they are known to be more. Null once entered. */
  waiting: (Sale | null)[];
  lateness: Lateness;
  /** The epoch's releases of residuals, as `RunningSums`. */
  residuals: number[][];
  changes: DemandChange[];
}

/** Residuals and ages are released this often, in units of their noise. */
const BLOCK_SIGNAL = 8;
/** Missing this share of purchases has biased the estimate enough to start again. */
const BIASING_SHARE = 0.2;

/**
 * The default policy's learner. When a visit enters a sum depends on its number and on earlier
 * releases, never on its outcome: so a refusal that comes late, or never, weighs as much as a purchase.
 */
export class EpochLearner implements Learner {
  readonly budget: Budget;
  readonly visitLimit: number;
  state: State;
  private readonly coder: RecordCoder;
  private readonly explorer: Explorer;
  private readonly schedule: Schedule;
  private readonly mechanisms: Record<Stream, GaussianMechanism>;
  private readonly block: number;
  private readonly limits: WaitLimits;

  constructor(
    options: EpochOptions,
    private readonly surroundings: Surroundings,
  ) {
    const { model } = surroundings;
    this.budget = { epsilon: options.epsilon, delta: options.delta };
    this.visitLimit = options.visitsPerCustomer;
    this.coder = new RecordCoder(model);
    this.explorer = new Explorer(model, options.priceRange);
    this.mechanisms = mechanismsFor(
      model,
      this.coder,
      gaussianSigma(this.budget) * this.visitLimit,
    );
    const { survey, records, residuals, ages } = this.mechanisms;
    this.schedule = new Schedule(model, this.coder, options.horizon, {
      survey: () => survey.sigma,
      records: () => records.sigma,
    });
    this.block = Math.ceil(BLOCK_SIGNAL * residuals.sigma) + 50;
    const longest = options.expiresAfter;
    this.limits = {
      shortest: Math.min(Math.ceil(ages.sigma / 2), longest),
      longest,
      sigma: ages.sigma,
    };
    const tallies = Object.entries(this.mechanisms).map(([stream, { size }]) => [
      stream,
      { sum: new Float64Array(size), visits: 0, released: new Float64Array(size) },
    ]);
    this.state = {
      progress: this.schedule.start(),
      tallies: Object.fromEntries(tallies),
      releases: 0,
      arrived: 0,
      entered: 0,
      epochStart: 0,
      waiting: [],
      lateness: { wait: null, looks: [] },
      residuals: [],
      changes: [],
    };
  }

  /** Takes over a run that released only the survey and the records, with its open sum. */
  adopt(progress: Progress, sum: Float64Array, visits: number): void {
    const stream = progress.plan.epoch === 0 ? "survey" : "records";
    this.state.progress = progress;
    this.mechanisms[stream].add(this.state.tallies[stream].sum, sum);
    this.state.tallies[stream].visits = visits;
  }

  get epoch(): number {
    return this.state.progress.plan.epoch;
  }

  offer(curve: PriceCurve): Lottery {
    return this.explorer.lottery(this.state.progress.plan, curve);
  }

  private release(stream: Stream): Float64Array {
    const tally = this.state.tallies[stream];
    const words = this.surroundings.noise(`release ${this.state.releases++}`);
    tally.released = this.mechanisms[stream].release(tally.sum, words);
    tally.sum.fill(0);
    tally.visits = 0;
    return tally.released;
  }

  arrive({ features, magnitudes, quotes }: Arrival): Kept {
    const { state } = this;
    const { progress, tallies, lateness, waiting } = state;
    const { model } = this.surroundings;
    const number = state.arrived++;
    if (this.epoch === 0) {
      this.mechanisms.survey.add(tallies.survey.sum, encodeSurvey(model, magnitudes()));
      state.epochStart = ++state.entered;
      if (++tallies.survey.visits >= progress.plan.length)
        this.schedule.advance(progress, this.release("survey"), quotes);
    } else waiting.push({ features, demand: model.refusal });

    if (++tallies.ages.visits >= this.nextLook()) {
      const { visits } = tallies.ages;
      const missed = adjustWait(lateness, this.limits, this.release("ages"), visits);
      if (missed > BIASING_SHARE) this.restart(2 * missed, quotes);
    }
    while (state.arrived - state.entered > (lateness.wait ?? Infinity)) this.enterNext(quotes);
    return number;
  }

  /** After how many visits the ages are next released. The first time is when an epoch could end. */
  private nextLook(): number {
    const { lateness, tallies, arrived, epochStart, progress } = this.state;
    if (lateness.wait !== null) return this.block;
    if (this.epoch === 0) return Infinity;
    if (lateness.looks.length > 0)
      return Math.max(this.block, (arrived - tallies.ages.visits) / 16);
    return epochStart + Math.min(progress.plan.length + this.limits.shortest, 2 * this.block);
  }

  private add({ features, demand }: Sale, sign: 1 | -1): void {
    const record = this.coder.encode(this.state.progress.plan, features, demand);
    this.mechanisms.records.add(this.state.tallies.records.sum, record, sign);
  }

  private enterNext(quotes: number): void {
    const { state, mechanisms } = this;
    const { waiting, tallies, progress } = state;
    const at = waiting.length - (state.arrived - state.entered++);
    this.add(waiting[at] as Sale, 1);
    mechanisms.residuals.add(tallies.residuals.sum, this.coder.residual);
    waiting[at] = null;
    if (2 * at > waiting.length + 16) waiting.splice(0, at + 1);

    const isEnd = ++tallies.records.visits >= progress.plan.length;
    const visits = ++tallies.residuals.visits;
    if (!isEnd && visits < this.block) return;
    const residuals = new RunningSums(state.residuals);
    residuals.add([this.release("residuals")[0], visits]);
    const { model } = this.surroundings;
    const shift = suddenShift(model, progress, state.residuals, mechanisms.residuals.sigma);
    if (shift !== 0) return this.restart(shift, quotes, shift > 0 ? "up" : "down");
    if (!isEnd) return;
    const drift = this.schedule.advanceUnlessChanged(progress, this.release("records"), quotes);
    if (drift !== 0) {
      const [total, count] = residuals.last(residuals.length);
      const isClear = total ** 2 > 4 * (residuals.length * mechanisms.residuals.sigma ** 2 + count);
      return this.restart(drift, quotes, isClear ? (total > 0 ? "up" : "down") : "mixed");
    }
    state.epochStart = state.entered;
    state.residuals = [];
  }

  /** The open sums mix the old demand with the new, so they are dropped unreleased. */
  private restart(shift: number, quote: number, direction?: DemandChange["direction"]): void {
    const { state } = this;
    // A second alarm so soon after the first is part of the same change.
    if (direction && this.schedule.isSettled(state.progress))
      state.changes.push({ quote, direction });
    this.schedule.restart(state.progress, shift, quote);
    for (const tally of [state.tallies.records, state.tallies.residuals]) {
      tally.sum.fill(0);
      tally.visits = 0;
    }
    state.epochStart = state.entered;
    state.residuals = [];
  }

  learn(kept: Kept, sale: Sale, arrivedWith: Float64Array): void {
    const { state } = this;
    const { refusal } = this.surroundings.model;
    const number = kept as number;
    // A visit of a version 1 save has no number, and is in no sum yet.
    if (number < 0) return this.add(sale, 1);
    const isRefusal = sale.demand === refusal;
    const age = state.arrived - 1 - number;
    const cell = ageCell(state.lateness, this.limits, isRefusal ? "refused" : age);
    this.mechanisms.ages.count(state.tallies.ages.sum, cell);
    if (isRefusal || number < state.epochStart) return;
    if (number >= state.entered) state.waiting[state.waiting.length - 1 - age] = sale;
    else {
      this.add({ features: arrivedWith, demand: refusal }, -1);
      this.add(sale, 1);
    }
  }

  estimate(): Float64Array {
    return this.state.progress.plan.theta;
  }

  spent(): Budget {
    return this.epoch === 0 ? NOTHING_SPENT : this.budget;
  }

  released(): number[] {
    return Object.values(this.state.tallies).flatMap(({ released }) => [...released]);
  }
}
