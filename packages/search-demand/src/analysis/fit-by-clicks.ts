import { sum, TwosidedError, type TableInput } from "@twosided/core-math";
import { dot, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { readActions } from "../design/actions";
import { outcomeShape } from "../design/options";
import { conditionsOf, samplingSchema } from "../likelihood/sample";
import { ANYTHING, CLICK_ONLY, PURCHASE } from "../likelihood/unit";
import { ClickCounts } from "../model/click-counts";
import {
  encounter,
  forEachOffer,
  requireFormula,
  type Encounter,
  type Parts,
} from "../model/parts";
import { addFreeClicks, chancesByLevel, drawsOption } from "../model/predict";
import { Sequence } from "../shocks/sequence";
import type { AssessDefaults } from "./assess";
import { chiSquaredTail } from "./chi-squared";
import { areEqual, typicalWeight, WeightedCounts } from "./weighted-counts";

/** Searches with this many clicks or more are counted together. */
const MOST_CLICKS = 7;
/** χ² needs so many expected searches in each cell. */
const SMALLEST_CELL = 5;
/** Chances to about 1e-4. */
const DEPTH = 10;

const clicksSchema = z
  .strictObject({ ...outcomeShape, sampling: samplingSchema, draws: drawsOption })
  .refine(
    ({ draws, sampling }) => !draws || sampling === "complete",
    `"draws" needs the sampling "complete"`,
  );
/** The columns of outcomes and the sampling, by default those of the fit; and `draws`, as for `predict`. */
export type ClicksOptions = Partial<z.input<typeof clicksSchema>>;

/**
 * The searches that had so many clicks, each counted as its `weight` if there is one. The last row
 * holds all with seven or more.
 */
export interface ClickCountFit {
  clicks: number;
  searches: number;
  predictedSearches: number;
  purchases: number;
  predictedPurchases: number;
}

type Compared = { observed: number; predicted: number };

export interface FitByClicks {
  counts: ClickCountFit[];
  clicksPerSearch: Compared;
  purchasesPerClick: Compared;
  /**
   * Pearson's Σ (observed − predicted)² / predicted over the counts of searches, after cells that
   * expect under five are joined. Its degrees of freedom are the cells less one, and the p-value is
   * NaN if one cell holds all. If weights vary, it is Wald's statistic for the weighted counts, with a
   * variance from each search's residuals.
   */
  chiSquared: number;
  degreesOfFreedom: number;
  pValue: number;
}

/** For each search, not conditioned: by count, its chances without a purchase and with one; then the clicks in each case. */
function countsBySearch(parts: Parts, met: Encounter): Float64Array[][] {
  const { consumer, searches } = met;
  const { freeFirstClick, outsideOption } = parts.design;
  const chances = chancesByLevel(consumer);
  const counts = new ClickCounts(MOST_CLICKS);
  const sequence = freeFirstClick && outsideOption ? new Sequence(consumer.shocks) : null;
  const found = searches.ids.map(() => [0, 1].map(() => new Float64Array(MOST_CLICKS + 2)));
  consumer.shocks.depth = DEPTH;
  forEachOffer(parts, met, (offer, search, weight) => {
    const total = (chance: Float64Array): number => sum(chance.subarray(0, offer.to));
    chances.measure(offer);
    counts.measure(chances, offer.to);
    let idleClicks = total(chances.idleClick);
    if (sequence) {
      const clicks = total(chances.click);
      const purchases = total(chances.purchase);
      addFreeClicks(sequence, offer, chances);
      const bought = total(chances.purchase) - purchases;
      const idle = total(chances.click) - clicks - bought;
      counts.buying[1] += bought;
      counts.idle[1] += idle;
      idleClicks += idle;
    }
    const clicks = [idleClicks, total(chances.click) - idleClicks];
    [counts.idle, counts.buying].forEach((byCount, buys) => {
      byCount.forEach((chance, n) => (found[search][buys][n] += weight * chance));
      found[search][buys][MOST_CLICKS + 1] += weight * clicks[buys];
    });
  });
  return found;
}

/** Searches with `fewest` clicks or more, up to the next cell's. */
type Cell = Compared & { fewest: number };

/** Joins each cell that expects too few searches to the one before it, or the first to the next. */
function joinCells(counts: ClickCountFit[], smallest: number): Cell[] {
  const join = (low: Cell, high: Cell): Cell => ({
    fewest: low.fewest,
    observed: low.observed + high.observed,
    predicted: low.predicted + high.predicted,
  });
  const cells: Cell[] = [];
  for (const { clicks, searches, predictedSearches } of counts.toReversed()) {
    const cell = { fewest: clicks, observed: searches, predicted: predictedSearches };
    if (cells.length > 0 && cells[0].predicted < smallest) cells[0] = join(cell, cells[0]);
    else cells.unshift(cell);
  }
  if (cells.length > 1 && cells[0].predicted < smallest)
    cells.splice(0, 2, join(cells[0], cells[1]));
  return cells;
}

/** @param chances by search, of each count of clicks */
function testCounts(
  counts: ClickCountFit[],
  clicks: Int32Array,
  chances: Float64Array[],
  weight: Float64Array,
): Pick<FitByClicks, "chiSquared" | "degreesOfFreedom"> {
  const typical = typicalWeight(weight, clicks);
  const cells = joinCells(counts, SMALLEST_CELL * typical);
  const degreesOfFreedom = cells.length - 1;
  if (areEqual(weight)) {
    const terms = cells.map(({ observed, predicted }) => (observed - predicted) ** 2 / predicted);
    return { chiSquared: sum(terms) / typical, degreesOfFreedom };
  }
  const cellOf = counts.map((_, n) => cells.findLastIndex(({ fewest }) => fewest <= n));
  const weighted = new WeightedCounts(cells.length);
  const joined = new Float64Array(cells.length);
  chances.forEach((byCount, search) => {
    joined.fill(0);
    byCount.forEach((chance, n) => (joined[cellOf[n]] += chance));
    weighted.add(cellOf[Math.min(clicks[search], MOST_CLICKS)], joined, weight[search]);
  });
  return { chiSquared: weighted.chiSquared(typical), degreesOfFreedom };
}

/** Observed against predicted counts, with predictions conditioned as the log was. */
export function fitByClicks(
  parts: Parts,
  defaults: AssessDefaults,
  log: TableInput,
  options?: ClicksOptions,
): FitByClicks {
  const { sampling, draws, ...roles } = parseOptions("fitByClicks", clicksSchema, {
    ...defaults,
    ...options,
  });
  requireFormula(parts, "fitByClicks", false);
  const met = encounter(parts, log, { observedPrice: parts.design.price ?? undefined });
  const { table, searches } = met;
  const { clickStart, bought, weight } = readActions(table, searches, roles);
  const clicksOf = clickStart.subarray(1).map((end, search) => end - clickStart[search]);
  const conditions = conditionsOf(table, searches, parts.design, sampling, () => bought);
  const counts = Array.from({ length: MOST_CLICKS + 1 }, (_, clicks) => ({
    clicks,
    searches: 0,
    predictedSearches: 0,
    purchases: 0,
    predictedPurchases: 0,
  }));
  let predictedClicks = 0;
  const rough = draws ? { ...parts, integration: { draws } } : parts;
  const chances = countsBySearch(rough, met).map(([idle, buying], search) => {
    const observed = counts[Math.min(clicksOf[search], MOST_CLICKS)];
    observed.searches += weight[search];
    if (bought[search] >= 0) observed.purchases += weight[search];
    if (conditions[search] === PURCHASE) idle.fill(0);
    if (conditions[search] === CLICK_ONLY) buying.fill(0);
    let sampled = sum(idle.subarray(0, -1)) + sum(buying.subarray(0, -1));
    if (conditions[search] === ANYTHING) [idle[0], sampled] = [Math.max(1 - sampled, 0), 1];
    if (!(sampled > 0)) {
      throw new TwosidedError(
        "invalid-data",
        `The model gives search ${JSON.stringify(searches.ids[search])} no chance of being in such a log. Look for an extreme value in its rows.`,
      );
    }
    const byCount = idle.subarray(0, -1).map((chance, n) => (chance + buying[n]) / sampled);
    counts.forEach((row, n) => {
      row.predictedSearches += weight[search] * byCount[n];
      row.predictedPurchases += (weight[search] * buying[n]) / sampled;
    });
    predictedClicks +=
      (weight[search] * (idle[MOST_CLICKS + 1] + buying[MOST_CLICKS + 1])) / sampled;
    return byCount;
  });

  const searchCount = sum(weight);
  const clicks = dot(weight, clicksOf);
  const total = (key: keyof ClickCountFit): number => sum(counts.map((row) => row[key]));
  const test = testCounts(counts, clicksOf, chances, weight);
  return {
    counts: counts.slice(sampling === "complete" || counts[0].searches > 0 ? 0 : 1),
    clicksPerSearch: { observed: clicks / searchCount, predicted: predictedClicks / searchCount },
    purchasesPerClick: {
      observed: total("purchases") / clicks,
      predicted: total("predictedPurchases") / predictedClicks,
    },
    ...test,
    pValue:
      test.degreesOfFreedom > 0 ? chiSquaredTail(test.chiSquared, test.degreesOfFreedom) : NaN,
  };
}
