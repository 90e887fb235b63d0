import { Random, type Estimate, type Table } from "@twosided/core-math";
import { subsample } from "@twosided/core-math/internal";
import {
  fitSearchDemand,
  loadSearchDemand,
  type SearchDemand,
  type FitOptions,
} from "@twosided/search-demand";

import {
  MIN_CLICK_RATE,
  rateDoubt,
  tryClickRates,
  type ClickRates,
  type RateModel,
} from "./click-rates";
import { experimentDoubts, testOnExperiment, type Experiment } from "./experiment";
import {
  demandSpec,
  demandTable,
  FEWEST_PURCHASES,
  methodOptions,
  redundantTerms,
  scrollOptions,
  withKinds,
} from "./model";
import {
  identifyingOptions,
  priceDoubts,
  signalDoubts,
  testShocks,
  testSignal,
  type DemandShocks,
  type PriceSignal,
} from "./prices";
import { forUnweightedChecks, purchaseWeights, type PurchaseWeights } from "./weights";
import { takeLog, type Log } from "../log/log";
import { namedSegments } from "../markets/choose";
import type { FitChoices, Settings } from "../options";
import { having, rowsOf, type Search } from "../log/searches";
import { attempt, doubtsFrom, unidentified, type Step } from "../step";

/** Larger logs are sampled down to this many searches. */
const SEARCH_LIMIT = 60_000;

/** Kaye's estimate, used where a log cannot tell λ from the scale of utility, and allows no believable click rate. */
const PAPER_LAMBDA = 0.28;
/** Surplus is inversely proportional to the price coefficient, so two such errors move it by a quarter. */
const LARGEST_PRICE_ERROR = 1 / 8;
/** Fits that only serve as checks leave these out, and are ten times quicker. */
export const WITHOUT_RANDOM_TERMS = { random: [], correlated: [], integration: undefined };

export interface FittedDemand {
  fit: SearchDemand;
  /** The options that gave the fit. */
  options: FitOptions;
  omittedTerms: string[];
  /** Whether the log holds only searches with a click. */
  perClick: boolean;
  weights: PurchaseWeights | null;
  /** Null unless the log leaves its click rate open. */
  clickRates: ClickRates | null;
  /** Demand at the allowed rates other than the assumed one. */
  rateModels: RateModel[];
  experiment: Experiment | null;
  shocks: DemandShocks | null;
  signal: PriceSignal | null;
}

/** The options with which to run a package's fit as part of the study. */
export function fitOptions({ threads, signal }: Settings): Pick<Settings, "threads" | "signal"> {
  return { threads, signal };
}

export function priceCoefficient(fit: SearchDemand): Estimate {
  const [{ estimate, stdError }] = fit.coefficients.filter(({ term }) => term === "price");
  return { estimate, stdError };
}

function isPlausible({ diagnostics }: SearchDemand): boolean {
  return !diagnostics.ridge && !(diagnostics.impliedClickRate < MIN_CLICK_RATE);
}

/** Without clickless searches, λ can slide along a ridge on which almost nobody would ever click. */
async function identifiesScale(table: Table, options: FitOptions): Promise<boolean> {
  return isPlausible(await fitSearchDemand(table, { ...options, ...WITHOUT_RANDOM_TERMS }));
}

/** Those of these searches that are in the config's markets for demand. */
export function demandSegments(log: Log, searches: Search[]): Search[] {
  const named = log.design.config.method.demandMarkets;
  return named ? namedSegments(log, searches, named, "In method.demandMarkets") : searches;
}

export function demandSearches(log: Log, usable: Search[], seed: number): Search[] {
  const limit = log.design.config.method.demandSearches ?? SEARCH_LIMIT;
  return subsample(demandSegments(log, usable), limit, Random.fromSeed(seed, "demand"));
}

