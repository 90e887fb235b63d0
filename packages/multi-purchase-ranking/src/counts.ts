// The default learner's estimates are
//   q = (went on after a pass + 1) / (passes + 2),
//   w = min(q, (went on after a purchase + q) / (purchases + 2)).
// Symbols: docs/notation.md#multiple-purchases.
import type { EndOfList, Visit } from "./feedback";

/** The sufficient statistics of the non-contextual model. */
export interface Counts {
  /** By product. */
  views: Float64Array;
  purchases: Float64Array;
  /** Chances to go on, and times that a consumer did: after a pass, then after a purchase. */
  chances: Float64Array;
  continuations: Float64Array;
  /** One value: the number of consumers. */
  visits: Float64Array;
}

export const AFTER_PASS = 0;
export const AFTER_PURCHASE = 1;

export function emptyCounts(capacity: number): Counts {
  return {
    views: new Float64Array(capacity),
    purchases: new Float64Array(capacity),
    chances: new Float64Array(2),
    continuations: new Float64Array(2),
    visits: new Float64Array(1),
  };
}

function countContinuations(
  { chances, continuations }: Pick<Counts, "chances" | "continuations">,
  { ranking, viewed, bought }: Visit,
  endOfList: EndOfList,
): void {
  if (viewed === 0) return;
  let purchases = 0;
  for (let slot = 0; slot < viewed - 1; slot++) purchases += bought[slot];
  chances[AFTER_PURCHASE] += purchases;
  continuations[AFTER_PURCHASE] += purchases;
  chances[AFTER_PASS] += viewed - 1 - purchases;
  continuations[AFTER_PASS] += viewed - 1 - purchases;
  const isAtEnd = viewed === ranking.length;
  if (isAtEnd && endOfList === "ignored") return;
  chances[bought[viewed - 1]]++;
  if (isAtEnd && endOfList === "continues") continuations[bought[viewed - 1]]++;
}

/** The chances and continuations of a single visit. */
export class VisitTally {
  readonly chances = new Float64Array(2);
  readonly continuations = new Float64Array(2);

  of(visit: Visit, endOfList: EndOfList): this {
    this.chances[0] = this.chances[1] = this.continuations[0] = this.continuations[1] = 0;
    countContinuations(this, visit, endOfList);
    return this;
  }
}

export function countVisit(counts: Counts, visit: Visit, endOfList: EndOfList): void {
  const { ranking, viewed, bought } = visit;
  counts.visits[0]++;
  for (let slot = 0; slot < viewed; slot++) {
    counts.views[ranking[slot]]++;
    counts.purchases[ranking[slot]] += bought[slot];
  }
  countContinuations(counts, visit, endOfList);
}

/** Estimates of q and w = q·s that start from q = s = ½, with the weight of two observations. */
export function meanContinuation({ chances, continuations }: Counts): [number, number] {
  const q = (continuations[AFTER_PASS] + 1) / (chances[AFTER_PASS] + 2);
  const w = (continuations[AFTER_PURCHASE] + q) / (chances[AFTER_PURCHASE] + 2);
  return [q, Math.min(q, w)];
}
