// A type's rate for product j is r_j = exp(V_j + the effect of its slot), and it buys j with the
// chance P_j = r_j / (1 + Σ r). With α its price coefficient, ∂P_k/∂p_j = α P_k ([j = k] − P_j) in a
// fixed order. A mover's slots are weighted as in simulation/responses.ts.
// Symbols: docs/notation.md#logit-demand.
import type { Consumers } from "@twosided/core-math";
import type { Rates } from "./logit-types";

/**
 * Logit consumers whose utility moves with the slot. A draw costs O(types × products²).
 * @param boosts exp(slot effect), by slot
 */
export function rankedConsumers(groups: Rates[], boosts: Float64Array, draws: number): Consumers {
  const { length } = boosts;
  const [others, inverses, kept] = [0, 1, 2].map(() => new Float64Array(length));
  const still = new Float64Array(length);
  return {
    addOutcomes({ list, drawCount, prices, rankings }, totals) {
      const rates = groups[list];
      const { inside, outside } = rates.update(prices);
      const { stride } = rates;
      const { count } = rates.types;
      for (let first = 0; first < drawCount * length; first += length) {
        for (let type = 0; type < count; type++) {
          let total = 0;
          for (let slot = 0; slot < length; slot++) {
            total += others[slot] = inside[rankings[first + slot] * stride + type] * boosts[slot];
          }
          const weight = rates.types.weights[type] / draws;
          totals.choiceUtility[list] += weight * rates.surplus(type, total);
          const scale = weight / (total + outside[type]);
          for (let slot = 0; slot < length; slot++)
            totals.quantity[rankings[first + slot]] += scale * others[slot];
        }
      }
    },

    addResponses(
      { list, drawCount, prices, rankings },
      { prices: movedPrices, placements, pairs },
      own,
      cross,
    ) {
      const rates = groups[list];
      const { inside, outside, movedRates } = rates.update(prices);
      const { stride } = rates;
      const { count } = rates.types;
      const { weight = kept, slope = still } = placements ?? {};
      for (let mover = 0; mover < length; mover++) {
        rates.move(mover, movedPrices[mover]);
        for (let first = 0; first < drawCount * length; first += length) {
          const drawn = rankings.indexOf(mover, first) - first;
          const at = placements ? (first + mover) * length : 0;
          if (!placements) kept.fill(0)[drawn] = 1;
          for (let type = 0; type < count; type++) {
            const share = rates.types.weights[type] / draws;
            const coefficient = rates.types.priceCoefficients[type];
            let rest = outside[type];
            for (let place = 0; place < length - 1; place++) {
              others[place] =
                inside[rankings[first + (place < drawn ? place : place + 1)] * stride + type];
              rest += others[place] * boosts[place + 1];
            }
            let quantity = 0;
            let direct = 0;
            let rank = 0;
            for (let slot = 0; slot < length; slot++) {
              if (slot > 0) rest += others[slot - 1] * (boosts[slot - 1] - boosts[slot]);
              const rate = movedRates[type] * boosts[slot];
              const inverse = (inverses[slot] = 1 / (rest + rate));
              const chance = rate * inverse;
              quantity += weight[at + slot] * chance;
              direct += weight[at + slot] * chance * rest * inverse;
              rank += slope[at + slot] * chance;
            }
            own.quantity[mover] += share * quantity;
            own.directSlope[mover] += share * coefficient * direct;
            own.rankSlope[mover] += share * rank;
            if (!pairs || !cross) continue;
            for (let pair = pairs.start[mover]; pair < pairs.start[mover + 1]; pair++) {
              const was = rankings.indexOf(pairs.product[pair], first) - first;
              const place = was < drawn ? was : was - 1;
              for (let slot = 0; slot < length; slot++) {
                const sold =
                  share * others[place] * boosts[place < slot ? place : place + 1] * inverses[slot];
                const chance = movedRates[type] * boosts[slot] * inverses[slot];
                cross.quantity[pair] += weight[at + slot] * sold;
                cross.directSlope[pair] -= weight[at + slot] * sold * chance * coefficient;
                cross.rankSlope[pair] += slope[at + slot] * sold;
              }
            }
          }
        }
      }
    },
  };
}
