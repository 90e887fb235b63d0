import {
  mean,
  normalCdf,
  standardDeviation,
  takeRows,
  toTable,
  TwosidedError,
  type Provenance,
  type TableInput,
} from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { findTerm, LAMBDA_RANGE } from "../design/layout";
import { groupSearches } from "../design/searches";
import { fitSearchDemand } from "../fit/fit";
import { fitSchema, type FitOptions } from "../fit/options";
import { rowsInRange } from "../fit/screen";
import type { SearchDemand } from "../model/search-demand";
import { provenanceOf } from "../provenance";
import { CRITICAL_VALUE } from "./summary";

export interface PositionTest {
  costOnly: SearchDemand;
  costAndBeliefs: SearchDemand;
  /** Vuong's statistic: standard normal if the two fit equally well, and positive if beliefs fit better. */
  statistic: number;
  pValue: number;
  /** At the 5% level; `neither` also if a fit did not converge. */
  preferred: "cost-only" | "cost-and-beliefs" | "neither";
  provenance: Provenance;
}

/**
 * Fits the two accounts of position effects, and tests one against the other. Neither is a special
 * case of the other, so the test is Vuong's: √n · mean / standard deviation of the n consumers'
 * differences in log-likelihood. It has no power if rank says nothing about the hidden features.
 */
export async function comparePositionAccounts(
  log: TableInput,
  options: FitOptions,
): Promise<PositionTest> {
  const settings = parseOptions("comparePositionAccounts", fitSchema, options);
  if (
    settings.hidden.length === 0 ||
    settings.slot === null ||
    settings.sampling === "booking-weights"
  ) {
    throw new TwosidedError(
      "invalid-option",
      'The test needs "hidden" terms and a "slot", and takes no booking weights.',
    );
  }
  const table = toTable(log);
  const account = (rank: boolean): FitOptions => ({
    ...options,
    beliefs: { ...options.beliefs, rank },
  });
  const costAndBeliefs = await fitSearchDemand(table, account(true));
  const costOnly = await fitSearchDemand(table, account(false));
  const fitted = takeRows(
    table,
    rowsInRange(table, groupSearches(table, settings), settings.range),
  );
  const [richer, plainer] = [costAndBeliefs, costOnly].map(
    (fit) => fit.likelihood(fitted).byConsumer,
  );
  const gains = richer.map((value, unit) => value - plainer[unit]);
  const statistic = (Math.sqrt(gains.length) * mean(gains)) / standardDeviation(gains) || 0;
  const pValue = 2 * normalCdf(-Math.abs(statistic));
  const isDecided = pValue < 0.05 && costOnly.converged && costAndBeliefs.converged;
  const preferred = !isDecided ? "neither" : statistic > 0 ? "cost-and-beliefs" : "cost-only";
  const provenance = provenanceOf("test of position accounts", { seed: settings.seed }, [costOnly]);
  return { costOnly, costAndBeliefs, statistic, pValue, preferred, provenance };
}

const profileShape = {
  /** The parameter to hold; "lambda" by default. */
  term: z.string().default("lambda"),
  /** Where to hold it. By default, out to 3 standard errors, and for λ on to the ends of its range. */
  values: z.array(z.number()).min(1).optional(),
};

export type ProfileOptions = FitOptions & z.input<z.ZodObject<typeof profileShape>>;

export interface ProfileLikelihood {
  fit: SearchDemand;
  /** The best fit at each value, ascending, the estimate included. */
  points: { value: number; logLikelihood: number; converged: boolean }[];
  /** The 95% likelihood interval. An end is null if the values do not reach it. */
  interval: [number | null, number | null];
  provenance: Provenance;
}

/**
 * Refits with one parameter held at a series of values. The interval ends where twice the fall in
 * log-likelihood reaches 1.96². Prefer it to λ's standard error if `diagnostics.ridge` is true.
 */
export async function profileLikelihood(
  log: TableInput,
  options: ProfileOptions,
): Promise<ProfileLikelihood> {
  const { term, values } = parseOptions(
    "profileLikelihood",
    fitSchema.extend(profileShape),
    options,
  );
  const shared = Object.fromEntries(
    Object.entries(options).filter(([key]) => !(key in profileShape)),
  ) as FitOptions;
  const table = toTable(log);
  const fit = await fitSearchDemand(table, shared);
  const { estimate, stdError } = fit.coefficients[findTerm(fit.coefficients, term, "term")];
  const [low, high] = term === "lambda" ? LAMBDA_RANGE : [-Infinity, Infinity];
  const steps = [-3, -2, -1, 1, 2, 3].map((step) => estimate + step * stdError);
  const coarse = term === "lambda" ? [low, 0.04, 0.08, 0.15, 0.3, 0.6, high] : [];
  const grid = values ?? [...steps, ...coarse].filter((value) => value >= low && value <= high);
  // With product effects, the profile is that of the penalised likelihood, under the first fit's prior.
  const productVariances = fit.diagnostics.products?.variances;
  const heightOf = ({ logLikelihood, diagnostics }: SearchDemand): number =>
    logLikelihood - (diagnostics.products?.penalty ?? 0);
  const points = [{ value: estimate, logLikelihood: heightOf(fit), converged: fit.converged }];
  const ends: (number | null)[] = [];
  for (const side of [-1, 1]) {
    let start = fit;
    let inner = estimate;
    let innerRoot = 0;
    let end = null as number | null;
    for (const value of grid
      .filter((x) => side * (x - estimate) > 0)
      .sort((a, b) => side * (a - b))) {
      if (end !== null && !values) break;
      const fixed = { ...options.fixed, [term]: value };
      start = await fitSearchDemand(table, {
        ...shared,
        fixed,
        start,
        productVariances,
        starts: 1,
        standardErrors: "none",
      });
      points.push({ value, logLikelihood: heightOf(start), converged: start.converged });
      // The root of the likelihood ratio is nearly linear in the parameter.
      const root = Math.sqrt(2 * Math.max(heightOf(fit) - heightOf(start), 0));
      if (root > CRITICAL_VALUE)
        end ??= inner + ((value - inner) * (CRITICAL_VALUE - innerRoot)) / (root - innerRoot);
      [inner, innerRoot] = [value, root];
    }
    ends.push(end);
  }
  return {
    fit,
    points: points.sort((a, b) => a.value - b.value),
    interval: [ends[0], ends[1]],
    provenance: provenanceOf("profile likelihood", { term, values, seed: fit.provenance.seed }, [
      fit,
    ]),
  };
}
