import type { Citable, RunOptions } from "@twosided/core-math";
import type { Examples, Lists } from "../features/lists";

/** A fitted model of stage two. */
export interface Member {
  /** A score for each row. Higher ranks first. */
  score(lists: Lists): Float64Array;
  /** Plain data, from which its learner loads it. */
  save(): unknown;
  /** The model inside it, if that is cited in its own right. */
  source?: Citable;
}

export interface Learner<Settings> {
  fit(examples: Examples, settings: Settings & Run): Promise<Member>;
  load(saved: unknown): Member | Promise<Member>;
}

export interface Run extends RunOptions {
  seed: number;
  threads?: number;
}

/** Turns each list's scores into log probabilities, in place. */
export function logSoftmax(scores: Float64Array, start: Int32Array): Float64Array {
  for (let list = 0; list + 1 < start.length; list++) {
    const from = start[list];
    const to = start[list + 1];
    let highest = -Infinity;
    let total = 0;
    for (let row = from; row < to; row++) highest = Math.max(highest, scores[row]);
    for (let row = from; row < to; row++) total += Math.exp(scores[row] - highest);
    const shift = highest + Math.log(total);
    for (let row = from; row < to; row++) scores[row] -= shift;
  }
  return scores;
}
