import {
  takeRows,
  toTable,
  TwosidedError,
  type Citable,
  type ModelBuilders,
  type PortableModel,
  type Provenance,
  type Random,
  type Table,
  type TableInput,
  type CoefficientWithStatus,
} from "@twosided/core-math";
import { readSaved, type Migrations } from "@twosided/core-math/internal";
import { z } from "zod";
import {
  fitBySlot,
  likelihoodOf,
  type AssessDefaults,
  type AssessOptions,
  type FitBySlot,
  type Likelihood,
} from "../analysis/assess";
import { testBeliefs, type BeliefTest } from "../analysis/belief-test";
import { elasticities, type Elasticities, type ElasticityOptions } from "../analysis/elasticities";
import { fitByClicks, type ClicksOptions, type FitByClicks } from "../analysis/fit-by-clicks";
import {
  perLambda,
  positionEffects,
  searchCosts,
  willingnessToPay,
  type PositionEffect,
  type SlotEstimate,
  type SlotOptions,
  type TermEstimate,
} from "../analysis/money";
import { testShocks, type ShockOptions, type ShockTest } from "../analysis/shock-test";
import { testPriceSignal, type SignalTest } from "../analysis/signal-test";
import { summarise, type SummaryRow } from "../analysis/summary";
import { surplus, type Surplus, type SurplusOptions } from "../analysis/surplus";
import { designSchema } from "../design/design";
import { layOut, toStructure } from "../design/layout";
import { outcomeShape } from "../design/options";
import { groupSearches } from "../design/searches";
import {
  diagnosticsSchema,
  effectErrorsSchema,
  estimatesShape,
  type Diagnostics,
} from "../fit/result";
import { rowsInRange, type Ranges } from "../fit/screen";
import { buildMarket, type MarketOptions } from "../market/build";
import { marketBuilders, type SearchMarket } from "../market/market";
import { drawEstimates, type DrawOptions } from "./draw";
import { listEffects, type ProductEffect } from "./effects";
import type { Parts } from "./parts";
import { predict, type Prediction, type PredictOptions } from "./predict";
import { simulate, type SimulateOptions, type Simulation } from "./simulate";

const HEADER = { format: "twosided/search-demand", formatVersion: 2 };
/** Version 2 only adds fields, for products, instruments, kinds of visitor and discovery. */
const migrations: Migrations = { 1: (fields) => fields };

const stateSchema = z.object({
  design: designSchema,
  outcomes: z.object(outcomeShape),
  ...estimatesShape,
  diagnostics: diagnosticsSchema,
  effectErrors: effectErrorsSchema.optional(),
});

type State = z.output<typeof stateSchema>;

/**
 * A model of sequential search, fitted or stated. Its checks, `fitBy…` and `test…`, set aside the
 * searches that are outside the fit's `range`.
 */
export class SearchDemand {
  /**
   * Only one whose `status` is `estimated` has a standard error. The others are `fixed`, on a
   * `boundary` (such as a variance of zero) or `unidentified`.
   */
  readonly coefficients: CoefficientWithStatus[];
  /** In the order of the coefficients. */
  readonly covariance: number[][];
  /** NaN for a stated model. */
  readonly logLikelihood: number;
  /** A solution on a boundary counts as converged only if points inside it are no better. */
  readonly converged: boolean;
  /**
   * Read its `warnings`. Its `ridge` is true if a log without clickless searches leaves λ on a bound,
   * or with a standard error over a quarter of itself.
   */
  readonly diagnostics: Diagnostics;
  readonly provenance: Provenance;
  readonly #state: State;
  readonly #parts: Parts;
  readonly #defaults: AssessDefaults;

