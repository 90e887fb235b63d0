// A score test of whether a slot acts through search cost alone, or through beliefs as well.
// Symbols: docs/notation.md#sequential-search.
import {
  groupRows,
  normalCdf,
  sum,
  TwosidedError,
  type Estimate,
  type Provenance,
  type TableInput,
} from "@twosided/core-math";
import {
  addScaled,
  crossProducts,
  dot,
  findCollinear,
  gather,
  groupMeans,
} from "@twosided/core-math/internal";
import { logPositionColumns, regressProducts } from "../design/beliefs";
import type { Design } from "../design/design";
import { layOut } from "../design/layout";
import type { Searches } from "../design/searches";
import { addColumns } from "../design/terms";
import type { KernelState } from "../likelihood/kernel";
import type { Parts } from "../model/parts";
import { provenanceOf } from "../provenance";
import { assessLog, type AssessDefaults } from "./assess";

export interface BeliefTest {
  /** How much of what a rank signals consumers act on: 0 if slots act through cost alone, and 1 in the model. */
  weight: Estimate;
  /** Two-sided, for a weight of 0 and for a weight of 1. */
  pValues: { costOnly: number; costAndBeliefs: number };
  /** The account that stands at the 5% level, if the other falls. `neither` if both stand, or both fall. */
  preferred: "cost-only" | "cost-and-beliefs" | "neither";
  /** Without displacement, only the form that is assumed for search cost tells the accounts apart. */
  identifiedBy: "displacement" | "the form of search cost";
  provenance: Provenance;
}

const LEVEL = 0.05;
/** Slots down to this one each get a free effect. Displacement below it is not used. */
const LAST_FREE_SLOT = 50;
/** Displacement counts once it moves log rank within slots by this much, root mean square. */
const LEAST_DISPLACEMENT = 0.005;

/** For each hidden column, by place: what a row's rank leads a consumer to expect of it, up to a constant. */
function rankSignals({ beliefs }: Design, { rank }: Searches): Float64Array[] {
  const pieces = logPositionColumns(rank, beliefs.rankKnots ?? []);
  return beliefs.coefficients.map((slopes) =>
    addColumns(new Float64Array(rank.length), pieces, slopes.slice(-pieces.length)),
  );
}

/** Each value less the mean of those in its slot. */
function withinSlots(values: Float64Array, { slot }: Searches): Float64Array {
  const means = groupMeans(values, groupRows({ slot }, "slot"));
  return values.map((value, at) => (slot[at] <= LAST_FREE_SLOT ? value - means[at] : 0));
}

/** By consumer: the scores of the model's coefficients. */
function coefficientScores({ unitScores, units }: KernelState): Float64Array[] {
  const count = units.length - 1;
  const width = unitScores.length / count;
  return Array.from({ length: width }, (_, cell) =>
    new Float64Array(count).map((_, unit) => unitScores[unit * width + cell]),
  );
}

/** By consumer: the score of a free effect of each slot, from each row's slope in its reservation utility. */
function slotScores(slopes: Float64Array, { slot }: Searches, edges: Int32Array): Float64Array[] {
  const scores = Array.from({ length: LAST_FREE_SLOT }, () => new Float64Array(edges.length - 1));
  for (let unit = 0; unit + 1 < edges.length; unit++) {
    for (let at = edges[unit]; at < edges[unit + 1]; at++) {
      if (slot[at] <= LAST_FREE_SLOT) scores[slot[at] - 1][unit] += slopes[at];
    }
  }
  return scores;
}

