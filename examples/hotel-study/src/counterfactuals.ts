import { mean, quantiles, type Column, type Ranker } from "@twosided/core-math";
import {
  MEASURES,
  PRICINGS,
  solveWelfare,
  type SamplingError,
  type Pricing,
  type WelfareOptions,
  type WelfareTable,
} from "@twosided/welfare";
import { hasPriceLimits, rankingOf, repricedMarkets, type Chain } from "./chain";
import { LEVELS } from "./config/schema";
import { rankerOf, type HotelMarket, type MarketSample, type Ranking } from "./markets";
import { solveOptions, type Settings } from "./options";
import { doubtsFrom, verdict, type Step, type Verdict } from "./step";

export const RANKERS = ["baseline", ...LEVELS] as const;

/** However many markets there are, each gets this many draws. */
const MIN_DRAWS = 400;
/** And enough for its average product to be in this many, where lists show only a few of them. */
const MIN_PRODUCT_DRAWS = 200;
/** A market that fails is tried again on more draws, up to these. Beyond them a large log would take hours. */
const MAX_RETRY_DRAWS = 6400;

/** Totals are far cheaper than slopes, and surplus is noisy, so they get this many times the draws. */
const OUTCOME_DRAWS = 8;

export type Measure = (typeof MEASURES)[number];

/** One column of the paper's Table 5. Money and quantity are in the log's own units. */
export interface WelfareRow extends Verdict, Record<Measure, number | null> {
  ranker: (typeof RANKERS)[number];
  pricing: Pricing;
  /** The standard error that the finite number of draws adds. */
  simulationError: Record<Measure, number> | null;
  /** 90% intervals for sampling error, if they were asked for. */
  intervals?: Record<Measure, SamplingError | null>;
}

/** The trained rankers, as rankings of the repriced sample. */
export function newRankings(chain: Chain): Record<string, Ranking> {
  const levels = chain.rankers.value?.levels ?? [];
  return Object.fromEntries(levels.map(({ name }) => [name, rankingOf(chain, name)]));
}

type TableOptions = Omit<WelfareOptions, "pricing" | "intervals">;

/** The options with which every table of a sample's markets is solved. */
export function tableOptions({ markets, log }: MarketSample, settings: Settings): TableOptions {
  const productsPerSlot = [...markets.values()].map(({ rows }) => {
    const distinct = (column: Column): number =>
      new Set(Array.from(rows, (row) => column[row])).size;
    return (distinct(log.product) * distinct(log.search)) / rows.length;
  });
  const draws = Math.ceil(
    Math.max(settings.draws / markets.size, MIN_DRAWS, MIN_PRODUCT_DRAWS * mean(productsPerSlot)),
  );
  const maxDraws = Math.max(draws, MAX_RETRY_DRAWS, 2 * settings.draws);
  return { ...solveOptions(settings), draws, maxDraws, outcomeDraws: OUTCOME_DRAWS * draws };
}

/** The same for estimated markets. Where the estimates are doubtful, some prices fit no cost. */
export function chainOptions(chain: Chain, settings: Settings): TableOptions {
  const unexplained = hasPriceLimits(chain) ? "hold" : "move";
  return { ...tableOptions(chain.repricedSample, settings), unexplained };
}

/** Solves the markets under each of the rankings, and under their own. */
export function compareRankings(
  markets: HotelMarket[],
  rankings: Record<string, Ranking>,
  options: WelfareOptions,
): Promise<WelfareTable> {
  const alternativesOf = (market: HotelMarket): Record<string, Ranker> =>
    Object.fromEntries(
      Object.entries(rankings).map(([name, ranking]) => [name, rankerOf(market, ranking)]),
    );
  return solveWelfare(
    markets.map((market) => ({ ...market, alternatives: alternativesOf(market) })),
    options,
  );
}

/** Step 5: the paper's Table 5, for every ranker of the chain. */
export async function solveChain(
  chain: Chain,
  settings: Settings,
  options?: WelfareOptions,
): Promise<WelfareTable> {
  return compareRankings(repricedMarkets(chain, settings), newRankings(chain), {
    ...chainOptions(chain, settings),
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
