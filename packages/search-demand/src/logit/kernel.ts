// P_j = exp(V_j) / Σ exp(V_k), where V_j = β·x_j + the product's effect. A consumer's log-likelihood is
// the log of the mean, over her draws of β, of Π P_chosen over her searches. At one draw, a search's
// slope in β is x_chosen − Σ P_j x_j.
// Symbols: docs/notation.md#logit-demand.
import type { Kernel } from "@twosided/core-math";
import { addLowerOuter, gather, longestGroup } from "@twosided/core-math/internal";

/** Choices among products, for a logit. Parameters are a mean for each term, then the spreads. */
export interface ChoiceState {
  /** Row by row, standardised. An outside option is a row of its own. */
  features: Float64Array;
  termCount: number;
  start: Int32Array;
  /** Like `start`, without the outside option's rows. */
  places: Int32Array;
  /** By place: the product's effect. Empty without products. */
  effects: Float64Array;
  /** The first search of each consumer, and the end of the last. */
  units: Int32Array;
  /** The term of each random coefficient. */
  random: number[];
  /** Standard normal draws: by consumer, then draw, then random term. Consumers share them in turn. */
  points: Float64Array;
  draws: number;
  parameters: Float64Array;
}

export interface LogitState extends ChoiceState {
  /** By search. */
  chosen: Int32Array;
  /** Kept only with products: each consumer's score, and by place its slope in the row's effect. */
  unitScores: Float64Array;
  rowScores: Float64Array;
  /** By chunk: the log-likelihood, its gradient, and the lower triangle of the step's curvature. */
  sums: Float64Array[];
}

/** Writes the utilities of a search's rows as chances, and returns the log of their sum of exponentials. */
function softmax(chances: Float64Array, count: number): number {
  let best = -Infinity;
  let total = 0;
  for (let j = 0; j < count; j++) if (chances[j] > best) best = chances[j];
  for (let j = 0; j < count; j++) total += chances[j] = Math.exp(chances[j] - best);
  for (let j = 0; j < count; j++) chances[j] /= total;
  return best + Math.log(total);
}

/** One consumer's coefficients at a time, and her chances of choosing each row. */
export class Chooser {
  readonly chances: Float64Array;
  /** Where her draw starts among the points. */
  offset = 0;
  private readonly coefficients: Float64Array;

  constructor(private readonly state: ChoiceState) {
    this.chances = new Float64Array(longestGroup(state.start));
    this.coefficients = new Float64Array(state.termCount);
  }

  draw(unit: number, draw: number): void {
    const { parameters, termCount, random, points, draws } = this.state;
    this.offset = ((unit * draws + draw) * random.length) % (points.length || 1);
    for (let k = 0; k < termCount; k++) this.coefficients[k] = parameters[k];
    for (let r = 0; r < random.length; r++) {
      this.coefficients[random[r]] += parameters[termCount + r] * points[this.offset + r];
    }
  }

  /** Fills in the chances, and returns the log of the one at `row`. */
  choose(search: number, row: number): number {
    const { features, termCount, start, places, effects } = this.state;
    const { chances, coefficients } = this;
    const count = start[search + 1] - start[search];
    for (let j = 0, at = start[search] * termCount; j < count; j++) {
      let utility = 0;
      for (let k = 0; k < termCount; k++) utility += coefficients[k] * features[at++];
      chances[j] = utility;
    }
    if (effects.length > 0) {
      for (let at = places[search], j = 0; at < places[search + 1]; at++)
        chances[j++] += effects[at];
    }
    return chances[row - start[search]] - softmax(chances, count);
  }
}

/** The steps. Their curvature is the outer product of scores, or a conditional logit's own Hessian. */
export const WITH_SCORES = 0;
export const WITH_HESSIAN = 1;

