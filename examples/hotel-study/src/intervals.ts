import { clamp, Random } from "@twosided/core-math";
import { fitSearchDemand, loadSearchDemand, type SearchDemand } from "@twosided/search-demand";
import type { StudyMarket, WelfareOptions } from "@twosided/welfare";
import { announce, estimateCosts, repricedMarkets, respond, type Chain } from "./chain";
import { newRankings, withRankings } from "./counterfactuals";
import type { StudyData } from "./data";
import { demandTable } from "./demand";
import type { Settings } from "./options";
import { fitPlatform } from "./platform";
import { sampleSearches, type Search } from "./searches";
import { need } from "./step";
import { mixCurves, regressCosts } from "./supply";

function withDemand(chain: Chain, fit: SearchDemand): Chain {
  return { ...chain, demand: { ...chain.demand, value: { ...need(chain.demand), fit } } };
}

function studyMarkets(chain: Chain, settings: Settings): StudyMarket[] {
  return withRankings(repricedMarkets(chain, settings), newRankings(chain, settings.smoothing));
}

/**
 * Estimates demand, the default ranking, costs and the cost curve again, on a random half of the
 * searches and hotels. Halves vary as resamples do, and put no search in two folds. The trained
 * rankers are the policies under study, so they stay.
 */
async function refitOnHalf(
  { log }: StudyData,
  chain: Chain,
  settings: Settings,
  seed: number,
): Promise<Chain> {
  const random = Random.fromSeed(seed, "half");
  const half = (all: Search[]): Search[] => sampleSearches(all, Math.ceil(all.length / 2), random);
  const { fit, options, searches: fitted } = need(chain.demand);
  const refit = await fitSearchDemand(demandTable(log, half(fitted)), {
    ...options,
    start: fit,
    standardErrors: "none",
  });
  const platform = await fitPlatform(log, half(need(chain.platform).searches), settings);
  const responses = {
    ...chain.responses,
    ...respond(chain.repricedSample, { baseline: need(platform) }),
  };
  const again = { ...withDemand(chain, refit), platform, responses };
  if (!chain.curve.value) return again;
  const cells = need(await estimateCosts(chain.supplySample, again, settings));
  const hotels = new Set(
    [...new Set(cells.map(({ hotel }) => hotel))].filter(() => random.uniform() < 0.5),
  );
  const table = await regressCosts(chain.supplySample, cells, settings, hotels);
  return {
    ...again,
    curve: {
      value: mixCurves(table, chain.supplySample.classes, chain.curve.value.pooledClasses),
      doubts: [],
    },
  };
}

/** The model at other values of its coefficients. A draw beyond a coefficient's range goes to its edge. */
function atValues(fit: SearchDemand, values: Float64Array): SearchDemand {
  const inRange = (term: string, value: number): number => {
    if (term.startsWith("corr(")) return clamp(value, -0.999, 0.999);
    return term.startsWith("sd(") ? Math.max(value, 0) : value;
  };
  const coefficients = fit.coefficients.map((row, i) => ({
    ...row,
    estimate: inRange(row.term, values[i]),
  }));
  return loadSearchDemand({ ...fit.toJSON(), coefficients });
}

/** How the welfare table's intervals are to be made, if at all. */
export function intervalRules(
  data: StudyData,
  chain: Chain,
  settings: Settings,
): WelfareOptions["intervals"] {
  const { intervals, replicates } = settings;
  if (!intervals) return undefined;
  let done = 0;
  const replicate = async (redo: () => Chain | Promise<Chain>): Promise<StudyMarket[]> => {
    announce(settings, `Replicate ${++done} of ${replicates}`);
    return studyMarkets(await redo(), settings);
  };
  if (intervals === "bootstrap") {
    return {
      replicates,
      bootstrap: ({ seed }) => replicate(() => refitOnHalf(data, chain, settings, seed)),
    };
  }
  const { fit } = need(chain.demand);
  return {
    replicates,
    estimates: fit.coefficients.map(({ estimate }) => estimate),
    // A coefficient that is fixed, or on its boundary, has no variance.
    covariance: fit.covariance.map((row) => row.map((value) => value || 0)),
    markets: (values) => replicate(() => withDemand(chain, atValues(fit, values))),
  };
}
