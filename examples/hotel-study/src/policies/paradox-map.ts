import { fitMarketplace } from "@twosided/study";
import {
  announce,
  attempt,
  INLINE,
  verdict,
  type Step,
  type Verdict,
} from "@twosided/study/internal";
import { EXPEDIA } from "../expedia";
import { simulationSchema, type Settings, type SimulationSettings } from "../options";
import { simulateHotels } from "../simulation/market";
import { HEADLINE_RANKER } from "./policy";

const HETEROGENEITIES = [0.25, 0.5, 0.75, 1];
const PRICE_WEIGHTS = [1, 2.5, 5];
const SIZE = { searches: 24_000, destinations: 8, hotels: 14 };
const SOLVED_MARKETS = 8;

export interface MapCell
  extends Verdict, Pick<SimulationSettings, "heterogeneity" | "priceWeight"> {
  /** The change in consumer surplus, as a fraction of revenue: at fixed prices, and on the cost curve. */
  fixed: number | null;
  repriced: number | null;
}

/** Trains the ranker on one simulated market's log, and evaluates it under that market's truth. */
async function solveCell(
  simulation: SimulationSettings,
  settings: Settings,
): Promise<Step<number[]>> {
  const { seed, draws, run, signal } = settings;
  const { table, known } = await simulateHotels({
    ...settings,
    config: undefined,
    simulation,
    onProgress: undefined,
    step: INLINE.step,
  });
  const { ranking, costs, costCurve, commission } = known.world;
  const marketplace = await fitMarketplace(table, {
    config: EXPEDIA,
    levels: [HEADLINE_RANKER],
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
  const { rows } = await marketplace.evaluate(
    { personalised: { level: HEADLINE_RANKER } },
    { pricing: ["fixed", "cost-curve"], sensitivity: false, run, signal },
  );
  const changed = rows.filter(({ ranker }) => ranker !== "baseline");
  const changes = changed.flatMap(({ consumerSurplusChange: change }) =>
    change === null ? [] : change / Number(rows[0].revenue),
  );
  return {
    value: changes.length === changed.length ? changes : null,
    doubts: changed.flatMap(({ reason }) => reason ?? []),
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
      const cell = await settings.step(`paradox ${heterogeneity} ${priceWeight}`, () =>
        attempt(() => solveCell(shape, settings)),
      );
      const [fixed = null, repriced = null] = cell.value ?? [];
      cells.push({ heterogeneity, priceWeight, ...verdict(cell), fixed, repriced });
    }
  }
  return cells;
}
