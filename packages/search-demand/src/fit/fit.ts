import { startTeam, type TableInput } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { layOut, toStructure } from "../design/layout";
import { withScrollCosts } from "../discovery/scroll-costs";
import { shiftCovariance } from "../effects/fixed-features";
import { kernelState, likelihoodKernel } from "../likelihood/kernel";
import { SearchDemand } from "../model/search-demand";
import { workerModule } from "#workers";
import { provenanceOf } from "../provenance";
import { refuseStrayClickless } from "./clickless";
import { rowsOf } from "./covariance";
import { diagnose, tabulateCoefficients } from "./diagnose";
import { effectErrors, startEffects, withEffects } from "./effects";
import { Estimation } from "./estimation";
import { fitSchema, type FitOptions } from "./options";
import { prepareSample } from "./prepare";
import { restrict } from "./restrictions";
import { maximiseFromStarts } from "./starts";
import { measureUncertainty } from "./uncertainty";

/** A smaller log does not repay the start of a worker. */
const MIN_ROWS_FOR_THREADS = 20_000;

const ALGORITHMS = {
  exact: "exact likelihood of sequential search",
  discovery: "exact likelihood of search and discovery",
  smoothed: "logit-smoothed likelihood of sequential search",
  ghk: "GHK likelihood of sequential search",
} as const;

/**
 * Fits a model of sequential search (Weitzman, 1979) to a log with a row for each product shown, by
 * maximising its exact likelihood. Time is linear in the number of searches.
 *
 * @example
 * ```js
 * import { readTable } from "@twosided/datasets";
 * import { fitSearchDemand } from "@twosided/search-demand";
 *
 * // The columns `search`, `clicked` and `purchased` are found by those names.
 * const demand = await fitSearchDemand(await readTable("shop.csv"), {
 *   price: "price",
 *   slot: "slot",
 *   product: "product",
 *   visible: ["rating"], // seen on the list
 *   hidden: ["size"], // seen after a click
 * });
 * console.log(demand.converged); // → true
 * console.table(demand.searchCosts({ slots: [1, 5] }));
 * ```
 */
export async function fitSearchDemand(log: TableInput, options: FitOptions): Promise<SearchDemand> {
  const settings = parseOptions("fitSearchDemand", fitSchema, options);
  const prepared = prepareSample(log, settings);
  const { design, listing } = prepared.sample;
  const restrictions = restrict(prepared.sample, layOut(design), settings);
  const state = kernelState(prepared.sample);
  const effort =
    settings.estimator === "exact" ? 2 ** (2 * design.random.length) : settings.simulator.draws;
  const threads =
    settings.threads ?? (listing.price.length * effort < MIN_ROWS_FOR_THREADS ? 1 : undefined);
  const team = await startTeam(likelihoodKernel, state, { workerModule: workerModule(), threads });
  try {
    const estimation = new Estimation(state, team, settings, prepared.quality);
    startEffects(estimation, options.start, restrictions.given);
    const optima = await maximiseFromStarts(estimation, restrictions);
    const optimum = (optima[0] = await estimation.meetClickRate(optima[0]));
    const parts = {
      design: withEffects(estimation, optimum.values),
      structure: toStructure(estimation.layout, optimum.values) as Float64Array,
      integration: optimum.pass.integration,
    };
    if (settings.sampling === "auto") refuseStrayClickless(prepared, parts);
    const uncertainty = await measureUncertainty(estimation, optimum);
    const errors = effectErrors(estimation, optimum, uncertainty);
    const rows = rowsOf(uncertainty.covariance).map((row) => [...row]);
    const covariance = shiftCovariance(rows, errors?.shifts ?? [], 1);
    const coefficients = tabulateCoefficients(estimation, optimum, uncertainty, covariance);
    const { isNormalised } = restrictions;
    const { clicked, purchased, clickOrder, weight } = settings;
    return new SearchDemand({
      design: withScrollCosts(parts, prepared.table),
      effectErrors: errors,
      outcomes: { clicked, purchased, clickOrder, weight },
      coefficients,
      covariance,
      logLikelihood: optimum.sums.totals[0],
      converged: optimum.converged && uncertainty.isMaximum,
      diagnostics: diagnose(estimation, {
        ...prepared,
        optima,
        uncertainty,
        coefficients,
        isNormalised,
      }),
      provenance: provenanceOf(
        ALGORITHMS[design.discovery ? "discovery" : settings.estimator],
        settings,
      ),
    });
  } finally {
    await team.close();
  }
}
