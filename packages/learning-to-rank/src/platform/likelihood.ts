// The sequential logit: slot n goes to a row still unplaced with chances ∝ exp(β_n · score).
//   log L = Σ_n [β_n ψ_chosen − log Σ_{k unplaced} exp(β_n ψ_k)].
// Its slope in β_n is ψ_chosen less the mean ψ under those chances, and its information is the
// variance of ψ under them.
// Symbols: docs/notation.md#rankings.
import { exponentiate } from "@twosided/core-math/internal";
import { OuterSum } from "./outer-sum";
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

/**
 * The choices at places `from` to `to − 1` of a list that ends at `end`, all in one band.
 * @param odds those of the rows left, from place `from`
 */
type Visit = (band: number, from: number, to: number, end: number, odds: Float64Array) => void;

/** Writes the odds of the rows left, and returns the log-likelihood of the run's choices. */
function weighRun(
  chosen: Int32Array,
  scores: Float64Array,
  beta: number,
  from: number,
  to: number,
  end: number,
  odds: Float64Array,
): number {
  let highest = -Infinity;
  for (let at = from; at < end; at++) if (beta * scores[at] > highest) highest = beta * scores[at];
  let logLikelihood = 0;
  for (let at = from; at < end; at++) {
    const utility = beta * scores[at] - highest;
    odds[at - from] = utility < -600 ? -600 : utility;
    if (at < to) logLikelihood += odds[at - from];
  }
  exponentiate(odds, 0, end - from);
  for (let at = end - 1, rest = 0; at >= from; at--) {
    rest += odds[at - from];
    if (at < to) logLikelihood -= chosen[at] * Math.log(rest);
  }
  return logLikelihood;
}

/** Visits every run of choices, and returns the log-likelihood. */
export function walk(lists: ShownLists, scores: Float64Array, bands: Bands, visit?: Visit): number {
  const { start, slot, chosen } = lists;
  const odds = new Float64Array(lists.longest);
  let logLikelihood = 0;
  for (let list = 0; list + 1 < start.length; list++) {
    const end = start[list + 1];
    for (let from = start[list], to = from; chosen[from] > 0; from = to) {
      const band = bands.bandOfSlot[slot[from]];
      while (chosen[to] > 0 && bands.bandOfSlot[slot[to]] === band) to += chosen[to];
      logLikelihood += weighRun(chosen, scores, bands.coefficients[band], from, to, end, odds);
      visit?.(band, from, to, end, odds);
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
      const own = odds[at - from];
      rest += own;
      total += own * score;
      squares += own * score * score;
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
    let score = 0;
    for (let k = 0; k < size; k++) score += design[at * size + k] * weights[k];
    scores[at] = score;
  }
  return scores;
}

/** Adds to `totals` the four rows of `design` from `row`, times their odds from `place`. */
function addFourRows(
  totals: Float64Array,
  design: Float64Array,
  row: number,
  odds: Float64Array,
  place: number,
): void {
  const size = totals.length;
  const a = odds[place];
  const b = odds[place + 1];
  const c = odds[place + 2];
  const d = odds[place + 3];
  for (let k = 0, at = row * size; k < size; k++, at++) {
    totals[k] +=
      a * design[at] +
      b * design[at + size] +
      c * design[at + 2 * size] +
      d * design[at + 3 * size];
  }
}

/** The likelihood's derivatives in the weights of a linear score, where the places have these scores. */
export function weightCurvature(
  lists: ShownLists,
  design: Float64Array,
  scores: Float64Array,
  bands: Bands,
): Curvature {
  const { chosen } = lists;
  const size = design.length / scores.length;
  const gradient = new Float64Array(size);
  const totals = new Float64Array(size);
  // A choice's information is the mean square of the rows left, less the square of their mean.
  const squares = new OuterSum(size);
  const means = new OuterSum(size);
  const rests = new Float64Array(lists.longest);
  const pull = new Float64Array(scores.length);
  const exposure = new Float64Array(scores.length);
  const logLikelihood = walk(lists, scores, bands, (band, from, to, end, odds) => {
    const beta = bands.coefficients[band];
    for (let i = end - from - 1, rest = 0; i >= 0; i--) rests[i] = rest += odds[i];
    for (let k = 0; k < size; k++) totals[k] = 0;
    let at = end;
    for (; at - 4 >= to; at -= 4) addFourRows(totals, design, at - 4, odds, at - 4 - from);
    while (--at >= from) {
      const own = odds[at - from];
      for (let k = 0; k < size; k++) totals[k] += own * design[at * size + k];
      if (at < to) means.add(totals, 0, (Math.sqrt(chosen[at]) * beta) / rests[at - from]);
    }
    for (let at = from, hazard = 0; at < end; at++) {
      if (at < to) hazard += chosen[at] / rests[at - from];
      pull[at] += beta * (+(at < to) - odds[at - from] * hazard);
      exposure[at] += beta * beta * odds[at - from] * hazard;
    }
  });
  addRows(design, pull, exposure, gradient, squares);
  const subtracted = means.total();
  const information = squares.total().map((value, cell) => value - subtracted[cell]);
  return { logLikelihood, gradient, information };
}

function addRows(
  design: Float64Array,
  pull: Float64Array,
  exposure: Float64Array,
  gradient: Float64Array,
  squares: OuterSum,
): void {
  const size = gradient.length;
  for (let at = 0; at < pull.length; at++) {
    squares.add(design, at * size, Math.sqrt(exposure[at]));
    for (let k = 0; k < size; k++) gradient[k] += pull[at] * design[at * size + k];
  }
}
