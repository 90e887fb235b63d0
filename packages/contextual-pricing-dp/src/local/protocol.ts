import { addScaled } from "@twosided/core-math/internal";
import type { Plan } from "../epochs/plan";
import { RecordCoder } from "../epochs/record";
import { Schedule, type Progress } from "../epochs/schedule";
import { encodeSurvey } from "../epochs/survey";
import type { Model } from "../model";
import type { Words } from "../privacy/noise";
import { BallMechanism } from "./ball-mechanism";

/** The seller's whole state. It is made of noisy reports only. */
export interface Tally {
  progress: Progress;
  sum: Float64Array;
  inEpoch: number;
  reports: number;
}

/** Here the noise grows with a record's whole norm, so the curvature gets a smaller part of it. */
const CURVATURE_SHARE = 0.7;

/** The default policy's epochs, with each record randomised before it is summed. */
export class LocalProtocol {
  private readonly coder: RecordCoder;
  private readonly survey: BallMechanism;
  private readonly records: BallMechanism;

  constructor(
    private readonly model: Model,
    epsilon: number,
  ) {
    this.coder = new RecordCoder(model, CURVATURE_SHARE);
    this.survey = new BallMechanism(2 * model.dimension, 1, epsilon);
    this.records = new BallMechanism(this.coder.size, this.coder.norm, epsilon);
  }

  mechanism(epoch: number): BallMechanism {
    return epoch === 0 ? this.survey : this.records;
  }

  /** The customer's side. */
  randomise(
    plan: Plan,
    visit: { features: Float64Array; magnitudes: Float64Array; demand: number },
    words: Words,
  ): Float64Array {
    const record =
      plan.epoch === 0
        ? encodeSurvey(this.model, visit.magnitudes)
        : this.coder.encode(plan, visit.features, visit.demand);
    return this.mechanism(plan.epoch).release(record, words);
  }

  private schedule(horizon: number): Schedule {
    return new Schedule(this.model, this.coder, horizon, {
      survey: (count) => this.survey.sigma * Math.sqrt(count),
      records: (count) => this.records.sigma * Math.sqrt(count),
    });
  }

  start(horizon: number): Tally {
    return {
      progress: this.schedule(horizon).start(),
      sum: new Float64Array(this.survey.size),
      inEpoch: 0,
      reports: 0,
    };
  }

  /** The seller's side. */
  receive(tally: Tally, values: Float64Array, horizon: number): void {
    addScaled(tally.sum, values, 1);
    tally.reports++;
    if (++tally.inEpoch < tally.progress.plan.length) return;
    this.schedule(horizon).advance(tally.progress, tally.sum, tally.reports);
    tally.sum = new Float64Array(this.records.size);
    tally.inEpoch = 0;
  }
}
