import { findRoot } from "@twosided/core-math";

/**
 * Clopper and Pearson's one-sided bound: the rate at which P(binomial(trials, rate) ≤ count) =
 * risk.
 */
export function rateAtMost(count: number, trials: number, risk: number): number {
  if (count === trials) return 1;
  const chanceOfSoFew = (rate: number): number => {
    let total = 0;
    for (let k = 0, logChance = trials * Math.log1p(-rate); k <= count; k++) {
      total += Math.exp(logChance);
      logChance += Math.log(((trials - k) * rate) / ((k + 1) * (1 - rate)));
    }
    return total;
  };
  return findRoot((rate) => chanceOfSoFew(rate) - risk, { lower: 1e-15, upper: 1 - 1e-15 });
}
