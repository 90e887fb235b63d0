// The weight on price is −mean(∂ψ/∂log p) · Σ_n (β_n / n) / Σ_n (1 / n), over the slots of a usual list.
// Symbols: docs/notation.md#rankings.
import { mean, sum } from "@twosided/core-math";
import { logPriceSlopes } from "@twosided/learning-to-rank";
import type { Log } from "../log/log";
import type { Ranking } from "../ranking/ranking";
import { unidentified } from "../step";

/** How closely a list of the usual length follows the scores. Slot n counts 1/n, since the top sells most. */
function closeness(log: Log, { slotCoefficients }: Ranking): number {
  if (!slotCoefficients)
    throw unidentified("A ranking without noise has no scale for its weight on price.");
  const length = Math.round(log.price.length / new Set(Array.from(log.search)).size);
  const shares = Array.from({ length }, (_, slot) => 1 / (slot + 1));
  const last = slotCoefficients.length - 1;
  return (
    sum(shares.map((share, slot) => share * slotCoefficients[Math.min(slot, last)])) / sum(shares)
  );
}

/** By how many percent a 1% cut in its price raises a product's odds of taking a slot. */
export function weightOnPrice(log: Log, ranking: Ranking): number {
  return -mean(logPriceSlopes(ranking.curves)) * closeness(log, ranking);
}

/** A ranking with its own lists at today's prices, which answers a change in price as `today` does. */
export function withTodaysWeight(log: Log, ranking: Ranking, today: Ranking): Ranking {
  const scale = closeness(log, today) / closeness(log, ranking);
  const slopes = today.curves.slopes.map((slope) => scale * slope);
  return { ...ranking, curves: { ...today.curves, score: ranking.curves.score, slopes } };
}