export const logitKernel: Kernel<LogitState> = {
  name: "logit-likelihood",
  prepare(state) {
    const { features, termCount, start, chosen, units, random, points, draws } = state;
    const { places, unitScores, rowScores } = state;
    const chooser = new Chooser(state);
    const hasEffects = rowScores.length > 0;
    /** The slopes in a consumer's effects, at her last draw. */
    const misses = new Float64Array(hasEffects ? longestGroup(gather(places, units)) : 0);
    const size = termCount + random.length;
    const slopes = new Float64Array(termCount);
    const score = new Float64Array(size);

    /** Returns the log chance of a consumer's choices at her last draw, and leaves its slopes. */
    function choices(unit: number): number {
      let logChance = 0;
      slopes.fill(0);
      for (let search = units[unit]; search < units[unit + 1]; search++) {
        logChance += chooser.choose(search, chosen[search]);
        for (let row = start[search], at = row * termCount; row < start[search + 1]; row++) {
          const miss = +(row === chosen[search]) - chooser.chances[row - start[search]];
          for (let k = 0; k < termCount; k++) slopes[k] += miss * features[at++];
        }
        if (!hasEffects) continue;
        const offset = places[search] - places[units[unit]];
        for (let j = 0; j < places[search + 1] - places[search]; j++)
          misses[offset + j] = +(start[search] + j === chosen[search]) - chooser.chances[j];
      }
      return logChance;
    }

    function scoreUnit(unit: number): number {
      let best = -Infinity;
      let total = 0;
      const first = places[units[unit]];
      const rowCount = hasEffects ? places[units[unit + 1]] - first : 0;
      score.fill(0);
      for (let j = 0; j < rowCount; j++) rowScores[first + j] = 0;
      for (let draw = 0; draw < draws; draw++) {
        chooser.draw(unit, draw);
        const logChance = choices(unit);
        const shrink = logChance > best ? Math.exp(best - logChance) : 1;
        best = Math.max(best, logChance);
        const weight = Math.exp(logChance - best);
        total = total * shrink + weight;
        for (let k = 0; k < size; k++) {
          const r = k - termCount;
          score[k] =
            score[k] * shrink +
            weight * (r < 0 ? slopes[k] : slopes[random[r]] * points[chooser.offset + r]);
        }
        for (let j = 0; j < rowCount; j++)
          rowScores[first + j] = rowScores[first + j] * shrink + weight * misses[j];
      }
      for (let k = 0; k < size; k++) score[k] /= total;
      for (let j = 0; j < rowCount; j++) rowScores[first + j] /= total;
      if (hasEffects) unitScores.set(score, unit * size);
      return best + Math.log(total / draws);
    }

    /** Adds one search of a conditional logit, whose Hessian is the covariance of the features bought. */
    function addSearch(search: number, sums: Float64Array): void {
      const { chances } = chooser;
      const first = start[search];
      const end = start[search + 1];
      sums[0] += chooser.choose(search, chosen[search]);
      for (let k = 0; k < size; k++) {
        let expected = 0;
        for (let row = first; row < end; row++)
          expected += chances[row - first] * features[row * size + k];
        slopes[k] = expected;
        sums[1 + k] += features[chosen[search] * size + k] - expected;
      }
      for (let row = first; row < end; row++) {
        for (let k = 0; k < size; k++) {
          const weighted = chances[row - first] * (score[k] = features[row * size + k] - slopes[k]);
          for (let l = 0, at = 1 + size + k * size; l <= k; l++)
            sums[at + l] += weighted * score[l];
        }
      }
    }

    return (step, chunk) => {
      const sums = state.sums[chunk].fill(0);
      const products = sums.subarray(1 + size);
      const edge = (k: number): number => Math.floor((k * (units.length - 1)) / state.sums.length);
      if (step === WITH_HESSIAN) {
        chooser.draw(0, 0);
        for (let search = units[edge(chunk)], end = units[edge(chunk + 1)]; search < end; search++)
          addSearch(search, sums);
        return;
      }
      for (let unit = edge(chunk), end = edge(chunk + 1); unit < end; unit++) {
        sums[0] += scoreUnit(unit);
        for (let k = 0; k < size; k++) sums[1 + k] += score[k];
        addLowerOuter(products, score, 1);
      }
    };
  },
};
