import { groupRows } from "@twosided/core-math";
import { spreadWithin } from "@twosided/core-math/internal";

import { HEADLINE_RANKER } from "../config/schema";
import { compareRankings, solverDoubts, tableOptions } from "../counterfactuals";
import type { MarketSample } from "../markets";
import { simulationSchema, type Settings, type SimulationSettings } from "../options";
import { trainRankers } from "../rankers";
import { chooseSamples } from "../samples";
import { traceScores } from "../score-curves";
import { listSearches } from "../searches";
import { announce, withoutCheckpoints } from "../settings";
import { simulateLog } from "../simulation/market";
import { trueMarkets, trueRanking } from "../simulation/truth";
import { attempt, need, verdict, type Step, type Verdict } from "../step";

const HETEROGENEITIES = [0.25, 0.5, 0.75, 1];
const PRICE_WEIGHTS = [1, 2.5, 5];
const SIZE = { searches: 24_000, destinations: 8, hotels: 14 };

export interface MapCell
  extends Verdict, Pick<SimulationSettings, "heterogeneity" | "priceWeight"> {
  /** The change in consumer surplus, as a fraction of revenue: at fixed prices, and on the cost curve. */
  fixed: number | null;
  repriced: number | null;
}

/** The default ranking's slot coefficients, for scores whose spread within a list is 1. */
function normalisedSlotCoefficients({ log }: MarketSample, priceWeight: number): Float64Array {
  const { curves, slotCoefficients } = trueRanking(log, priceWeight);
  const spread = spreadWithin(curves.score, groupRows({ search: log.search }, "search"));
  return slotCoefficients.map((coefficient) => spread * coefficient);
}

/** Trains the ranker on one simulated market's log, and evaluates it under that market's truth. */
async function solveCell(shape: SimulationSettings, settings: Settings): Promise<Step<number[]>> {
  const { log, truth } = await simulateLog(shape, settings);
  const searches = listSearches(log);
  const sample = chooseSamples(log, searches, settings).repricedSample;
  const { levels } = need(await trainRankers(log, searches, settings, [HEADLINE_RANKER]));
  const [traced] = await traceScores(sample, levels, settings);
  const ranking = {
    sample,
    curves: traced.curves[0],
    slotCoefficients: normalisedSlotCoefficients(sample, shape.priceWeight),
  };
  const { rows } = await compareRankings(
    trueMarkets(sample, truth),
    { ranking },
    {
      ...tableOptions(sample, settings),
      pricing: ["fixed", "cost-curve"],
      solveBaseline: true,

      checkBaseline: false,
    },
  );
  const changed = rows.filter(({ ranker }) => ranker !== "baseline");
  return {
    value: changed.map(({ consumerSurplusChange }) => consumerSurplusChange / rows[0].revenue),
    doubts: changed.flatMap((row) => solverDoubts(row).doubts),
  };
}

/** Where personalising helps consumers, over simulated markets. It does not use the study's log. */
export async function mapParadox(settings: Settings): Promise<MapCell[]> {
  const cells: MapCell[] = [];
  for (const heterogeneity of HETEROGENEITIES) {
    for (const priceWeight of PRICE_WEIGHTS) {
      announce(
        settings,
        `Mapping the paradox: heterogeneity ${heterogeneity}, weight on price ${priceWeight}`,
      );
      const shape = simulationSchema.parse({ ...SIZE, heterogeneity, priceWeight });
      const inside = { ...withoutCheckpoints(settings), destinations: undefined };
      const cell = await settings.keep(`paradox ${heterogeneity} ${priceWeight}`, () =>
        attempt(() => solveCell(shape, inside)),
      );
      const [fixed = null, repriced = null] = cell.value ?? [];
      cells.push({ heterogeneity, priceWeight, ...verdict(cell), fixed, repriced });
    }
  }
  return cells;
}
