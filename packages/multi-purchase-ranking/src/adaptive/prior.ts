// Let L_kj be the likelihood of product k's data under knot j. With K products viewed and
// B = BASE_PRODUCTS, a step of EM is
//   weight_j ← (Σ_k weight_j L_kj / Σ_i weight_i L_ki + B · base_j) / (K + B).
// Symbols: docs/notation.md#multiple-purchases.
import { sum } from "@twosided/core-math";
import { clamp } from "@twosided/core-math/internal";
import type { Counts } from "../counts";
import { HIGHEST_LOG_ODDS, LikelihoodNodes, LOWEST_LOG_ODDS } from "./likelihood";
import { fitTrend } from "./trend";

const KNOT_SPACING = 0.125;
const MIDDLE_KNOT = 96;
const KNOTS = 2 * MIDDLE_KNOT + 1;
const TAIL_SHARE = 0.012;
/** The weight of the base, in products. */
const BASE_PRODUCTS = 1.5;
const EM_STEPS = 40;
/** The share of a knot's weight that goes to each neighbour after the fit. */
const SMOOTHING = 0.15;
/** For the trend, a revenue counts as at least this share of the highest. */
const LOWEST_REVENUE_SHARE = 1e-4;
const LEVEL = 0;
const SLOPE = 1;
const PIVOT = 2;
const FLOOR = 3;

/** Where a departure from the trend lies among the knots. */
function knotPosition(departure: number): number {
  return clamp(departure / KNOT_SPACING + MIDDLE_KNOT, 0, KNOTS - 1.000001);
}

function normalise(weights: Float64Array): Float64Array {
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

/** What is believed before any data: odds that follow a gamma law, and a tail for the odd best-seller. */
function baseWeights(): Float64Array {
  const atKnots = (density: (departure: number) => number): Float64Array =>
    normalise(
      new Float64Array(KNOTS).map((_, knot) => density((knot - MIDDLE_KNOT) * KNOT_SPACING)),
    );
  const bulk = atKnots((departure) => Math.exp(2 * (departure - Math.exp(departure - 0.1))));
  const tail = atKnots((departure) => Math.cosh(departure / 3) ** -2);
  return bulk.map((weight, knot) => (1 - TAIL_SHARE) * weight + TAIL_SHARE * tail[knot]);
}

/** The likelihood of one product's data under each knot's triangle, from knot `first` on. */
interface KnotLikelihoods {
  first: number;
  values: number[];
}

/**
 * The distribution of purchase probabilities across products, learned from the products so far:
 * log-odds are a trend in revenue plus a departure with a piecewise linear density.
 */
export class Prior {
  readonly weights = new Float64Array(KNOTS);
  readonly trend = new Float64Array(4);

  get lowestLogRevenue(): number {
    return this.trend[FLOOR];
  }

  centre(logRevenue: number): number {
    const { trend } = this;
    const offset = Math.max(logRevenue, trend[FLOOR]) - trend[PIVOT];
    return clamp(trend[LEVEL] + trend[SLOPE] * offset, LOWEST_LOG_ODDS, HIGHEST_LOG_ODDS);
  }

  density(departure: number): number {
    const position = knotPosition(departure);
    const knot = position | 0;
    return this.weights[knot] + (position - knot) * (this.weights[knot + 1] - this.weights[knot]);
  }

  /** Penalised maximum likelihood by EM. The base counts as a few products, so no tail is ruled out. */
  fit(counts: Counts, logRevenues: Float64Array, viewed: Int32Array): void {
    let highest = -Infinity;
    for (let k = 0; k < logRevenues.length; k++)
      if (logRevenues[k] > highest) highest = logRevenues[k];
    const floor = highest + Math.log(LOWEST_REVENUE_SHARE);
    const floored = Array.from(viewed, (product) => Math.max(logRevenues[product], floor));
    const { level, slope, pivot } = fitTrend(counts, viewed, floored);
    this.trend.set([level, slope, pivot, floor]);
    const nodes = new LikelihoodNodes();
    const scratch = new Float64Array(KNOTS);
    const rows = Array.from(viewed, (product) => {
      const centre = this.centre(logRevenues[product]);
      nodes.place(counts.purchases[product], counts.views[product], centre);
      return spreadOverKnots(nodes, centre, scratch);
    });
    const base = baseWeights();
    const weights = base.slice();
    for (let step = 0; step < EM_STEPS; step++) {
      const support = scratch.fill(0);
      for (const { first, values } of rows) {
        let marginal = 0;
        for (let i = 0; i < values.length; i++) marginal += values[i] * weights[first + i];
        const scale = 1 / marginal;
        for (let i = 0; i < values.length; i++) support[first + i] += values[i] * scale;
      }
      for (let knot = 0; knot < KNOTS; knot++) {
        weights[knot] =
          (weights[knot] * support[knot] + BASE_PRODUCTS * base[knot]) /
          (rows.length + BASE_PRODUCTS);
      }
    }
    for (let knot = 0; knot < KNOTS; knot++) {
      const neighbours = weights[Math.max(knot - 1, 0)] + weights[Math.min(knot + 1, KNOTS - 1)];
      this.weights[knot] = (1 - 2 * SMOOTHING) * weights[knot] + SMOOTHING * neighbours;
    }
  }
}

function spreadOverKnots(
  nodes: LikelihoodNodes,
  centre: number,
  scratch: Float64Array,
): KnotLikelihoods {
  const { logOdds, likelihoods } = nodes;
  scratch.fill(0);
  for (let node = nodes.first; node <= nodes.last; node++) {
    const position = knotPosition(logOdds[node] - centre);
    const knot = position | 0;
    scratch[knot] += (knot + 1 - position) * likelihoods[node];
    scratch[knot + 1] += (position - knot) * likelihoods[node];
  }
  const first = knotPosition(logOdds[nodes.first] - centre) | 0;
  const last = (knotPosition(logOdds[nodes.last] - centre) | 0) + 1;
  const values: number[] = [];
  for (let knot = first; knot <= last; knot++) values.push(scratch[knot]);
  return { first, values };
}
