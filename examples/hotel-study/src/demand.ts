import { Random, type Table } from "@twosided/core-math";
import { fitSearchDemand, type SearchDemand, type FitOptions } from "@twosided/search-demand";
import type { StudyData } from "./data";
import { demandColumns, demandSpec, redundantTerms } from "./demand-model";
import { takeLog, type Log } from "./log";
import { fitOptions, type Settings } from "./options";
import {
  having,
  rowsOf,
  sampleSearches,
  withinPrices,
  withoutStrayClickless,
  type Search,
} from "./searches";
import { attempt, doubtsFrom, unidentified, type Step } from "./step";

/** Larger logs are sampled down to this many searches. */
const SEARCH_LIMIT = 60_000;
/** Checks on the fit use a sample of this size. */
const CHECK_LIMIT = 3000;
/** Kaye's estimate, used where a log cannot tell λ from the scale of utility. */
const PAPER_LAMBDA = 0.28;
const FEWEST_BOOKINGS = 30;
const LEAST_CLICK_RATE = 0.01;
/** Fits that only serve as checks leave these out, and are ten times quicker. */
const WITHOUT_RANDOM_TERMS = { random: [], correlated: [] };
/** The highest prices that are tried, as multiples of the config's. */
const PRICE_THRESHOLDS = [0.5, 1, 2, 5, Infinity];

export interface FittedDemand {
  fit: SearchDemand;
  /** The options that gave the fit. */
  options: FitOptions;
  searches: Search[];
  omittedTerms: string[];
  /** Whether the log holds only searches with a click. */
  perClick: boolean;
}

export function priceCoefficient(fit: SearchDemand): { estimate: number; stdError: number } {
  const [{ estimate, stdError }] = fit.coefficients.filter(({ term }) => term === "price");
  return { estimate, stdError };
}

function isPlausible({ diagnostics }: SearchDemand): boolean {
  return !diagnostics.ridge && !(diagnostics.impliedClickRate < LEAST_CLICK_RATE);
}

/** Without clickless searches, λ can slide along a ridge on which almost nobody would ever click. */
async function identifiesScale(table: Table, options: FitOptions): Promise<boolean> {
  return isPlausible(await fitSearchDemand(table, { ...options, ...WITHOUT_RANDOM_TERMS }));
}

/** These searches as the demand model's columns. */
export function demandTable(log: Log, searches: Search[]): Table {
  return demandColumns(takeLog(log, rowsOf(searches)));
}

/** The searches to which demand is fitted, and what is in doubt before the fit. */
export function demandSample(
  log: Log,
  usable: Search[],
  { seed }: Settings,
): Pick<FittedDemand, "searches" | "omittedTerms" | "perClick"> & {
  table: Table;
  doubts: string[];
} {
  const { product, purchase } = log.design.config.words;
  const searches = sampleSearches(usable, SEARCH_LIMIT, Random.fromSeed(seed, "demand"));
  const bookings = having(log.purchased, searches).length;
  if (bookings < FEWEST_BOOKINGS)
    throw unidentified(
      `Demand needs at least ${FEWEST_BOOKINGS} ${purchase[1]}, and the log has ${bookings}.`,
    );
  if (searches.every((rows) => rows.every((row) => log.price[row] === log.price[rows[0]]))) {
    throw unidentified("Prices never differ within a search, so their effect cannot be estimated.");
  }
  const table = demandTable(log, searches);
  return {
    searches,
    table,
    omittedTerms: redundantTerms(log.design, table),
    perClick: having(log.clicked, searches).length === searches.length,
    doubts: doubtsFrom(
      having(log.randomOrder, searches).length === 0 &&
        `Without searches in random order, the effect of a slot is confounded with the platform's choice of ${product[0]}.`,
    ),
  };
}

export async function fitDemand(
  log: Log,
  usable: Search[],
  settings: Settings,
): Promise<Step<FittedDemand>> {
  const sample = demandSample(log, usable, settings);
  const { searches, table, omittedTerms, perClick } = sample;
  const { clickRate, lambda } = settings;
  const base: FitOptions = {
    ...demandSpec(log.design, table, omittedTerms),
    ...fitOptions(settings),
    clickRate,
    extremeValues: "accept",
  };

  const isUnpinned = perClick && clickRate === undefined && lambda === undefined;
  const assumesLambda = isUnpinned && !(await identifiesScale(table, base));
  const fixedLambda = assumesLambda ? PAPER_LAMBDA : lambda;
  const options = fixedLambda === undefined ? base : { ...base, fixed: { lambda: fixedLambda } };
  const fit = await fitSearchDemand(table, options);

  const price = priceCoefficient(fit);
  if (!(price.estimate < 0 && price.stdError > 0))
    throw unidentified("The log does not show that demand falls with price.");
  const doubts = doubtsFrom(
    !fit.converged && "The demand fit did not converge.",
    assumesLambda &&
      `The log does not identify the scale of utility, so λ = ${PAPER_LAMBDA} is assumed.`,
    !isPlausible(fit) && "The fit implies that hardly any visitor clicks, which is not plausible.",
    !(price.stdError < 0.15 * -price.estimate) &&
      "The price coefficient's standard error is over 15% of it.",
    ...sample.doubts,
  );
  return { value: { fit, options, searches, omittedTerms, perClick }, doubts };
}

export interface SlotFit {
  order: "default" | "random";
  slot: number;
  shown: number;
  observedClicks: number;
  predictedClicks: number;
  observedBookings: number;
  predictedBookings: number;
}

/** Observed and predicted counts by rank on the page, conditioned as the likelihood was. */
export function fitBySlot(log: Log, { fit, searches }: FittedDemand, seed: number): SlotFit[] {
  return (["default", "random"] as const).flatMap((order, isRandom) => {
    const shownSo = searches.filter(([row]) => log.randomOrder[row] === isRandom);
    const sample = sampleSearches(shownSo, CHECK_LIMIT, Random.fromSeed(seed, "fit by slot"));
    if (sample.length === 0) return [];
    const predicted = fit.predict(demandTable(log, sample), {
      sampling: fit.diagnostics.sampling,
    });
    const slots: SlotFit[] = [];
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

/** How the price coefficient moves with the price above which a search is set aside. */
export async function fitByThreshold(
  { log, all, priceRange }: StudyData,
  demand: FittedDemand,
  settings: Settings,
): Promise<ThresholdFit[]> {
  const sample = sampleSearches(
    withoutStrayClickless(log, all),
    CHECK_LIMIT,
    Random.fromSeed(settings.seed, "thresholds"),
  );
  const usual = log.design.config.prices.max ?? priceRange.maxPrice;
  const thresholds = PRICE_THRESHOLDS.map((factor) => factor * usual);
  const fitsBySize = new Map<number, SearchDemand | null>();
  const rows: ThresholdFit[] = [];
  for (const maxPrice of [...new Set([...thresholds, priceRange.maxPrice])].sort((a, b) => a - b)) {
    const searches = withinPrices(log, sample, { ...priceRange, maxPrice });
    if (searches.length === 0) continue;
    if (!fitsBySize.has(searches.length)) {
      const refit = await attempt(async () => ({
        value: await fitSearchDemand(demandTable(log, searches), {
          ...demand.options,
          ...WITHOUT_RANDOM_TERMS,
          start: demand.fit,
        }),
        doubts: [],
      }));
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