/** One Newton step in a parameter, with the others free to move. Each column holds scores times √weight. */
function newtonStep(score: Float64Array, others: Float64Array[], roots: Float64Array): Estimate {
  const products = crossProducts([...others, score]);
  const { independent } = findCollinear(products, others.length + 1);
  if (independent.at(-1) !== others.length || score.length < 10 * independent.length) {
    throw new TwosidedError(
      "not-identified",
      "The log is too small, or its ranks say too little, to tell beliefs from search cost.",
    );
  }
  const [slopes] = regressProducts(products, others.length, independent.slice(0, -1)).coefficients;
  const left = score.slice();
  others.forEach((column, k) => addScaled(left, column, -slopes[k]));
  const information = dot(left, left);
  const weighted = left.map((value, unit) => value * roots[unit]);
  return {
    estimate: sum(weighted) / information,
    stdError: Math.sqrt(dot(weighted, weighted)) / information,
  };
}

/**
 * Let a consumer expect m + (θ − 1) d of a row, where d is its rank's signal. That moves her reservation
 * utility and not her utility, so her score in θ is s = Σ d (∂ℓ/∂seen − ∂ℓ/∂revealed). With e what is
 * left of s after a regression on her other scores, and w her weight, one Newton step from the fit is
 *
 *     θ − 1 = Σ w e / Σ w e²,   with the standard error √(Σ w² e²) / Σ w e².
 *
 * That tests θ = 1. But d moves with the hidden coefficients, and a step as far as θ = 0 is not linear in
 * both. So that test, and the estimate, take the step with d held as it was fitted.
 *
 * Where advertisements displace products, one slot holds several ranks. The other scores then include a
 * free effect for each slot, so the test does not rest on how search cost is assumed to grow.
 */
export function testBeliefs(parts: Parts, defaults: AssessDefaults, log: TableInput): BeliefTest {
  if (!parts.design.beliefs.rankKnots) {
    throw new TwosidedError(
      "unsupported",
      'testBeliefs needs a model in which rank is a sign of "hidden" terms, learned from searches in default order.',
    );
  }
  const { state, searches, pass } = assessLog(parts, defaults, log, {}, true);
  pass();
  const { design, structure } = parts;
  const { units, rowScores, actions } = state;
  const { hidden, lambda } = layOut(design);
  const displacement = withinSlots(searches.rank.map(Math.log), searches);
  const isDisplaced =
    dot(displacement, displacement) >= LEAST_DISPLACEMENT ** 2 * displacement.length;

  const edges = gather(searches.start, units);
  const slopes = rowScores[0].map((seen, at) => seen / structure[lambda] - rowScores[1][at]);
  const roots = gather(actions.weight, units.subarray(0, -1)).map(Math.sqrt);
  const signalScores = rankSignals(design, searches).map((whole) => {
    const signal = isDisplaced ? withinSlots(whole, searches) : whole;
    const own = (column: Float64Array, unit: number): Float64Array =>
      column.subarray(edges[unit], edges[unit + 1]);
    return roots.map((_, unit) => dot(own(signal, unit), own(slopes, unit)));
  });
  const others = [
    ...coefficientScores(state),
    ...(isDisplaced ? slotScores(slopes, searches, edges) : []),
  ];
  for (const column of [...others, ...signalScores])
    roots.forEach((root, unit) => (column[unit] *= root));
  const score = addColumns(new Float64Array(roots.length), signalScores, structure.slice(hidden));

  const fromModel = newtonStep(score, others, roots);
  signalScores.forEach((column, k) => addScaled(others[hidden + k], column, -1));
  const step = newtonStep(score, others, roots);
  const weight = { estimate: 1 + step.estimate, stdError: step.stdError };
  const [costOnly, costAndBeliefs] = [weight, fromModel].map(
    ({ estimate, stdError }) => 2 * normalCdf(-Math.abs(estimate) / stdError),
  );
  const standing = costOnly < LEVEL ? "cost-and-beliefs" : "cost-only";
  return {
    weight,
    pValues: { costOnly, costAndBeliefs },
    preferred: costOnly < LEVEL === costAndBeliefs < LEVEL ? "neither" : standing,
    identifiedBy: isDisplaced ? "displacement" : "the form of search cost",
    provenance: provenanceOf("score test of beliefs", {}),
  };
}
