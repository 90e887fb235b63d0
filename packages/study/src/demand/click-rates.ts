// A log without clickless searches does not show what share of searches have a click. These are the rates that it allows.
import { Random, type Table } from "@twosided/core-math";
import { subsample } from "@twosided/core-math/internal";
import { fitSearchDemand, type FitOptions, type SearchDemand } from "@twosided/search-demand";
import type { Log } from "../log/log";
import type { Search } from "../log/searches";
import { percent } from "../report/labels";
import { attemptValue } from "../step";
import { testClicks } from "./clicks";
import { demandTable } from "./model";

/** Hardly anyone would believe a lower click rate. */
export const MIN_CLICK_RATE = 0.01;
/** The tables assume at least this rate, if the log allows one. */
const LIKELY_CLICK_RATE = 0.05;
const RATES = [0.001, MIN_CLICK_RATE, 0.02, LIKELY_CLICK_RATE, 0.1, 0.2, 0.4, 0.8];
/** Far more than a 5% test allows, since the model is only an approximation, and a wide range is the safe error. */
export const LIKELIHOOD_MARGIN = 10;
export const CLICKS_LEVEL = 0.01;
const TRIAL_SEARCHES = 1500;

export interface RateTrial {
  clickRate: number;
  /** Less the penalty on product effects. Null where the fit failed, as are the next two. */
  logLikelihood: number | null;
  /** Of the χ² test of clicks per search. */
  pValue: number | null;
  priceCoefficient: number | null;
  isAllowed: boolean;
}

export interface ClickRates {
  searches: number;
  trials: RateTrial[];
  /** The rate behind the main tables; null if the log allows none that is believable. */
  assumed: number | null;
}

/** Demand at one of the other rates that the log allows. */
export interface RateModel {
  clickRate: number;
  model: SearchDemand;
}

export function rateDoubt(assumed: number): string {
  return `The log does not show what share of searches have a click, so ${percent(assumed, 0)} is assumed.`;
}

type Measured = Omit<RateTrial, "isAllowed">;

export function judgeRates(measured: Measured[]): RateTrial[] {
  const best = Math.max(...measured.map(({ logLikelihood }) => logLikelihood ?? -Infinity));
  return measured.map((trial) => ({
    ...trial,
    isAllowed:
      trial.logLikelihood !== null &&
      trial.logLikelihood >= best - LIKELIHOOD_MARGIN &&
      (trial.pValue ?? 1) >= CLICKS_LEVEL,
  }));
}

/** The rate to assume, and the others at which welfare is solved: the ends of the range, and its middle. */
export function chooseRates(trials: RateTrial[]): { assumed: number; others: number[] } | null {
  const allowed = trials.filter(({ isAllowed }) => isAllowed);
  const rates = allowed.map(({ clickRate }) => clickRate);
  const highest = Math.max(...rates);
  if (highest < MIN_CLICK_RATE) return null;
  const [{ clickRate: assumed }] = allowed
    .filter(({ clickRate }) => clickRate >= Math.min(LIKELY_CLICK_RATE, highest))
    .sort((a, b) => (b.logLikelihood ?? 0) - (a.logLikelihood ?? 0));
  const solved = new Set([rates[0], rates[(rates.length - 1) >> 1], highest]);
  return { assumed, others: [...solved].filter((rate) => rate !== assumed) };
}

function measure(
  clickRate: number,
  fit: SearchDemand | null,
  log: Log,
  searches: Search[],
  seed: number,
): Measured {
  if (!fit?.converged)
    return { clickRate, logLikelihood: null, pValue: null, priceCoefficient: null };
  return {
    clickRate,
    logLikelihood: fit.logLikelihood - (fit.diagnostics.products?.penalty ?? 0),
    pValue: testClicks(fit, log, searches, seed).pValue,
    priceCoefficient: fit.coefficients.find(({ term }) => term === "price")?.estimate ?? null,
  };
}

/**
 * Fits ever higher rates, until the likelihood has fallen too far. `models` holds the assumed rate's
 * fit and then the others', all to the whole of `table`; it is empty if no believable rate is allowed.
 */
export async function tryClickRates(
  log: Log,
  { searches, table }: { searches: Search[]; table: Table },
  options: FitOptions,
  seed: number,
): Promise<{ clickRates: ClickRates; models: RateModel[] }> {
  const tried = subsample(searches, TRIAL_SEARCHES, Random.fromSeed(seed, "click rates"));
  const isWhole = tried.length === searches.length;
  const rows = isWhole ? table : demandTable(log, tried);
  const fits = new Map<number, SearchDemand>();
  const measured: Measured[] = [];
  let start: SearchDemand | undefined;
  for (const clickRate of RATES) {
    // Penalised likelihoods can be compared only under one prior.
    const productVariances = start?.diagnostics.products?.variances;
    const { value: fit } = await attemptValue(() =>
      fitSearchDemand(rows, { ...options, clickRate, start, productVariances }),
    );
    measured.push(measure(clickRate, fit, log, tried, seed));
    if (fit?.converged) fits.set(clickRate, (start = fit));
    const heights = measured.map(({ logLikelihood }) => logLikelihood ?? -Infinity);
    const isFalling =
      fit?.converged && heights[heights.length - 1] < Math.max(...heights) - LIKELIHOOD_MARGIN;
    if (clickRate >= MIN_CLICK_RATE && isFalling) break;
  }
  const trials = judgeRates(measured);
  const chosen = chooseRates(trials);
  const models: RateModel[] = [];
  for (const clickRate of chosen ? [chosen.assumed, ...chosen.others] : []) {
    const fit = fits.get(clickRate) as SearchDemand;
    const model = isWhole
      ? fit
      : await fitSearchDemand(table, { ...options, clickRate, start: fit });
    models.push({ clickRate, model });
  }
  return {
    clickRates: { searches: tried.length, trials, assumed: chosen?.assumed ?? null },
    models,
  };
}
