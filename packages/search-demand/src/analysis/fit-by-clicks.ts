import { sum, type TableInput } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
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

/** The searches that had so many clicks. The last row holds all with seven or more. */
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
   * NaN if one cell holds all.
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

/** Joins each cell that expects too few searches to the one before it, or the first to the next. */
function pearson(counts: ClickCountFit[]): Pick<FitByClicks, "chiSquared" | "degreesOfFreedom"> {
  const cells: number[][] = [[0, 0]];
  for (const { searches, predictedSearches } of counts.toReversed()) {
    if (cells[0][1] >= SMALLEST_CELL) cells.unshift([0, 0]);
    cells[0] = [cells[0][0] + searches, cells[0][1] + predictedSearches];
  }
  if (cells.length > 1 && cells[0][1] < SMALLEST_CELL) {
    cells.splice(0, 2, [cells[0][0] + cells[1][0], cells[0][1] + cells[1][1]]);
  }
  const terms = cells.map(([observed, expected]) => (observed - expected) ** 2 / expected);
  return { chiSquared: sum(terms), degreesOfFreedom: cells.length - 1 };
}

/** Observed against predicted counts, unweighted, with predictions conditioned as the log was. */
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
  const { clickStart, bought } = readActions(table, searches, roles);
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
  countsBySearch(rough, met).forEach(([idle, buying], search) => {
    const observed = counts[Math.min(clickStart[search + 1] - clickStart[search], MOST_CLICKS)];
    observed.searches++;
    observed.purchases += +(bought[search] >= 0);
    if (conditions[search] === PURCHASE) idle.fill(0);
    if (conditions[search] === CLICK_ONLY) buying.fill(0);
    let sampled = sum(idle.subarray(0, -1)) + sum(buying.subarray(0, -1));
    if (conditions[search] === ANYTHING) [idle[0], sampled] = [Math.max(1 - sampled, 0), 1];
    counts.forEach((row, n) => {
      row.predictedSearches += (idle[n] + buying[n]) / sampled;
      row.predictedPurchases += buying[n] / sampled;
    });
    predictedClicks += (idle[MOST_CLICKS + 1] + buying[MOST_CLICKS + 1]) / sampled;
  });

  const searchCount = searches.ids.length;
  const clicks = clickStart[searches.ids.length];
  const total = (key: keyof ClickCountFit): number => sum(counts.map((row) => row[key]));
  const test = pearson(counts);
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
