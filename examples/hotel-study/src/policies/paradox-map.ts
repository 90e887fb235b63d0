import { mean, type Ranker } from "@twosided/core-math";
import { fitMarketplace, type Level, type Marketplace } from "@twosided/study";
import {
  announce,
  direction,
  INLINE,
  LEVELS,
  solverDoubts,
  solverOptions,
  verdict,
  weightsOnPrice,
  type Verdict,
} from "@twosided/study/internal";
import { solveWelfare, tunePrice } from "@twosided/welfare";
import { simulationSchema, type Settings } from "../options";
import { simulateHotels } from "../simulation/market";
import { levelPolicies } from "./policy";

const PRICE_WEIGHTS = [0.25, 0.5, 0.75, 1, 1.5];
const SOLVED_MARKETS = 4;

export interface MapCell extends Verdict {
  /** How much taste the new ranker sees. */
  level: Level;
  /** Its weight on price, as a multiple of the default ranking's. */
  priceWeight: number;
  /** The change in consumer surplus, as a fraction of revenue: at fixed prices, and on the cost curve. */
  fixed: number | null;
  repriced: number | null;
  /** Set if the error of simulation could explain either change. */
  isUnclear?: true;
}

export interface ParadoxMap {
  rows: MapCell[];
  /**
   * By level: the weight that training gave it, and those at which each change in surplus passes zero.
   * The paradox holds below both. A weight is null if it lies off the map.
   */
  boundary: { level: Level; trained: number; fixed: number | null; repriced: number | null }[];
}

/** Where a line through the cells first passes zero. */
export function crossing(cells: MapCell[], key: "fixed" | "repriced"): number | null {
  const sound = cells.filter(({ status }) => status === "ok");
  for (let next = 1; next < sound.length; next++) {
    const from = sound[next - 1];
    const to = sound[next];
    const before = Number(from[key]);
    const after = Number(to[key]);
    if (before > 0 === after > 0) continue;
    return from.priceWeight + ((to.priceWeight - from.priceWeight) * before) / (before - after);
  }
  return null;
}

/** The calibrated market with its truth known, and the rankers trained on its log. */
async function knownMarketplace(settings: Settings): Promise<Marketplace> {
  const { seed, draws, run, signal } = settings;
  const isOwn = settings.simulation?.market === "paradox";
  const { table, known, config, rankerNoise } = await simulateHotels({
    ...settings,
    config: undefined,
    simulation: isOwn ? settings.simulation : simulationSchema.parse({}),
    onProgress: undefined,
    step: INLINE.step,
  });
  const { ranking, costs, costCurve, commission } = known.world;
  return fitMarketplace(table, {
    config: { ...config, policies: levelPolicies(rankerNoise) },
    marketLimit: SOLVED_MARKETS,
    demand: known.demand,
    ranking,
    costs,
    costCurve,
    commission,
    seed,
    draws,
    run,
    signal,
  });
}

/** Where a new ranker helps consumers and where it harms them. It does not use the study's log. */
export async function mapParadox(settings: Settings): Promise<ParadoxMap> {
  announce(settings, "Mapping the paradox");
  const marketplace = await knownMarketplace(settings);
  const weights = await weightsOnPrice(marketplace, LEVELS);
  const grid = LEVELS.flatMap((level) =>
    PRICE_WEIGHTS.map((priceWeight) => ({ level, priceWeight })),
  );
  const markets = (await marketplace.markets(marketplace.config.policies)).map((market) => {
    const reference = Math.exp(mean(Array.from(market.prices ?? [], Math.log)));
    const tuned = grid.map(({ level, priceWeight }, cell) => {
      const { ranker } = market.alternatives?.[level] as { ranker: Ranker };
      const alpha = (priceWeight * weights.baseline) / weights[level];
      return [`cell ${cell}`, tunePrice(market.demand.lists, ranker, { alpha, reference })];
    });
    return { ...market, alternatives: Object.fromEntries(tuned) };
  });
  const table = await solveWelfare(markets, {
    ...solverOptions(marketplace.fitted.model),
    pricing: ["fixed", "cost-curve"],
    solveBaseline: true,
    checkBaseline: false,
    executor: settings.executor,
    signal: settings.signal,
  });
  const rows = grid.map((place, cell) => {
    const solved = table.rows.filter(({ ranker }) => ranker === `cell ${cell}`);
    const [fixed, repriced] = solved.map(
      (row) => row.consumerSurplusChange / (row.revenue - row.revenueChange),
    );
    const isUnclear = solved.some((row) => direction(row) === 0) || undefined;
    return { ...place, ...verdict(...solved.map(solverDoubts)), fixed, repriced, isUnclear };
  });
  const boundary = LEVELS.map((level) => {
    const cells = rows.filter((row) => row.level === level);
    return {
      level,
      trained: weights[level] / weights.baseline,
      fixed: crossing(cells, "fixed"),
      repriced: crossing(cells, "repriced"),
    };
  });
  return { rows, boundary };
}
