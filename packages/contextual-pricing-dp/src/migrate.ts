// Version 1 of "twosided/pricing-policy-secret".
import { RecordCoder } from "./epochs/record";
import { EpochLearner, type EpochOptions } from "./epochs/learner";
import type { Progress } from "./epochs/schedule";
import { SURVEY_SENSITIVITY } from "./epochs/survey";
import { expiryOption, type Kept } from "./learner";
import { Model } from "./model";
import { firstCalibration } from "./paper/first-calibration";
import type { SavedPolicy } from "./policy";
import { gaussianSigma } from "./privacy/accounting";
import { GaussianMechanism } from "./privacy/gaussian-mechanism";
import { noiseSource } from "./privacy/noise";
import type { SavedLedger } from "./serving/ledger";

interface Version1 {
  kind: string;
  options: EpochOptions;
  quotes: number;
  pending: [number, { id: number; kept: Float64Array }][];
  visits: SavedLedger["visits"];
  learner: object;
}

/** The open sum is kept, in today's steps. Its visits spend less than new ones, which covers the rounding. */
function epochState(options: EpochOptions, model: Model, learner: object): object {
  const { progress, sum, arrivals } = learner as {
    progress: Progress;
    sum: Float64Array;
    arrivals: number;
  };
  const before = new GaussianMechanism({
    size: sum.length,
    sensitivity:
      progress.plan.epoch === 0 ? SURVEY_SENSITIVITY : new RecordCoder(model).sensitivity,
    multiplier:
      gaussianSigma({ epsilon: options.epsilon, delta: options.delta }) * options.visitsPerCustomer,
  });
  const today = new EpochLearner(options, { model, noise: noiseSource() });
  today.adopt(progress, before.inUnits(sum), arrivals);
  return today.state;
}

function openQuote(kind: string, model: Model, kept: Float64Array): [Float64Array, Kept] {
  const { dimension, scales } = model;
  const features = kept.slice(0, dimension);
  if (kind === "perturbedMlePricing")
    return [features.map((entry, i) => entry * scales[i]), kept[dimension]];
  return [features, kind === "localPricing" ? kept.slice(dimension) : -1];
}

export function fromVersion1(saved: Version1): SavedPolicy {
  const { kind, quotes, visits } = saved;
  const options = { ...saved.options, expiresAfter: expiryOption.parse(undefined) };
  const model = new Model(options);
  let { learner } = saved;
  if (kind === "privatePricing") learner = epochState(options, model, learner);
  if (kind === "perturbedMlePricing")
    learner = { ...learner, calibration: firstCalibration(model, options.horizon, options) };
  const open = saved.pending.map(([number, quote]) => {
    const [features, kept] = openQuote(kind, model, quote.kept);
    const only = { number, id: quote.id, price: null, features };
    return { customer: null, kept, quotes: [only], unanswered: 1, neverExpires: true as const };
  });
  return {
    kind,
    options,
    units: options.featureBound,
    salt: noiseSource(options.insecureSeed ?? (options as { seed?: number }).seed)("salt").next(),
    rangeChanges: 0,
    ledger: { quotes, open, visits, seen: {}, early: [] },
    learner,
  };
}
