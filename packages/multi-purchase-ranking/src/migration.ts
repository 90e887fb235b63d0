import { choleskyInverse } from "@twosided/core-math/internal";
import { History } from "./change/history";
import { FIRST_PRODUCT } from "./change/tallies";
import { AFTER_PASS, AFTER_PURCHASE } from "./counts";

type Memory = Record<string, number[]>;

/** Version 1 did not record when its outcomes came, so they all count as older than any change. */
function historyOf(memory: Memory, contextSize: number): History {
  const history = new History(contextSize);
  const { chances, continuations, views, purchases, viewerMeans = [] } = memory;
  const addContinuation = (kind: number, context: number[]): void =>
    history.all.add(kind, chances[kind], continuations[kind], context);
  addContinuation(AFTER_PASS, memory["viewing.centre"] ?? []);
  // The buyers' mean context was not kept. Their line stays, and is compared with later data only.
  if (contextSize === 0) addContinuation(AFTER_PURCHASE, []);
  views.forEach((count, product) => {
    const context = viewerMeans.slice(product * contextSize, (product + 1) * contextSize);
    if (count > 0) history.all.add(FIRST_PRODUCT + product, count, purchases[product], context);
  });
  return history;
}

/** Version 1 held the Cholesky factor of the coefficients' precision, which is 0 before any fit. */
function covarianceOf(factor: number[]): number[] {
  if (factor[0] === 0) return factor;
  return Array.from(choleskyInverse(Float64Array.from(factor), Math.sqrt(factor.length)));
}

/** Turns the fields of a saved learner of format version 1 into those of version 2. */
export function fromVersion1(fields: Record<string, unknown>): Record<string, unknown> {
  const common = { ...fields, version: 0, random: null, ids: [[], []], watch: null };
  if ((fields.provenance as { algorithm: string }).algorithm !== "adaptiveRanking") return common;
  const { factor, ...memory } = fields.memory as Memory;
  if (factor) memory.covariance = covarianceOf(factor);
  memory.forgottenVisits = [0];
  memory.isLocal = memory.views.map(() => 0);
  const history = historyOf(memory, memory.withinMoments?.length ?? 0);
  return { ...common, memory, watch: { history: history.save(), changes: [] } };
}
