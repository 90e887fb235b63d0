import { Random } from "@twosided/core-math";
import { clamp, subsample } from "@twosided/core-math/internal";
import type { FitByClicks, SearchDemand } from "@twosided/search-demand";
import type { Log } from "../log/log";
import type { Search } from "../log/searches";
import { demandTable } from "./model";

/** For each search of a complete log. Their errors cancel in totals. */
const TASTE_DRAWS = 2;
/** The sample shrinks as the draws of tastes grow, to keep their product near `draws`. */
const SAMPLE = { draws: 20_000, fewest: 300, most: 4000 };

/** Observed against predicted clicks per search, and purchases per click. */
export interface ClickFit extends Omit<FitByClicks, "pValue"> {
  searches: number;
  /** Null if the searches are too few to test. */
  pValue: number | null;
}

export function testClicks(
  fit: SearchDemand,
  log: Log,
  searches: Search[],
  seed: number,
): ClickFit {
  const { sampling, draws: all } = fit.diagnostics;
  const draws = sampling === "complete" && all > TASTE_DRAWS ? TASTE_DRAWS : undefined;
  const limit = clamp(Math.round(SAMPLE.draws / (draws ?? all)), SAMPLE.fewest, SAMPLE.most);
  const sample = subsample(searches, limit, Random.fromSeed(seed, "fit by clicks"));
  const { counts, clicksPerSearch, purchasesPerClick, chiSquared, degreesOfFreedom, pValue } =
    fit.fitByClicks(demandTable(log, sample), { draws });
  return {
    searches: sample.length,
    counts,
    clicksPerSearch,
    purchasesPerClick,
    chiSquared,
    degreesOfFreedom,
    pValue: Number.isNaN(pValue) ? null : pValue,
  };
}
