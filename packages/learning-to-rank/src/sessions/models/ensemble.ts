// The ensemble's chance of item j is ∝ Π_m P_m(j)^ω_m, where P_m is member m's. The weights ω ≥ 0
// maximise the held-out log-likelihood, less WEIGHT_PRIOR · Σ (ω_m − 1 / members)² / 2.
// Symbols: docs/notation.md#sessions.
import { sliceExamples, type Examples } from "../features/lists";
import type { FitSettings } from "../options";
import { fitChoice } from "./choice";
import { cnn } from "./cnn";
import { logistic } from "./logistic";
import { logSoftmax, type Learner, type Member } from "./member";
import { boostedTrees, decisionTree, lambdaMart } from "./trees";

export const LEARNERS = { logistic, decisionTree, boostedTrees, lambdaMart, cnn };
export type MemberName = keyof typeof LEARNERS;
export const MEMBERS = Object.keys(LEARNERS) as MemberName[];

/** Stage two. Its score is the weighted sum of its members' scores. */
export type Ensemble = { model: MemberName; member: Member; weight: number }[];

const HELD_OUT_SHARE = 0.2;
const MAX_HELD_OUT = 5000;
/** Members are trained again on all the lists if more than this share was held out. */
const REFIT_SHARE = 0.1;
/** The precision of a prior that the weights are equal. It decides only between near copies. */
const WEIGHT_PRIOR = 10;

async function fitMembers(examples: Examples, settings: FitSettings): Promise<Member[]> {
  const { seed, threads, signal, onProgress } = settings;
  const members = [];
  for (const model of settings.models) {
    const learner = LEARNERS[model] as Learner<object>;
    onProgress?.({ stage: model, done: members.length, total: settings.models.length });
    members.push(
      await learner.fit(examples, { ...settings[model], seed, threads, signal, onProgress }),
    );
  }
  return members;
}

/** The weights, none negative, under which the held-out clickouts are likeliest. */
export function fitWeights(
  members: Pick<Member, "score">[],
  heldOut: Examples,
): Promise<Float64Array> {
  const inputs = new Float32Array(members.length * heldOut.start[heldOut.clicked.length]);
  members.forEach((member, index) => {
    const scores = logSoftmax(member.score(heldOut), heldOut.start);
    scores.forEach((score, row) => (inputs[row * members.length + index] = score));
  });
  return fitChoice(inputs, heldOut, {
    prior: new Float64Array(members.length).fill(1 / members.length),
    penalty: WEIGHT_PRIOR,
    lower: members.map(() => 0),
  });
}

/** Trains the members, and weighs them on the latest lists, which they have not yet seen. */
export async function fitEnsemble(examples: Examples, settings: FitSettings): Promise<Ensemble> {
  const count = examples.clicked.length;
  const heldOut =
    settings.models.length > 1 ? Math.min(Math.ceil(HELD_OUT_SHARE * count), MAX_HELD_OUT) : 0;
  let members = await fitMembers(sliceExamples(examples, 0, count - heldOut), settings);
  const weights =
    heldOut > 0 ? await fitWeights(members, sliceExamples(examples, count - heldOut, count)) : [1];
  if (heldOut > REFIT_SHARE * count) members = await fitMembers(examples, settings);
  return settings.models.map((model, i) => ({ model, member: members[i], weight: weights[i] }));
}
