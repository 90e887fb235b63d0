// A fit's product effects, from an earlier model and into the new one.
import type { Design } from "../design/design";
import { findIds } from "../design/products";
import { featureShifts } from "../effects/fixed-features";
import { priorMeans } from "../effects/summary";
import { LEAST_VARIANCE } from "../effects/variances";
import { SearchDemand } from "../model/search-demand";
import { Coordinates } from "./coordinates";
import type { Estimation, Optimum } from "./estimation";
import type { EffectErrors } from "./result";
import type { Uncertainty } from "./uncertainty";

/** The prior mean of every effect, with the one that is seen over λ. A value that is NaN counts as zero. */
function meansAt({ state, layout, quality, rows }: Estimation, values: Float64Array): Float64Array {
  const terms = state.design.products?.terms ?? [];
  const lambda = values[layout.parameters.findIndex(({ kind }) => kind === "lambda")] ?? 1;
  const coefficients = terms.map(({ part, name }) => {
    const value = values[layout.parameters.findIndex(({ term }) => term === `${part}:${name}`)];
    return (part === "seen" ? value / lambda : value) || 0;
  });
  return priorMeans(terms, quality.priors, coefficients, rows.productCount);
}

/** Starts the effects and their variances from an earlier fit's. */
export function startEffects(estimation: Estimation, earlier: unknown, given: Float64Array): void {
  const { products, quality } = estimation;
  if (!products || !quality.catalogue || !(earlier instanceof SearchDemand)) return;
  const { design, diagnostics } = earlier.toJSON();
  if (!design.products || !diagnostics.products) return;
  const { ids, effects } = design.products;
  const known = findIds(quality.catalogue.ids, ids);
  products.place(
    meansAt(estimation, given).map((mean, i) =>
      known[i >> 1] < 0 ? 0 : effects[2 * known[i >> 1] + (i & 1)] - mean,
    ),
  );
  if (products.holdsVariances) return;
  const { seen, revealed } = diagnostics.products.variances;
  products.variances = [seen, revealed].map((variance) => Math.max(variance, LEAST_VARIANCE));
}

/** The design, with its products' effects as they stand. */
export function withEffects(estimation: Estimation, values: Float64Array): Design {
  const { products, quality, state } = estimation;
  if (!products || !quality.catalogue || !state.design.products) return state.design;
  const effects = Array.from(meansAt(estimation, values), (mean, i) => mean + products.effects[i]);
  return {
    ...state.design,
    products: { ...state.design.products, ids: quality.catalogue.ids, effects },
  };
}

/** A share of a standard error, over which slopes are differenced. */
const STEP = 1e-4;

export function effectErrors(
  estimation: Estimation,
  { values, coordinates }: Optimum,
  { response, covariance }: Uncertainty,
): EffectErrors | undefined {
  const { products, layout, moments, quality } = estimation;
  if (!products || !response) return undefined;
  const posterior = Array.from(products.posterior);
  if (covariance.includes(NaN)) return { posterior, slopes: [], shifts: [] };
  const pointAt = (moved: Float64Array): Float64Array =>
    new Coordinates(layout, moments, coordinates.freedom, moved).start;
  const means = meansAt(estimation, values);
  const point = pointAt(values);
  const slopes = new Array<number>(means.length * values.length).fill(0);
  values.forEach((value, parameter) => {
    const error = Math.sqrt(covariance[parameter * values.length + parameter]);
    if (!(error > 0)) return;
    const moved = values.with(parameter, value + STEP * error);
    const move = pointAt(moved).map((x, k) => x - point[k]);
    const movedMeans = meansAt(estimation, moved);
    for (let i = 0; i < means.length; i++) {
      let change = movedMeans[i] - means[i];
      for (let k = 0; k < move.length; k++) change -= response[i * move.length + k] * move[k];
      // Five decimals keep a saved model small.
      slopes[i * values.length + parameter] = Math.round((1e5 * change) / STEP) / 1e5 + 0;
    }
  });
  const lambda = values[layout.parameters.findIndex(({ kind }) => kind === "lambda")] ?? 1;
  const shifts = featureShifts(
    means.map((mean) => lambda * mean),
    quality.fixed ?? [],
    layout.parameters.map(({ term }, i) => (covariance[i * (values.length + 1)] > 0 ? term : null)),
  );
  return { posterior, slopes, shifts };
}
