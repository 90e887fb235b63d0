import type { Table, Task } from "@twosided/core-math";
import type { Prediction, SearchDemand } from "@twosided/search-demand";

/** For each search. Their errors cancel in totals. */
const TASTE_DRAWS = 4;
/** Where draws would bias a conditioned chance. More nodes moved Expedia's shares by 0.0002. */
const TASTE_NODES = 5;

/** Conditioned as a likelihood with this sampling is, and as precise as totals over searches need. */
export function predictOutcomes(
  fit: SearchDemand,
  lists: Table,
  sampling = fit.diagnostics.sampling,
): Prediction {
  const draws = sampling === "complete" ? TASTE_DRAWS : undefined;
  return fit.predict(lists, {
    sampling,
    draws,
    maxNodes: TASTE_NODES,
    tolerance: 3e-3,
    observedPrice: "price",
  });
}

export const predictTask: Task<{ fit: SearchDemand; table: Table }, Prediction> = {
  name: "study/predict",
  run: ({ fit, table }) => predictOutcomes(fit, table),
};
