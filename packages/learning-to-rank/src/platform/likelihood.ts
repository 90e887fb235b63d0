// The sequential logit: slot n goes to a row still unplaced with chances ∝ exp(β_n · score).
import { addLowerOuter } from "@twosided/core-math";
import type { ShownLists } from "./shown-lists";

export interface Curvature {
  logLikelihood: number;
  gradient: Float64Array;
  /** Minus the Hessian: flat, and only its lower triangle. For slots, only its diagonal. */
  information: Float64Array;
}

/** Neighbouring slots that share a coefficient form a band. */
export interface Bands {
  bandOfSlot: Int32Array;
  coefficients: Float64Array;
}

/** The choices at places `from` to `to − 1` of a list that ends at `end`, all in one band. */
type Visit = (band: number, from: number, to: number, end: number, odds: Float64Array) => void;

/** Visits every run of choices, with the odds of the rows left by place; returns the log-likelihood. */
function walk(lists: ShownLists, scores: Float64Array, bands: Bands, visit: Visit): number {
  const { start, slot, chosen } = lists;
  const odds = new Float64Array(scores.length);
  let logLikelihood = 0;
  for (let list = 0; list + 1 < start.length; list++) {
    const end = start[list + 1];
    for (let from = start[list], to = from; chosen[from] > 0; from = to) {
      const band = bands.bandOfSlot[slot[from]];
      while (chosen[to] > 0 && bands.bandOfSlot[slot[to]] === band) to += chosen[to];
      const beta = bands.coefficients[band];
      let highest = -Infinity;
      for (let at = from; at < end; at++) highest = Math.max(highest, beta * scores[at]);
      for (let at = end - 1, rest = 0; at >= from; at--) {
        const utility = Math.max(beta * scores[at] - highest, -600);
        rest += odds[at] = Math.exp(utility);
        if (at < to) logLikelihood += utility - chosen[at] * Math.log(rest);
      }
      visit(band, from, to, end, odds);
    }
  }
  return logLikelihood;
}

/** The likelihood's derivatives in each band's coefficient. */
export function slotCurvature(lists: ShownLists, scores: Float64Array, bands: Bands): Curvature {
  const gradient = new Float64Array(bands.coefficients.length);
  const information = gradient.slice();
  const logLikelihood = walk(lists, scores, bands, (band, from, to, end, odds) => {
    let rest = 0;
    let total = 0;
    let squares = 0;
    for (let at = end - 1; at >= from; at--) {
      const score = scores[at] - scores[from];
      rest += odds[at];
      total += odds[at] * score;
      squares += odds[at] * score * score;
      if (at >= to) continue;
      gradient[band] += score - (lists.chosen[at] * total) / rest;
      information[band] += lists.chosen[at] * (squares / rest - (total / rest) ** 2);
    }
  });
  return { logLikelihood, gradient, information };
}

/** Each place's score: its row of `design`, which is flat and row-major, times the weights. */
export function linearScores(design: Float64Array, weights: Float64Array): Float64Array {
  const size = weights.length;
  const scores = new Float64Array(design.length / size);
  for (let at = 0; at < scores.length; at++) {
    for (let k = 0; k < size; k++) scores[at] += design[at * size + k] * weights[k];
  }
  return scores;
}

/** The likelihood's derivatives in the weights of a linear score. */
export function weightCurvature(
  lists: ShownLists,
  design: Float64Array,
  weights: Float64Array,
  bands: Bands,
): Curvature {
  const size = weights.length;
  const scores = linearScores(design, weights);
  const [gradient, expected] = [new Float64Array(size), new Float64Array(size)];
  const information = new Float64Array(size * size);
  const rests = new Float64Array(lists.longest);
  const [pull, exposure] = [new Float64Array(scores.length), new Float64Array(scores.length)];
  const logLikelihood = walk(lists, scores, bands, (band, from, to, end, odds) => {
    const beta = bands.coefficients[band];
    expected.fill(0);
    for (let at = end - 1, rest = 0; at >= from; at--) {
      rests[at - from] = rest += odds[at];
      const share = odds[at] / rest;
      for (let k = 0; k < size; k++) expected[k] += share * (design[at * size + k] - expected[k]);
      if (at < to) addLowerOuter(information, expected, -lists.chosen[at] * beta * beta);
    }
    for (let at = from, hazard = 0; at < end; at++) {
      if (at < to) hazard += lists.chosen[at] / rests[at - from];
      pull[at] += beta * (+(at < to) - odds[at] * hazard);
      exposure[at] += beta * beta * odds[at] * hazard;
    }
  });
  for (let at = 0; at < scores.length; at++) {
    addLowerOuter(information, design, exposure[at], size, at * size);
    for (let k = 0; k < size; k++) gradient[k] += pull[at] * design[at * size + k];
  }
  return { logLikelihood, gradient, information };
}
