import {
  sharedArray,
  startTeam,
  toTable,
  TwosidedError,
  type CoefficientWithStatus,
  type TableInput,
} from "@twosided/core-math";
import {
  addLowerOuter,
  gather,
  mirrorLower,
  parseOptions,
  requireIndependent,
  submatrix,
} from "@twosided/core-math/internal";
import { readActions } from "../design/actions";
import { findTerm } from "../design/layout";
import type { Catalogue } from "../design/products";
import { learnEncoder, termNames } from "../design/terms";
import { shiftCovariance, type Shift } from "../effects/fixed-features";
import { ProductEffects } from "../effects/product-effects";
import { congruence, rowsOf } from "../fit/covariance";
import { refuseExtremes } from "../fit/screen";
import { workerModule } from "#workers";
import { provenanceOf } from "../provenance";
import { groupChoices, layOutChoices, type Choices } from "./choices";
import { estimateLogit, type LogitEstimate } from "./estimate";
import { logitKernel, type LogitState } from "./kernel";
import { Logit } from "./model";
import { logitSchema, type LogitOptions } from "./options";
import { fittedProducts, learnProducts, priorNames } from "./products";

const CHUNKS = 16;
const MIN_ROWS_FOR_THREADS = 500_000;

/**
 * Checks the caller's own terms, which come first. Then it scales each column to a root mean square
 * of one, and returns what it was divided by.
 */
function standardise({ features, termCount }: Choices, terms: string[]): number[] {
  const products = new Float64Array(termCount ** 2);
  const row = new Float64Array(termCount);
  for (let at = 0; at < features.length; at += termCount) {
    for (let k = 0; k < termCount; k++) row[k] = features[at + k];
    addLowerOuter(products, row, termCount / features.length);
  }
  requireIndependent(submatrix(mirrorLower(products), termCount, [...terms.keys()]), terms);
  const scales = Array.from(row, (_, k) => Math.sqrt(products[k * termCount + k]) || 1);
  for (let at = 0; at < features.length;)
    for (let k = 0; k < termCount; k++) features[at++] /= scales[k];
  return scales;
}

/** @param bought the place that each search bought, or −1 */
function logitState({ searches, ...choices }: Choices, bought: Int32Array): LogitState {
  const { start, units, parameters, effects } = choices;
  const size = parameters.length;
  const doubles = (length: number): Float64Array => sharedArray(Float64Array, length);
  return {
    ...choices,
    chosen: bought.map((at, s) => (at < 0 ? start[s + 1] - 1 : at - searches.start[s] + start[s])),
    sums: Array.from({ length: CHUNKS }, () => doubles(1 + size + size * size)),
    unitScores: doubles(effects.length > 0 ? (units.length - 1) * size : 0),
    rowScores: doubles(effects.length),
  };
}

function effectsOf(state: LogitState, { ids, product }: Catalogue): ProductEffects {
  const { places, units, effects, rowScores } = state;
  const rows = {
    productCount: ids.length,
    product,
    unitStart: gather(places, units),
    weight: new Float64Array(units.length - 1).fill(1),
    effects: [effects, new Float64Array(effects.length)],
    scores: [rowScores, new Float64Array(effects.length)],
  };
  return new ProductEffects(rows, 1);
}

function tabulate(
  { point, atBound, errors: { kept, matrix } }: LogitEstimate,
  names: string[],
  scales: number[],
  shifts: Shift[],
): { coefficients: CoefficientWithStatus[]; covariance: number[][] } {
  const unscale = scales.map((scale, i) => kept.map((k) => +(k === i) / scale));
  const rows = rowsOf(congruence(unscale, matrix)).map((row) => [...row]);
  const covariance = shiftCovariance(rows, shifts, 1);
  const coefficients = names.map((term, i): CoefficientWithStatus => {
    const status = kept.includes(i) ? "estimated" : atBound[i] ? "boundary" : "unidentified";
    const stdError = status === "estimated" ? Math.sqrt(covariance[i][i]) : NaN;
    return { term, estimate: point[i] / scales[i], stdError, status };
  });
  return { coefficients, covariance };
}

/** Fits a conditional logit, or a mixed one by simulated likelihood: the benchmarks for search models. */
export async function fitLogit(data: TableInput, options: LogitOptions): Promise<Logit> {
  const settings = parseOptions("fitLogit", logitSchema, options);
  const { search, consumer, purchased, product } = settings;
  const table = toTable(data);
  const searches = groupChoices(table, settings);
  const { bought } = readActions(table, searches, { clicked: purchased, purchased });
  const encoders = settings.terms.map((term) => learnEncoder(table, term));
  if (settings.extremeValues === "error") refuseExtremes(table, settings.terms, {});
  const hasOutside = bought.includes(-1);
  const terms = [...termNames(encoders), ...(hasOutside ? ["outside"] : [])];
  if (terms.length === 0) throw new TwosidedError("invalid-option", 'fitLogit: "terms" is empty.');
  const random = [...new Set(settings.random)].map((term) =>
    findTerm(
      terms.map((term) => ({ term })),
      term,
      "random",
    ),
  );
  const draws = random.length > 0 ? settings.draws : 1;
  const learned = product
    ? learnProducts(table, searches, encoders, { search, product })
    : undefined;
  const design = { search, consumer, terms: encoders, hasOutside, random, draws };
  const choices = layOutChoices(table, { ...design, products: learned?.products }, searches);
  const scales = standardise(choices, terms);
  const state = logitState(choices, bought);
  const effects = learned && effectsOf(state, learned.catalogue);

  const threads =
    settings.threads ?? (searches.rows.length * draws < MIN_ROWS_FOR_THREADS ? 1 : undefined);
  const team = await startTeam(logitKernel, state, { workerModule: workerModule(), threads });
  const found = await estimateLogit(state, team, settings, effects).finally(() => team.close());

  const spreads = random.map((k) => `sd(${terms[k]})`);
  const names = [...terms, ...priorNames(learned?.products), ...spreads];
  scales.push(...random.map((k) => scales[k]));
  const estimates = scales.map((scale, i) => found.point[i] / scale);
  const fitted = learned && effects && fittedProducts(learned, effects, names, estimates);
  const { coefficients, covariance } = tabulate(found, names, scales, fitted?.shifts ?? []);
  return new Logit({
    design: { ...design, products: fitted?.products },
    products: fitted?.summary,
    effectErrors: fitted?.errors,
    coefficients,
    covariance,
    logLikelihood: found.logLikelihood,
    converged: found.converged && !found.errors.matrix.includes(NaN),
    provenance: provenanceOf(random.length > 0 ? "mixed logit" : "conditional logit", settings),
  });
}
