import {
  crossProducts,
  findCollinear,
  gather,
  interleave,
  newtonStep,
  stepUphill,
  submatrix,
} from "@twosided/core-math/internal";
import { standardise } from "./design";
import { linearScores, walk, weightCurvature, type Bands } from "./likelihood";
import type { ShownLists } from "./shown-lists";
import { fitBands } from "./slots";

const MAX_ROUNDS = 20;
/** A round that adds less than this to the log-likelihood is the last. */
const SETTLED = 0.5;

/**
 * Weights for the columns, fitted in turn with the slot coefficients.
 * A column gets 0 if earlier ones explain it, or if its weight would go against its sign.
 * @param signs for each column 1, −1, or 0 to leave it free
 */
export function recalibrate(
  lists: ShownLists,
  values: ArrayLike<number>[],
  signs: number[],
  bands: Bands,
  initial: ArrayLike<number>,
): { weights: Float64Array; converged: boolean } {
  const terms = values.map((column) => standardise(column, lists));
  const products = crossProducts(terms.map(({ column }) => column));
  let weights = Float64Array.from(terms, ({ scale }, term) => scale * initial[term]);
  let allowed = terms.map((_, term) => term);
  let converged = false;
  let design: Float64Array = new Float64Array(0);
  let laidOut: number[] = [];
  for (let round = 0; round < MAX_ROUNDS && !converged; round++) {
    const { independent } = findCollinear(
      submatrix(products, terms.length, allowed),
      allowed.length,
    );
    const used = independent.map((index) => allowed[index]);
    if (used.length === 0) return { weights: weights.fill(0), converged: false };
    if (String(used) !== String(laidOut))
      design = interleave(used.map((term) => terms[term].column));
    laidOut = used;
    const start = gather(weights, used);
    const before = fitBands(lists, linearScores(design, start), bands, 2).logLikelihood;
    const here = { ...weightCurvature(lists, design, start, bands), point: start };
    const step = newtonStep(here.gradient, here.information);
    const reached =
      step &&
      stepUphill(here, step, (trial) => ({
        logLikelihood: walk(lists, linearScores(design, trial), bands),
      }));
    const { point, logLikelihood } = reached ?? here;
    weights = new Float64Array(terms.length);
    used.forEach((term, index) => (weights[term] = point[index]));
    converged = logLikelihood - before < SETTLED;
    const isWrong = (term: number): boolean => weights[term] * signs[term] < 0;
    if ((converged || round > 0) && allowed.some(isWrong)) {
      allowed = allowed.filter((term) => !isWrong(term));
      weights = weights.map((weight, term) => (isWrong(term) ? 0 : weight));
      converged = false;
    }
  }
  return { weights: weights.map((weight, term) => weight / terms[term].scale), converged };
}

/**
 * The linear weights that boosting starts from. Trees alone tell recurring products apart by any
 * feature that names them, and so credit that feature with much of the effect of price.
 */
export function linearStart(
  lists: ShownLists,
  values: Float64Array[],
  signs: number[],
): Float64Array {
  // The trees' objective gives every slot the same coefficient.
  const band = { bandOfSlot: new Int32Array(lists.longest), coefficients: Float64Array.of(1) };
  const fitted = recalibrate(
    lists,
    values,
    signs,
    band,
    signs.map(() => 0),
  );
  return fitted.weights.map((weight) => weight * band.coefficients[0]);
}