  /** Use `fitSearchDemand`, `defineSearchDemand` or `loadSearchDemand`. */
  constructor(state: State) {
    const { design, coefficients, diagnostics } = (this.#state = state);
    this.coefficients = coefficients;
    this.covariance = state.covariance;
    this.logLikelihood = state.logLikelihood;
    this.converged = state.converged;
    this.diagnostics = diagnostics;
    this.provenance = state.provenance;
    const layout = layOut(design);
    const terms = (rows: { term: string }[]): string =>
      JSON.stringify(rows.map(({ term }) => term));
    if (terms(coefficients) !== terms(layout.parameters)) {
      throw new TwosidedError("invalid-data", "The model's coefficients do not match its terms.");
    }
    const structure = toStructure(
      layout,
      coefficients.map(({ estimate }) => estimate),
    );
    if (!structure) {
      throw new TwosidedError("invalid-option", "No distribution has the model's correlations.");
    }
    this.#parts = { design, structure, integration: diagnostics.integration };
    // Booking weights are in no column of a log. Conditioning on bookings undoes the same sampling.
    const weighsBookings = state.provenance.options.sampling === "booking-weights";
    const sampling = weighsBookings ? "clicks-and-bookings" : diagnostics.sampling;
    this.#defaults = { ...state.outcomes, sampling };
  }

  /** The model says nothing of searches outside the fit's `range`, so its checks leave them out too. */
  #inRange(log: TableInput): Table {
    const table = toTable(log);
    const given = Object.entries((this.provenance.options.range ?? {}) as Ranges);
    const ranges = given.filter(([column]) => Object.hasOwn(table, column));
    if (ranges.length === 0) return table;
    const searches = groupSearches(table, this.#parts.design);
    const kept = rowsInRange(table, searches, Object.fromEntries(ranges));
    return kept.length < searches.rows.length ? takeRows(table, kept) : table;
  }

  /**
   * The chance that each row is clicked and bought, in the order that its slots give. A product that
   * the fit never saw gets its prior mean, which depends on its price: if you change prices, name the
   * original ones as `observedPrice`.
   */
  predict(lists: TableInput, options?: PredictOptions): Prediction {
    return predict(this.#parts, lists, options);
  }

  /** Draws one consumer for each search, and follows Weitzman's rules. */
  simulate(lists: TableInput, options?: SimulateOptions): Simulation {
    return simulate(this.#parts, lists, options);
  }

  /**
   * The demand of the given searches, as a function of prices and rankings. Quantities count nights.
   * With instruments, each product keeps the price residual that it has in these lists.
   */
  marketDemand(lists: TableInput, options: MarketOptions): SearchMarket {
    return buildMarket(this.#parts, lists, options);
  }

  /** The log-likelihood of any log, such as held-out searches. */
  likelihood(log: TableInput, options?: AssessOptions): Likelihood & Citable {
    return {
      ...likelihoodOf(this.#parts, this.#defaults, log, options),
      provenance: this.provenance,
    };
  }

  /** Observed against predicted clicks and purchases, slot by slot. */
  fitBySlot(log: TableInput, options?: AssessOptions): FitBySlot & Citable {
    return {
      ...fitBySlot(this.#parts, this.#defaults, this.#inRange(log), options),
      provenance: this.provenance,
    };
  }

  /** Observed against predicted searches by their number of clicks, and purchases per click. */
  fitByClicks(log: TableInput, options?: ClicksOptions): FitByClicks & Citable {
    return {
      ...fitByClicks(this.#parts, this.#defaults, this.#inRange(log), options),
      provenance: this.provenance,
    };
  }

  /**
   * How purchases respond to prices, with the order of each list held fixed. It refuses a model with
   * a free first click or discovery.
   */
  elasticities(lists: TableInput, options?: ElasticityOptions): Elasticities & Citable {
    return { ...elasticities(this.#parts, lists, options), provenance: this.provenance };
  }

  /**
   * Each search's expected surplus, in money. It holds even where beliefs are wrong for a list. It
   * refuses a model with a free first click or discovery: average over `simulate` instead.
   */
  surplus(lists: TableInput, options?: SurplusOptions): Surplus {
    return surplus(this.#parts, lists, options);
  }

  /** For one unit of each feature and one night, at the mean price slope. */
  willingnessToPay(): TermEstimate[] {
    return willingnessToPay(this.#parts, this);
  }

  /** The cost of a click in money for one night, at the mean coefficients and with cost shifters at zero. */
  searchCosts(options?: SlotOptions): SlotEstimate[] {
    return searchCosts(this.#parts, this, options);
  }

  /** The fall in reservation utility from each slot to the next, in money for one night. */
  positionEffects(options?: SlotOptions): PositionEffect[] {
    return positionEffects(this.#parts, this, options);
  }

  /** Coefficients over λ, which stay identified where λ itself is not. */
  perLambda(): TermEstimate[] {
    return perLambda(this.#parts, this);
  }

  /** Each product's two effects on utility, with standard errors that take the coefficients as known. Empty for a model without products. */
  productEffects(): ProductEffect[] {
    return listEffects(this.#parts, this.#state.effectErrors);
  }

  /** Tests whether demand for a product varies between periods more than the model allows. */
  testShocks(log: TableInput, options: ShockOptions & { period: string }): ShockTest;
  testShocks(log: TableInput, options: ShockOptions & { period: string[] }): ShockTest[];
  testShocks(log: TableInput, options: ShockOptions): ShockTest | ShockTest[] {
    const tests = testShocks(this.#parts, this.#defaults, this.#inRange(log), options);
    return Array.isArray(options.period) ? tests : tests[0];
  }

  /** Tests whether price deters clicks less than purchases, as it does if consumers read it as a sign of quality. */
  testPriceSignal(log: TableInput): SignalTest {
    return testPriceSignal(this.#parts, this.#defaults, this.#inRange(log));
  }

  /** Tests whether slots act through search cost alone, or through beliefs too. It refits nothing. */
  testBeliefs(log: TableInput): BeliefTest {
    return testBeliefs(this.#parts, this.#defaults, this.#inRange(log));
  }

  /**
   * The model at one normal draw of its coefficients and product effects, for intervals on what
   * follows from it. The effects move with the coefficients, so each draw still fits the log. A value
   * drawn beyond its range is put on the edge. A spread's range ends where its variance is four
   * standard errors too high.
   */
  draw(random: Random, options?: DrawOptions): SearchDemand {
    return new SearchDemand({ ...this.#state, ...drawEstimates(this.#state, random, options) });
  }

  /** The coefficients with z, p and 95% intervals, as rows for a table. */
  summary(): SummaryRow[] {
    return summarise(this.coefficients);
  }

  toPortable(): PortableModel {
    return { kind: HEADER.format, state: this.#state };
  }

  toJSON(): typeof HEADER & State {
    return { ...HEADER, ...this.#state };
  }
}

/** Pass these to `serveTasks`, so that a worker can rebuild a model or one of its markets. */
export const searchDemandModels: ModelBuilders = {
  ...marketBuilders,
  [HEADER.format]: (state: State) => new SearchDemand(state),
};

/** Reads what `JSON.stringify(model)` wrote, as text or parsed. */
export function loadSearchDemand(saved: unknown): SearchDemand {
  return new SearchDemand(readSaved(saved, { ...HEADER, migrations }, stateSchema));
}
