import {
  minimise,
  sharedArray,
  startTeam,
  toTable,
  TwosidedError,
  type ObjectiveValue,
  type TableInput,
  type CoefficientWithStatus,
} from "@twosided/core-math";
import {
  addLowerOuter,
  mirrorLower,
  parseOptions,
  requireIndependent,
  runOptions,
  threadsOption,
} from "@twosided/core-math/internal";
import { z } from "zod";
import { readActions } from "../design/actions";
import { findTerm } from "../design/layout";
import { outcomeShape, specificationShape, termsOption } from "../design/options";
import { addColumns, learnEncoder, termNames } from "../design/terms";
import {
  congruence,
  hessianCovariance,
  MIN_CURVATURE,
  curvatureCovariance,
  rowsOf,
  sandwichCovariance,
} from "../fit/covariance";
import { refuseExtremes } from "../fit/screen";
import { workerModule } from "#workers";
import { provenanceOf } from "../provenance";
import { groupChoices, layOutChoices, type Choices } from "./choices";
import { logitKernel, WITH_HESSIAN, WITH_SCORES } from "./kernel";
import { Logit } from "./model";

const logitSchema = z.strictObject({
  search: specificationShape.search,
  /** If some search has no purchase, an outside option is added, with a constant called "outside". */
  purchased: outcomeShape.purchased,
  /** Searches by one consumer share her random coefficients. */
  consumer: specificationShape.consumer,
  terms: termsOption,
  /** Terms with independent normal coefficients. With none, the logit is conditional. */
  random: specificationShape.random,
  /** Halton draws for each consumer. */
  draws: z.int().min(10).max(20_000).default(500),
  standardErrors: z.enum(["hessian", "outer-product", "sandwich"]).default("hessian"),
  extremeValues: z.enum(["error", "accept"]).default("error"),
  threads: threadsOption,
  ...runOptions,
});

export type LogitOptions = z.input<typeof logitSchema>;

const CHUNKS = 16;
const MIN_ROWS_FOR_THREADS = 500_000;

/** Checks the terms, scales each to a root mean square of one, and returns what it was divided by. */
function standardise({ features, termCount }: Choices, terms: string[]): number[] {
  const products = new Float64Array(termCount ** 2);
  const row = new Float64Array(termCount);
  for (let at = 0; at < features.length; at += termCount) {
    for (let k = 0; k < termCount; k++) row[k] = features[at + k];
    addLowerOuter(products, row, termCount / features.length);
  }
  requireIndependent(mirrorLower(products), terms);
  const scales = terms.map((_, k) => Math.sqrt(products[k * termCount + k]));
  for (let at = 0; at < features.length;)
    for (let k = 0; k < termCount; k++) features[at++] /= scales[k];
  return scales;
}

/** Fits a conditional logit, or a mixed one by simulated likelihood: the benchmarks for search models. */
export async function fitLogit(data: TableInput, options: LogitOptions): Promise<Logit> {
  const settings = parseOptions("fitLogit", logitSchema, options);
  const { search, consumer, purchased, signal, onProgress } = settings;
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
  const design = { search, consumer, terms: encoders, hasOutside, random, draws };
  const choices = layOutChoices(table, design, searches);
  const columnScales = standardise(choices, terms);
  const scales = [...columnScales, ...random.map((k) => columnScales[k])];
  const size = scales.length;
  const { start, units, parameters } = choices;
  const chosen = bought.map((at, s) =>
    at < 0 ? start[s + 1] - 1 : at - searches.start[s] + start[s],
  );
  const sums = Array.from({ length: CHUNKS }, () =>
    sharedArray(Float64Array, 1 + size + size * size),
  );
  const threads =
    settings.threads ?? (searches.rows.length * draws < MIN_ROWS_FOR_THREADS ? 1 : undefined);
  const team = await startTeam(
    logitKernel,
    { ...choices, chosen, sums },
    { workerModule: workerModule(), threads },
  );

  async function pass(point: Float64Array, step: number): Promise<ObjectiveValue> {
    signal?.throwIfAborted();
    parameters.set(point);
    await team.run(step, CHUNKS);
    const total = addColumns(
      new Float64Array(sums[0].length),
      sums,
      sums.map(() => 1),
    );
    const curvature = mirrorLower(total.slice(1 + size));
    for (let i = 0; i < size; i++) curvature[i * size + i] += MIN_CURVATURE;
    return { value: -total[0], gradient: total.slice(1, 1 + size).map((x) => -x), curvature };
  }

  const isConditional = random.length === 0;
  const evaluate = (point: Float64Array): Promise<ObjectiveValue> => pass(point, WITH_SCORES);

  try {
    const lower = scales.map((_, i) => (i < terms.length ? -Infinity : 0));
    const found = await minimise(
      (point) => pass(point, isConditional ? WITH_HESSIAN : WITH_SCORES),
      lower.map((bound) => (bound === 0 ? 0.3 : 0)),
      {
        lower,
        maxStep: scales.map(() => 1.5),
        tolerance: 1e-10,
        noise: 1e-9,
        onIteration: (done) => onProgress?.({ stage: "logit", done }),
      },
    );
    const upper = scales.map(() => Infinity);
    const peak = {
      ...found,
      lower,
      upper,
      meanWeight: 1,
      clusterCount: units.length - 1,
      evaluate,
    };
    const byScores = settings.standardErrors === "outer-product";
    if (isConditional && byScores) peak.curvature = (await evaluate(found.point)).curvature;
    let errors = curvatureCovariance(peak, [...scales.keys()]);
    if (!isConditional && !byScores) errors = await hessianCovariance(peak, errors);
    if (settings.standardErrors === "sandwich") errors = await sandwichCovariance(peak, errors);
    const unscale = scales.map((scale, i) => errors.kept.map((k) => +(k === i) / scale));
    const covariance = rowsOf(congruence(unscale, errors.matrix)).map((row) => [...row]);
    const coefficients = [...terms, ...random.map((k) => `sd(${terms[k]})`)].map(
      (term, i): CoefficientWithStatus => {
        const status = errors.kept.includes(i)
          ? "estimated"
          : found.atBound[i]
            ? "boundary"
            : "unidentified";
        const stdError = status === "estimated" ? Math.sqrt(covariance[i][i]) : NaN;
        return { term, estimate: found.point[i] / scales[i], stdError, status };
      },
    );
    const algorithm = random.length > 0 ? "mixed logit" : "conditional logit";
    return new Logit({
      ...{ design, coefficients, covariance, logLikelihood: -found.value },
      converged: found.converged && !errors.matrix.includes(NaN),
      provenance: provenanceOf(algorithm, settings),
    });
  } finally {
    await team.close();
  }
}