/** The searches to which demand is fitted, and what is in doubt before the fit. */
export function demandSample(
  log: Log,
  usable: Search[],
  { seed }: Pick<FitChoices, "seed">,
): Pick<FittedDemand, "omittedTerms" | "perClick"> & {
  searches: Search[];
  table: Table;
  doubts: string[];
} {
  const { product, purchase } = log.design.config.words;
  const searches = demandSearches(log, usable, seed);
  const purchases = having(log.purchased, searches).length;
  if (purchases < FEWEST_PURCHASES)
    throw unidentified(
      `Demand needs at least ${FEWEST_PURCHASES} ${purchase[1]}, and the log has ${purchases}.`,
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

async function estimateDemand(
  log: Log,
  usable: Search[],
  settings: Settings,
): Promise<Step<FittedDemand>> {
  const sample = demandSample(log, usable, settings);
  const { table, omittedTerms, perClick } = sample;
  const { clickRate, lambda } = settings;
  const weights = purchaseWeights(log, sample.searches);
  const { visitorKinds, discovery } = log.design.config.method;
  const plain: FitOptions = {
    ...demandSpec(log.design, table, omittedTerms),
    ...identifyingOptions(log.design, table),
    ...methodOptions(log.design, table, omittedTerms),
    ...scrollOptions(discovery),
    ...(weights && { sampling: "booking-weights" as const }),
    clickRate,
    extremeValues: "accept",
  };
  const base = visitorKinds ? withKinds(plain, log.design, visitorKinds) : plain;

  const isUnpinned = perClick && clickRate === undefined && lambda === undefined;
  const isOnRidge =
    isUnpinned && !(await identifiesScale(table, { ...base, ...fitOptions(settings) }));
  const wider = withKinds(plain, log.design, visitorKinds ?? 2);
  // Weighted likelihoods cannot be compared by their differences.
  const tried =
    isOnRidge && !weights
      ? await tryClickRates(log, sample, { ...wider, ...fitOptions(settings) }, settings.seed)
      : null;
  const [assumed, ...rateModels] = tried?.models ?? [];
  const assumesLambda = isOnRidge && !assumed;
  const fixedLambda = assumesLambda ? PAPER_LAMBDA : lambda;
  const pinned =
    fixedLambda === undefined ? base : { ...base, fixed: { ...base.fixed, lambda: fixedLambda } };
  const options = assumed ? { ...wider, clickRate: assumed.clickRate } : pinned;
  const fitted =
    assumed?.model ?? (await fitSearchDemand(table, { ...options, ...fitOptions(settings) }));
  const fit = weights ? forUnweightedChecks(fitted) : fitted;

  const price = priceCoefficient(fit);
  // Such a coefficient has no standard error, and has a doubt of its own.
  const isConfounded = fit.diagnostics.products?.priceIdentifiedBy === "nothing";
  if (!(price.estimate < 0 && (price.stdError > 0 || isConfounded)))
    throw unidentified("The log does not show that demand falls with price.");
  const { words } = log.design.config;
  const shocks = testShocks(fit, takeLog(log, rowsOf(sample.searches)), table, price.estimate);
  const signal = testSignal(fit, table);
  const running = { ...options, ...fitOptions(settings) };
  const experiment = await testOnExperiment(log, sample, fit, running, settings.seed);
  const doubts = doubtsFrom(
    !fit.converged && "The demand fit did not converge.",
    assumesLambda &&
      `The log does not identify the scale of utility, so λ = ${PAPER_LAMBDA} is assumed.`,
    assumed
      ? rateDoubt(assumed.clickRate)
      : !isPlausible(fit) &&
          "The fit implies that hardly any visitor clicks, which is not plausible.",
    price.stdError > LARGEST_PRICE_ERROR * -price.estimate &&
      "The price coefficient's standard error is over an eighth of it.",
    ...priceDoubts(fit, shocks, log.design.config),
    ...signalDoubts(signal, words),
    ...experimentDoubts(experiment, words),
    ...sample.doubts,
  );
  return {
    value: {
      fit,
      options,
      omittedTerms,
      perClick,
      weights,
      clickRates: tried?.clickRates ?? null,
      rateModels,
      experiment,
      shocks,
      signal,
    },
    doubts,
  };
}

export function fitDemand(
  log: Log,
  usable: Search[],
  settings: Settings,
): Promise<Step<FittedDemand>> {
  return settings.step("demand", () => attempt(() => estimateDemand(log, usable, settings)), {
    save: ({ value, doubts }) => ({
      value: value && {
        ...value,
        fit: JSON.stringify(value.fit),
        rateModels: value.rateModels.map(({ clickRate, model }) => ({
          clickRate,
          model: JSON.stringify(model),
        })),
      },
      doubts,
    }),
    load: ({ value, doubts }) => ({
      value: value && {
        ...value,
        fit: loadSearchDemand(value.fit),
        rateModels: value.rateModels.map(({ clickRate, model }) => ({
          clickRate,
          model: loadSearchDemand(model),
        })),
      },
      doubts,
    }),
  });
}
