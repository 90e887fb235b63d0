import { Random } from "@twosided/core-math";
import { subsample } from "@twosided/core-math/internal";
import { fitSearchDemand, type SearchDemand } from "@twosided/search-demand";
import type { StudyData } from "../log/data";
import type { ClickRates } from "./click-rates";
import { testClicks, type ClickFit } from "./clicks";
import { compareModels, type ModelComparison } from "./compare";
import {
  demandSearches,
  demandSegments,
  fitOptions,
  priceCoefficient,
  WITHOUT_RANDOM_TERMS,
  type FittedDemand,
} from "./fit";
import type { Experiment } from "./experiment";
import { demandTable } from "./model";
import { measurePositionEffects, type PositionEffects } from "./position";
import type { DemandShocks, PriceSignal } from "./prices";
import { predictTask } from "./predict";
import type { Settings } from "../options";
import { withinPrices, withoutStrayClickless } from "../log/searches";
import { attemptValue } from "../step";

/** Checks on the fit use a sample of this size. */
const CHECK_LIMIT = 3000;
/** The highest prices that are tried, as multiples of the config's. */
const PRICE_THRESHOLDS = [0.5, 1, 2, 5, Infinity];

export interface SlotCounts {
  order: "default" | "random";
  slot: number;
  shown: number;
  observedClicks: number;
  predictedClicks: number;
  observedBookings: number;
  predictedBookings: number;
}

/** Observed and predicted counts by rank on the page. */
async function fitBySlot(
  { log, searches }: StudyData,
  { fit }: FittedDemand,
  { seed, executor, signal }: Settings,
): Promise<SlotCounts[]> {
  const fitted = demandSearches(log, searches, seed);
  const samples = (["default", "random"] as const).flatMap((order, isRandom) => {
    const shownSo = fitted.filter(([row]) => log.randomOrder[row] === isRandom);
    const sample = subsample(shownSo, CHECK_LIMIT, Random.fromSeed(seed, "fit by slot"));
    return sample.length > 0 ? { order, sample } : [];
  });
  const jobs = samples.map(({ sample }) => ({ fit, table: demandTable(log, sample) }));
  const predictions = await executor.map(predictTask, jobs, { signal });
  return samples.flatMap(({ order, sample }, index) => {
    const predicted = predictions[index];
    const slots: SlotCounts[] = [];
    let next = 0;
    for (const rows of sample) {
      rows.forEach((row, rank) => {
        slots[rank] ??= {
          order,
          slot: rank + 1,
          shown: 0,
          observedClicks: 0,
          predictedClicks: 0,
          observedBookings: 0,
          predictedBookings: 0,
        };
        slots[rank].shown++;
        slots[rank].observedClicks += log.clicked[row];
        slots[rank].observedBookings += log.purchased[row];
        slots[rank].predictedClicks += predicted.clickProbability[next];
        slots[rank].predictedBookings += predicted.purchaseProbability[next++];
      });
    }
    return slots;
  });
}

export interface ThresholdFit {
  /** Null for no upper limit. */
  maxPrice: number | null;
  searches: number;
  /** Null where the fit failed. */
  estimate: number | null;
  stdError: number | null;
  converged: boolean;
}

/** How the price coefficient moves with the price above which a search is set aside, if any is. */
async function fitByThreshold(
  { log, all, priceRange }: StudyData,
  demand: FittedDemand,
  settings: Settings,
): Promise<ThresholdFit[]> {
  if (withinPrices(log, all, priceRange).length === all.length) return [];
  const sample = subsample(
    withoutStrayClickless(log, demandSegments(log, all)),
    CHECK_LIMIT,
    Random.fromSeed(settings.seed, "thresholds"),
  );
  const usual = log.design.config.prices.max ?? priceRange.maxPrice;
  const thresholds = PRICE_THRESHOLDS.map((factor) => factor * usual);
  const fitsBySize = new Map<number, SearchDemand | null>();
  const rows: ThresholdFit[] = [];
  let previous = demand.fit;
  for (const maxPrice of [...new Set([...thresholds, priceRange.maxPrice])].sort((a, b) => a - b)) {
    const searches = withinPrices(log, sample, { ...priceRange, maxPrice });
    if (searches.length === 0) continue;
    if (!fitsBySize.has(searches.length)) {
      const refit = await attemptValue(() =>
        fitSearchDemand(demandTable(log, searches), {
          ...demand.options,
          ...fitOptions(settings),
          ...WITHOUT_RANDOM_TERMS,
          start: previous,
          productVariances: demand.fit.diagnostics.products?.variances,
        }),
      );
      previous = refit.value ?? previous;
      fitsBySize.set(searches.length, refit.value);
    }
    const fit = fitsBySize.get(searches.length);
    rows.push({
      maxPrice: Number.isFinite(maxPrice) ? maxPrice : null,
      searches: searches.length,
      ...(fit ? priceCoefficient(fit) : { estimate: null, stdError: null }),
      converged: fit?.converged ?? false,
    });
  }
  return rows;
}

export interface DemandChecks {
  fitBySlot: SlotCounts[];
  /** Null unless the study fitted demand itself. */
  fitByClicks: ClickFit | null;
  /** Null unless the log has no clickless search, and leaves its click rate open. */
  clickRates: ClickRates | null;
  /** Null unless the config asks for it. */
  modelComparison: ModelComparison | null;
  /** Empty unless some searches were set aside. */
  priceThresholds: ThresholdFit[];
  /**
   * How well a fit to the random order predicts up to 4,000 searches in today's order. Null unless each
   * order has 30 purchases, and the random order alone gives a usable fit.
   */
  experiment: Experiment | null;
  /** Null unless some products are seen in several periods. */
  demandShocks: DemandShocks | null;
  /** Null unless some products are seen at several prices. */
  priceSignal: PriceSignal | null;
  /**
   * Clicks and purchases by slot, with no model, and a `test` of whether a slot acts through search
   * cost alone. That test is weak if no advertisement displaces a product, or its standard error is
   * over 0.5. Null unless the log has 30 searches in random order.
   */
  positionEffects: PositionEffects | null;
}

export async function checkDemand(
  data: StudyData,
  demand: FittedDemand | null | undefined,
  settings: Settings,
): Promise<DemandChecks> {
  const positionEffects = await measurePositionEffects(data, demand, settings.seed);
  if (!demand)
    return {
      fitBySlot: [],
      fitByClicks: null,
      clickRates: null,
      modelComparison: null,
      priceThresholds: [],
      experiment: null,
      demandShocks: null,
      priceSignal: null,
      positionEffects,
    };
  const { log, searches } = data;
  const fitted = demandSearches(log, searches, settings.seed);
  const quick = { ...demand.options, ...fitOptions(settings), ...WITHOUT_RANDOM_TERMS };
  return {
    fitBySlot: await fitBySlot(data, demand, settings),
    fitByClicks: testClicks(demand.fit, log, fitted, settings.seed),
    clickRates: demand.clickRates,
    modelComparison: log.design.config.method.compareModels
      ? await compareModels(log, fitted, quick, settings.seed)
      : null,
    priceThresholds: await fitByThreshold(data, demand, settings),
    experiment: demand.experiment,
    demandShocks: demand.shocks,
    priceSignal: demand.signal,
    positionEffects,
  };
}
