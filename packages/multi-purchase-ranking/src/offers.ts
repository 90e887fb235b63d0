// Product k has the gain λ_k r_k, the exit 1 − c_k = (1 − q) + (q − w) λ_k, and the score gain / exit.
// A list earns R = Σ_n gain_n Π_{m < n} c_m.
// Symbols: docs/notation.md#multiple-purchases.
/**
 * What a list is built from. Once viewed, product k earns `revenues[k] · probabilities[k]` and
 * ends the visit with probability `leave + leavePerPurchase · probabilities[k]`.
 */
export interface Offers {
  revenues: Float64Array;
  probabilities: Float64Array;
  /** 1 − q. */
  leave: number;
  /** q − w, where w = q·s is the chance of going on after a purchase. */
  leavePerPurchase: number;
}

export function emptyOffers(revenues: Float64Array): Offers {
  const probabilities = new Float64Array(revenues.length);
  return { revenues, probabilities, leave: 0.5, leavePerPurchase: 0.5 };
}

export function setContinuation(offers: Offers, afterPass: number, afterPurchase: number): void {
  offers.leave = 1 - afterPass;
  offers.leavePerPurchase = afterPass - afterPurchase;
}

export function gainOf(offers: Offers, product: number): number {
  return offers.revenues[product] * offers.probabilities[product];
}

export function exitOf(offers: Offers, product: number): number {
  return offers.leave + offers.leavePerPurchase * offers.probabilities[product];
}

/** The paper's score (Theorem 4.1). It is infinite for a product that earns and never ends a visit. */
export function scoreFrom(gain: number, exit: number): number {
  return gain > 0 ? gain / exit : 0;
}

export function scoreOf(offers: Offers, product: number): number {
  return scoreFrom(gainOf(offers, product), exitOf(offers, product));
}

/** Expected revenue, leaving out the slots that fewer than `negligibleReach` of consumers reach. */
export function listValue(offers: Offers, ranking: ArrayLike<number>, negligibleReach = 0): number {
  let value = 0;
  let reach = 1;
  for (let slot = 0; slot < ranking.length && reach > negligibleReach; slot++) {
    value += reach * gainOf(offers, ranking[slot]);
    reach *= 1 - exitOf(offers, ranking[slot]);
  }
  return value;
}

/** The list without the product that it would miss least. */
export function dropWeakest(offers: Offers, list: number[]): number[] {
  // Going up, `loss` is the least that the list from here down can lose, to a consumer who is here.
  let value = 0;
  let loss = Infinity;
  let weakest = 0;
  for (let slot = list.length - 1; slot >= 0; slot--) {
    const exit = exitOf(offers, list[slot]);
    const added = gainOf(offers, list[slot]) - exit * value;
    loss *= 1 - exit;
    if (!(loss <= added)) [loss, weakest] = [added, slot];
    value += added;
  }
  return list.toSpliced(weakest, 1);
}
