// With π the new ranking's chances and π₀ the logging policy's, the row shown in slot n has the weight
//   item and position:   w_n = π(this row in slot n) / π₀(this row in slot n),
//   cascade:             w_n = Π_{m ≤ n} π(row m | the rows above m) / π₀(row m | the rows above m).
// Symbols: docs/notation.md#rankings.
import { sum } from "@twosided/core-math";
import { cellError } from "@twosided/core-math/internal";
import type { SlateLog } from "./log";
import type { Settings } from "./options";
import type { Policy } from "./policy";
import type { RewardModel } from "./reward-model";

/** What one ranking makes of the log. */
export interface Weighted {
  /** By row: the ranking's chance of what was shown, over the logging policy's. 0 if it was not shown. */
  weights: Float64Array;
  /** By reward and query: what the reward model expects the ranking to earn. */
  modelled: Float64Array[];
  /** The share of the ranking's placements that the logging policy is known never to make. */
  unsupported: number;
}

/** The mean appeal of the row that a ranking puts in a place. */
function meanAppeal(
  chances: Float64Array,
  place: number,
  rows: Int32Array,
  appeal: Float64Array,
): number {
  let total = 0;
  for (let item = 0; item < rows.length; item++)
    total += chances[place * rows.length + item] * appeal[rows[item]];
  return total;
}

/**
 * Weighs every shown row for each ranking. In a cascade the chances are those of the list down to the
 * row, and the model's value of place k is D + w(k − 1) · (C − D), where C is its expected reward given
 * the logged rows above and D is that without them. This is cascade DR (Kiyohara et al. 2022) with
 * Q = the reward expected in the place, plus D of every later place.
 */
export function weigh(
  log: SlateLog,
  logging: Policy,
  rankings: Policy[],
  models: RewardModel[],
  settings: Settings,
): Weighted[] {
  const isCascade = settings.behaviour === "cascade";
  const kind = isCascade ? "conditional" : "marginal";
  const placements = sum(log.lists.map(({ shown }) => shown));
  const results = rankings.map(() => ({
    weights: new Float64Array(log.rowCount),
    modelled: models.map(() => new Float64Array(log.lists.length)),
    unsupported: 0,
  }));
  log.lists.forEach(({ rows, shown }, query) => {
    const size = rows.length;
    const logged = logging[kind](query);
    for (let place = 0; place < shown; place++) {
      if (logged[place * size + place] > 0) continue;
      const problem = 'the policy given as "logging" could not have put this row here';
      throw cellError(settings.slot, rows[place], problem);
    }
    results.forEach((result, index) => {
      const chances = rankings[index][kind](query);
      const marginal = isCascade && models.length > 0 ? rankings[index].marginal(query) : chances;
      for (let place = 0, above = 1; place < shown; place++) {
        const row = rows[place];
        const first = place * size;
        result.weights[row] = (above * chances[first + place]) / logged[first + place];
        for (let at = first; at < first + size; at++) {
          if (logged[at] === 0 && chances[at] > 0)
            result.unsupported += (above * chances[at]) / placements;
        }
        models.forEach(({ slotRate, appeal }, reward) => {
          const usual = meanAppeal(marginal, place, rows, appeal);
          const here = isCascade ? meanAppeal(chances, place, rows, appeal) : usual;
          result.modelled[reward][query] += slotRate[row] * (usual + above * (here - usual));
        });
        if (isCascade) above = result.weights[row];
      }
    });
  });
  return results;
}
