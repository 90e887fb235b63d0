// Which model of search best predicts searches that it was not fitted to.
// With d the best model's log-likelihood less this one's, in each of n held-out searches, the
// shortfall is Σ d, and its standard error is √n · sd(d).
// Symbols: docs/notation.md#the-study.
import { Random, standardDeviation, sum } from "@twosided/core-math";
import { subsample } from "@twosided/core-math/internal";
import { fitSearchDemand, type FitOptions } from "@twosided/search-demand";
import type { Log } from "../log/log";
import type { Search } from "../log/searches";
import { attemptValue } from "../step";
import { testClicks } from "./clicks";
import { demandSpec, demandTable, scrollOptions } from "./model";

const COMPARED_SEARCHES = 6000;
const HELD_OUT_SHARE = 1 / 3;
const CANDIDATES = [false, true].flatMap((discovery) =>
  [1, 2].map((visitorKinds) => ({ discovery, visitorKinds })),
);

/** The numbers are for the held-out searches, and are null if the model could not be fitted. */
export interface ComparedModel {
  discovery: boolean;
  visitorKinds: number;
  converged: boolean;
  logLikelihood: number | null;
  /** The best model's log-likelihood less this one's, and the standard error of that. */
  shortfall: number | null;
  stdError: number | null;
  /** Of the χ² test of clicks per search. */
  pValue: number | null;
}

export interface ModelComparison {
  fittedSearches: number;
  heldOutSearches: number;
  models: ComparedModel[];
}

/** @param options those of the study's own fit, without random coefficients */
export async function compareModels(
  log: Log,
  searches: Search[],
  options: FitOptions,
  seed: number,
): Promise<ModelComparison> {
  const random = Random.fromSeed(seed, "compared models");
  const sample = subsample(searches, COMPARED_SEARCHES, random);
  const heldOut = subsample(sample, Math.floor(HELD_OUT_SHARE * sample.length), random);
  const isHeldOut = new Set(heldOut);
  const fitted = sample.filter((search) => !isHeldOut.has(search));
  const [train, test] = [fitted, heldOut].map((some) => demandTable(log, some));
  const { searchCost } = demandSpec(log.design, train, []);
  const found = [];
  for (const candidate of CANDIDATES) {
    const { value: fit } = await attemptValue(() =>
      fitSearchDemand(train, {
        ...options,
        searchCost,
        ...scrollOptions(candidate.discovery),
        visitorKinds: candidate.visitorKinds,
        // Held-out searches are read without weights.
        sampling: "auto",
        standardErrors: "none",
      }),
    );
    found.push({ candidate, fit, bySearch: fit?.likelihood(test).byConsumer });
  }
  const [best] = found
    .flatMap(({ bySearch }) => (bySearch ? [bySearch] : []))
    .sort((a, b) => sum(b) - sum(a));
  const models = found.map(({ candidate, fit, bySearch }): ComparedModel => {
    const gaps = bySearch?.map((value, search) => best[search] - value);
    return {
      ...candidate,
      converged: fit?.converged ?? false,
      logLikelihood: bySearch ? sum(bySearch) : null,
      shortfall: gaps ? sum(gaps) : null,
      stdError: gaps ? standardDeviation(gaps) * Math.sqrt(gaps.length) : null,
      pValue: fit && testClicks(fit, log, heldOut, seed).pValue,
    };
  });
  return { fittedSearches: fitted.length, heldOutSearches: heldOut.length, models };
}
