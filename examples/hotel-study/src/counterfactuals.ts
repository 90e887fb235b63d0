import { quantiles } from "@twosided/core-math";
import {
  solveWelfare,
  type Interval,
  type Pricing,
  type StudyMarket,
  type WelfareOptions,
  type WelfareTable,
} from "@twosided/welfare";
import { rankingOf, type Chain } from "./chain";
import { LEVELS } from "./config/schema";
import { rankerOf, type HotelMarket, type Ranking } from "./markets";
import { solveOptions, type Settings } from "./options";
import { doubtsFrom, verdict, type Step, type Verdict } from "./step";

export const RANKERS = ["baseline", ...LEVELS] as const;
export const PRICINGS = ["fixed", "constant-cost", "cost-curve"] as const;
export const MEASURES = [
  "quantity",
  "revenue",
  "profit",
  "platformRevenue",
  "consumerSurplusChange",
  "choiceUtilityChange",
  "searchCostChange",
] as const;

/** However many markets there are, each gets this many draws. */
const FEWEST_DRAWS = 400;
/** Totals are far cheaper than slopes, and surplus is noisy, so they get this many times the draws. */
const OUTCOME_DRAWS = 16;

export type Measure = (typeof MEASURES)[number];

/** One column of the paper's Table 5. Money and quantity are in the log's own units. */
export interface WelfareRow extends Verdict, Record<Measure, number | null> {
  ranker: (typeof RANKERS)[number];
  pricing: Pricing;
  /** The standard error that the finite number of draws adds. */
  simulationError: Record<Measure, number> | null;
  /** 90% intervals for sampling error, if they were asked for. */
  intervals?: Record<Measure, Interval | null>;
}

/** The trained rankers, as rankings of the repriced sample. */
export function newRankings(chain: Chain, width: number): Record<string, Ranking> {
  return Object.fromEntries(
    (chain.rankers.value?.levels ?? []).map(({ level }) => [level, rankingOf(chain, level, width)]),
  );
}

/** The options with which every table of these markets is solved. */
export function tableOptions(
  markets: HotelMarket[],
  settings: Settings,
): Omit<WelfareOptions, "pricing" | "intervals"> {
  const draws = Math.max(Math.ceil(settings.draws / markets.length), FEWEST_DRAWS);
  // Prices have limits where the estimates are doubtful, and there some fit no cost either.
  const unexplained = markets.some(({ maxPrices }) => maxPrices) ? "hold" : "move";
  return { ...solveOptions(settings), draws, outcomeDraws: OUTCOME_DRAWS * draws, unexplained };
}

export function withRankings(
  markets: HotelMarket[],
  rankings: Record<string, Ranking>,
): StudyMarket[] {
  return markets.map((market) => ({
    ...market,
    alternatives: Object.fromEntries(
      Object.entries(rankings).map(([name, ranking]) => [name, rankerOf(market, ranking)]),
    ),
  }));
}

/** Solves the markets under each of the rankings, and under their own. */
export function compareRankings(
  markets: HotelMarket[],
  rankings: Record<string, Ranking>,
  settings: Settings,
  options: WelfareOptions = {},
): Promise<WelfareTable> {
  return solveWelfare(withRankings(markets, rankings), {
    ...tableOptions(markets, settings),
    ...options,
  });
}

/** Why the welfare package doubts a row that it solved. */
export function solverDoubts(row: { reason: string | null } | undefined): Step<true> {
  return { value: true, doubts: doubtsFrom(row?.reason && `In the solution, ${row.reason}.`) };
}

/** Every ranker and pricing, each with the status of the weakest step that it rests on. */
export function welfareRows(
  table: Step<WelfareTable>,
  restsOn: (ranker: string, pricing: Pricing) => Step<unknown>[],
): WelfareRow[] {
  return PRICINGS.flatMap((pricing) =>
    RANKERS.map((ranker) => {
      const solved = table.value?.rows.find(
        (row) => row.ranker === ranker && row.pricing === pricing,
      );
      const { status, reason } = verdict(...restsOn(ranker, pricing), table, solverDoubts(solved));
      const known = status === "unidentified" ? undefined : solved;
      const numbers = Object.fromEntries(
        MEASURES.map((measure) => [measure, known?.[measure] ?? null]),
      ) as Record<Measure, number | null>;
      return {
        ranker,
        pricing,
        status,
        reason,
        ...numbers,
        simulationError: known?.simulationError ?? null,
        ...(known?.intervals && { intervals: known.intervals }),
      };
    }),
  );
}

export function stepsBehind(chain: Chain, ranker: string, pricing: Pricing): Step<unknown>[] {
  return [
    ...[chain.demand, chain.platform],
    ...(ranker === "baseline" ? [] : [chain.rankers]),
    // Even at fixed prices, profit rests on the costs.
    chain.cells,
    ...(pricing === "cost-curve" ? [chain.curve] : []),
  ];
}

export interface PriceChange {
  ranker: string;
  pricing: Pricing;
  /** Quantiles over hotels, as fractions of the baseline's price. */
  p10: number;
  median: number;
  p90: number;
}

export function priceChanges(table: WelfareTable): PriceChange[] {
  return table.rows
    .filter(({ ranker, pricing }) => ranker !== "baseline" && pricing !== "fixed")
    .map(({ ranker, pricing }) => {
      const hotels = table.products.filter(
        (row) => row.ranker === ranker && row.pricing === pricing,
      );
      const [p10, median, p90] = quantiles(
        hotels.map(({ priceChange }) => priceChange ?? NaN),
        [0.1, 0.5, 0.9],
      );
      return { ranker, pricing, p10, median, p90 };
    });
}
