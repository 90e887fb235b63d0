import { TwosidedError, type Provenance, type Table } from "@twosided/core-math";
import { toExpediaLog, type ExpediaLog } from "@twosided/datasets";
import { defineSearchDemand, type SearchDemand } from "@twosided/search-demand";
import {
  announce,
  costKnots,
  DAY,
  demandSpec,
  marginalCostLookup,
  redundantTerms,
  simulateSearches,
  USUAL_COMMISSION,
  type Config,
  type KnownTruth,
  type Log,
  type World,
} from "@twosided/study/internal";
import { simulationSchema, type Settings, type SimulationSettings } from "../options";
import { levelPolicies } from "../policies/policy";
import { provenanceOf } from "../provenance";
import {
  CALIBRATIONS,
  defaultRanking,
  feeRate,
  trueCoefficients,
  trueCostCurve,
  type Calibration,
} from "./parameters";
import { drawPopulation } from "./population";

/** What a simulated log hides from the study. */
export interface Truth extends Pick<World, "ranking" | "costCurve"> {
  demand: SearchDemand;
  /** By row of the log: the hotel's cost of its first room-night in that sub-period. */
  baseCost: Float64Array;
  /** By row of the log: the hotel's marginal cost in equilibrium. */
  marginalCost: Float64Array;
  /** The room-nights in one unit of the cost curves' quantity. */
  quantityUnit: number;
  /** Multiplies the default ranking's weight on price. */
  priceWeight: number;
  commission: number;
}

export interface SimulatedMarket {
  /** In Expedia's format, clickless searches included. */
  log: ExpediaLog;
  /** Describes the log, for `fitMarketplace`: every term of the true demand, and the four rankers as policies. */
  config: Config;
  truth: Truth;
  provenance: Provenance;
}

export interface Hotels extends Pick<Calibration, "config" | "rankerNoise"> {
  /** Whether its truth was chosen to give Kaye's result. */
  isCalibrated: boolean;
  /** The log in Expedia's columns, and `baseCost`, which only the truth reads. */
  table: Table;
  known: KnownTruth;
  market(): SimulatedMarket;
}

/** The true model, with the beliefs that these ranked lists teach. */
function trueDemand(lists: Log, columns: Table, shape: SimulationSettings): SearchDemand {
  // The rate is an exact line, so a thousand rows teach it as well as all would.
  const stride = Math.ceil(lists.price.length / 1000);
  const fee = lists.price.map((price, row) =>
    row % stride ? NaN : price * feeRate(columns.location1[row] as number),
  );
  const omitted = [
    ...redundantTerms(lists.design, columns),
    ...(costKnots(columns).length < 2 ? ["searchCost:logSlot:3"] : []),
  ];
  const table = { ...columns, fee };
  const stated = Object.entries(trueCoefficients(shape.market, shape.heterogeneity));
  const coefficients = Object.fromEntries(
    stated.filter(([term]) => !omitted.includes(term.replace("price:", ""))),
  );
  return defineSearchDemand(table, { ...demandSpec(lists.design, table, omitted), coefficients });
}

/** Simulates hotels whose prices are in equilibrium under the default ranking, and their guests' searches. */
export async function simulateHotels(settings: Settings): Promise<Hotels> {
  if (settings.config)
    throw new TwosidedError(
      "invalid-option",
      'Option "config" describes a log, and none is given.',
    );
  announce(settings, "Simulating a market in equilibrium");
  const {
    seed,
    commission = USUAL_COMMISSION,
    simulation: shape = simulationSchema.parse({}),
  } = settings;
  const { log: lists, baseCost, searchesPerMarket } = drawPopulation(shape, seed);
  const { config, rankerNoise, searchesPerUnit } = CALIBRATIONS[shape.market];
  const quantityUnit = searchesPerMarket / searchesPerUnit;
  const world: World = {
    ranking: defaultRanking(shape.market, shape.priceWeight),
    costs: "baseCost",
    costCurve: trueCostCurve(quantityUnit),
    commission,
    demandFor: (ranked, columns) => trueDemand(ranked, columns, shape),
  };
  const simulated = await simulateSearches(lists, world, seed, settings);
  const { log, demand, marginalCost } = simulated;
  const { clicked, purchased, hiddenPrice } = simulated.outcomes;

  const days = log.source.date_time as Float64Array;
  const dates = new Map([...new Set(days)].map((day) => [day, new Date(DAY * day).toISOString()]));
  const observed = {
    ...Object.fromEntries(Object.entries(log.source).filter(([name]) => name !== "baseCost")),
    date_time: Array.from(days, (day) => dates.get(day)),
    click_bool: clicked,
    booking_bool: purchased,
    gross_bookings_usd: log.price.map((price, row) =>
      purchased[row] ? (price + hiddenPrice[row]) * log.nights[row] : NaN,
    ),
  };
  return {
    config,
    rankerNoise,
    isCalibrated: shape.market === "paradox",
    table: { ...observed, baseCost },
    known: { world, demand, marginalCost: marginalCostLookup(simulated) },
    market: () => ({
      log: toExpediaLog(observed),
      config: { ...config, policies: levelPolicies(rankerNoise) },
      truth: {
        ranking: world.ranking,
        costCurve: world.costCurve,
        demand,
        baseCost,
        marginalCost,
        quantityUnit,
        priceWeight: shape.priceWeight,
        commission,
      },
      provenance: provenanceOf("simulated hotel market", { ...shape, commission, seed }, [demand]),
    }),
  };
}
