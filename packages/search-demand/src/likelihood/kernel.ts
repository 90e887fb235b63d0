import { sharedArray, type Kernel } from "@twosided/core-math";
import { addLowerOuter, gather, longestGroup } from "@twosided/core-math/internal";
import type { Actions } from "../design/actions";
import type { Design } from "../design/design";
import { layOut } from "../design/layout";
import type { Listing } from "../design/listing";
import { GhkPatterns } from "../simulators/ghk";
import type { Simulator } from "../simulators/options";
import { shockPool } from "../simulators/pool";
import { SmoothedPatterns } from "../simulators/smoothed";
import { Consumer } from "./consumer";
import { tasteRule, type Integration, type TasteRule } from "./draws";
import { ExactPatterns, type Patterns } from "./patterns";
import { findTwins } from "./twins";
import { ANYTHING, CLICK, UnitLikelihood } from "./unit";

/** A log, ready for its likelihood. A unit is a run of searches that share their tastes. */
export interface Sample {
  design: Design;
  listing: Listing;
  actions: Actions;
  /** By search: what it is conditioned on. */
  conditions: Uint8Array;
  /** The first search of each unit, and the end of the last. */
  units: Int32Array;
  /** The first unit of each cluster, and the end of the last. */
  clusters: Int32Array;
}

/** How one pass over a sample is made. */
export interface Pass {
  integration: Integration;
  /** Integrals over shocks are accurate to about exp(−depth). */
  depth: number;
  /** Absent for the exact likelihood. */
  simulator?: Simulator;
  /** Only every so many units are read. */
  stride: number;
  /** Which outer product of scores to sum: weighted, by unit, or of weighted sums, by cluster. */
  products: "units" | "clusters" | "none";
}

/** Sums over units, in the cells of the structure. */
export interface Sums {
  /** The log-likelihood; the weight of lone searches conditioned on a click; and Σ weight / P(click). */
  totals: Float64Array;
  score: Float64Array;
  /** The derivative of the last total. */
  inverseClickSlope: Float64Array;
  /** The score of what was conditioned on; and in the last cell, the weight of all units. */
  sampledScore: Float64Array;
  /** The lower triangle, over the cells that can move. */
  products: Float64Array;
}

export interface KernelState extends Sample {
  structure: Float64Array;
  /** The pass, as JSON. */
  orders: Uint16Array;
  /** By unit. */
  multiplicity: Float64Array;
  values: Float64Array;
  /** By unit: the first unit that is just like it, or −1 if no other is. */
  twins: Int32Array;
  sums: Sums[];
  /** Kept only with products or instruments, or on request: each unit's score, over the cells that can move. */
  unitScores: Float64Array;
  /** Likewise, by place: the slope of its unit's log-likelihood in each of a row's two effects. */
  rowScores: Float64Array[];
  /** With products, in a log of clicks: the slope of Σ weight / P(click) in the effect that is seen. */
  inverseClickRows: Float64Array;
}

interface Scored {
  value: number;
  score: Float64Array;
}

type UnitResult = Scored & { sampled: Scored };

const MAX_CHUNKS = 32;

/** The cells of the structure that some parameter moves. */
export function movingCells(design: Design): number[] {
  const { random, factor, lambda, parameters } = layOut(design);
  const isLinked = (r: number): boolean =>
    design.correlated.some((group) => group.includes(design.random[r]));
  const loadings = random.flatMap((_, r) =>
    random.flatMap((_, c) =>
      c === r || (c < r && isLinked(r) && isLinked(c)) ? [factor + r * random.length + c] : [],
    ),
  );
  const further = parameters.flatMap(({ at: [cell] }) => (cell > lambda ? [cell] : []));
  return [...Array(factor).keys(), ...loadings, ...further, lambda];
}

export function kernelState(sample: Sample, wantsScores = false): KernelState {
  const { size } = layOut(sample.design);
  const moving = movingCells(sample.design).length;
  const doubles = (length: number): Float64Array => sharedArray(Float64Array, length);
  const { products, firstStage } = sample.design;
  const keepsScores = wantsScores || products !== undefined || firstStage !== undefined;
  const unitCount = sample.units.length - 1;
  const rowCount = sample.listing.price.length;
  return {
    ...sample,
    unitScores: doubles(keepsScores ? unitCount * moving : 0),
    rowScores: keepsScores ? [doubles(rowCount), doubles(rowCount)] : [],
    inverseClickRows: doubles(products && sample.conditions.includes(CLICK) ? rowCount : 0),
    structure: doubles(size),
    orders: sharedArray(Uint16Array, 512),
    multiplicity: doubles(sample.units.length - 1).fill(1),
    values: doubles(sample.units.length - 1),
    twins: keepsScores ? sharedArray(Int32Array, unitCount).fill(-1) : findTwins(sample),
    sums: Array.from({ length: Math.min(MAX_CHUNKS, sample.clusters.length - 1) }, () => ({
      totals: doubles(3),
      score: doubles(size),
      inverseClickSlope: doubles(size),
      sampledScore: doubles(size + 1),
      products: doubles(moving * moving),
    })),
  };
}

