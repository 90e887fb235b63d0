// With the chance π = randomShare, a list is drawn at random from N products. The propensity is
//   π / N + (1 − π) · [the product is the preferred one]   for a slot, and
//   π (N − n)! / N! + (1 − π) · [all n are the preferred ones]   for the first n slots.
// Symbols: docs/notation.md#multiple-purchases.
import { invalidData, isProduct, MAX_PRODUCTS, show } from "../checks";

/** A list that was shown, with all that is needed to learn from it and to evaluate another policy on it. */
export interface RankingDecision {
  /** No other decision has it, in any process. */
  id: string;
  /** The products to show, top first. */
  ranking: number[];
  /** By slot, the chance that this product would be shown there. */
  propensities: number[];
  /** The policy's own choice. With the chance `randomShare`, a uniformly random list took its place. */
  preferred: number[];
  randomShare: number;
  /** How many products a random list would be drawn from. */
  available: number;
  /** The request's candidates that were on offer, ascending. Absent if it named none. */
  candidates?: number[];
  /** The products that were off offer, where it named no candidates and random lists are possible. */
  removed?: number[];
  context?: number[];
  /** That of the snapshot that made it. A learner's own decisions have that of its last snapshot. */
  version: number;
}

export function chanceOfSlot(randomShare: number, available: number, isPreferred: boolean): number {
  return randomShare / available + (isPreferred ? 1 - randomShare : 0);
}

/** The chance that a decision would show this product in this slot, counted from 1. */
export function slotPropensity(decision: RankingDecision, product: number, slot: number): number {
  const { preferred, randomShare, available, candidates, removed = [] } = decision;
  if (!Number.isInteger(slot) || slot < 1) {
    throw invalidData(`slot is ${show(slot)}, not a whole number from 1.`);
  }
  if (!isProduct(product, MAX_PRODUCTS)) {
    throw invalidData(`product is ${show(product)}, not a product's index.`);
  }
  if (preferred[slot - 1] === product) return chanceOfSlot(randomShare, available, true);
  const isAvailable = candidates
    ? candidates.includes(product)
    : product < available + removed.length && !removed.includes(product);
  return isAvailable && slot <= preferred.length ? chanceOfSlot(randomShare, available, false) : 0;
}

/**
 * The chance that a decision's list would begin as it does, down to this slot. Whether a consumer
 * reaches a product depends on those above it, so this is the weight for an unbiased evaluation.
 */
export function prefixPropensity(decision: RankingDecision, slot: number): number {
  const { ranking, preferred, randomShare, available } = decision;
  if (!Number.isInteger(slot) || slot < 1 || slot > ranking.length) {
    throw invalidData(`slot is ${show(slot)}, not a whole number from 1 to ${ranking.length}.`);
  }
  let byChance = randomShare;
  let byChoice = 1 - randomShare;
  for (let above = 0; above < slot; above++) {
    byChance /= available - above;
    if (ranking[above] !== preferred[above]) byChoice = 0;
  }
  return byChance + byChoice;
}

/** 96 unseeded random bits, in hexadecimal. */
export function randomName(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Makes ids of a random name and a counter. */
export function idSource(): () => string {
  let name = "";
  let count = 0;
  return () => `${(name ||= randomName())}-${++count}`;
}