function patternsOf(
  { design, actions }: Sample,
  { shocks, events, capacity }: Consumer,
  { simulator }: Pass,
): Patterns {
  const { isOrdered } = actions;
  if (design.discovery) return { chance: (_, pattern, slopes) => events.pattern(pattern, slopes) };
  if (!simulator) return new ExactPatterns(shocks, design, isOrdered, capacity);
  const pool = shockPool(shocks, simulator, capacity);
  if (simulator.kind === "ghk") return new GhkPatterns(pool, capacity);
  const scale = design.listShock ? shocks.scale : 0;
  return new SmoothedPatterns(
    pool,
    simulator,
    { scale, isOrdered, freeFirstClick: design.freeFirstClick },
    capacity,
  );
}

/** Each step is one pass; each chunk, a range of clusters. */
export const likelihoodKernel: Kernel<KernelState> = {
  name: "search-likelihood",
  prepare(state) {
    const { design, listing, actions, conditions, units, clusters } = state;
    const capacity = longestGroup(gather(listing.start, units));
    const cells = movingCells(design);
    const unitScore = new Float64Array(cells.length);
    const clusterScore = new Float64Array(cells.length);
    const rules = new Map<string, TasteRule>();
    const known = new Map<number, UnitResult>();
    let current: {
      step: number;
      pass: Pass;
      rule: TasteRule;
      consumer: Consumer;
      unit: UnitLikelihood;
    };

    function begin(step: number): void {
      const pass: Pass = JSON.parse(String.fromCharCode(...state.orders));
      const key = JSON.stringify(pass.integration);
      const rule = rules.get(key) ?? tasteRule(pass.integration, design.random.length);
      rules.set(key, rule);
      known.clear();
      const consumer = new Consumer(design, listing, state.structure.slice(), capacity);
      current = {
        step,
        pass,
        rule,
        consumer,
        unit: new UnitLikelihood(consumer, actions, conditions, patternsOf(state, consumer, pass)),
      };
    }

    function resultOf(number: number): UnitResult {
      const { pass, rule, unit } = current;
      const twin = rule.blocks === 1 && !pass.simulator ? state.twins[number] : -1;
      if (known.has(twin)) return known.get(twin) as UnitResult;
      unit.evaluate(number, units[number], units[number + 1], rule);
      if (twin < 0) return unit;
      const copy = ({ value, score }: Scored): Scored => ({ value, score: score.slice() });
      known.set(twin, { ...copy(unit), sampled: copy(unit.sampled) });
      return unit;
    }

    function addUnit(number: number, sums: Sums): void {
      const { totals, score, inverseClickSlope, sampledScore, products } = sums;
      const { pass } = current;
      const first = units[number];
      const end = units[number + 1];
      const weight = actions.weight[first] * state.multiplicity[number];
      if (weight === 0 || number % pass.stride !== 0) return;
      const unit = resultOf(number);
      state.values[number] = unit.value;
      totals[0] += weight * unit.value;
      for (let i = 0; i < cells.length; i++) {
        unitScore[i] = unit.score[cells[i]];
        score[cells[i]] += weight * unitScore[i];
        clusterScore[i] += weight * unitScore[i];
      }
      if (pass.products === "units") addLowerOuter(products, unitScore, weight);
      if (state.rowScores.length > 0) {
        state.unitScores.set(unitScore, number * cells.length);
        current.unit.addRowScores(state.rowScores);
      }
      sampledScore[score.length] += weight;
      if (conditions[first] === ANYTHING) return;
      for (const cell of cells) sampledScore[cell] += weight * unit.sampled.score[cell];
      if (conditions[first] !== CLICK || end > first + 1) return;
      const standsFor = weight * Math.exp(-unit.sampled.value);
      totals[1] += weight;
      totals[2] += standsFor;
      for (const cell of cells) inverseClickSlope[cell] -= standsFor * unit.sampled.score[cell];
      if (state.inverseClickRows.length > 0)
        current.unit.sampled.addRowSlopes(state.inverseClickRows, 0, -standsFor);
    }

    return (step, chunk) => {
      if (current?.step !== step) begin(step);
      current.consumer.shocks.depth = current.pass.depth;
      const sums = state.sums[chunk];
      for (const part of Object.values(sums)) part.fill(0);
      const edge = (k: number): number =>
        Math.floor((k * (clusters.length - 1)) / state.sums.length);
      for (let cluster = edge(chunk), end = edge(chunk + 1); cluster < end; cluster++) {
        clusterScore.fill(0);
        for (let unit = clusters[cluster]; unit < clusters[cluster + 1]; unit++)
          addUnit(unit, sums);
        if (current.pass.products === "clusters") addLowerOuter(sums.products, clusterScore, 1);
      }
    };
  },
};
