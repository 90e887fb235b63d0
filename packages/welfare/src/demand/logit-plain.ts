// Shares and their slopes follow the formulas in assembly/logit.ts.
// Symbols: docs/notation.md#logit-demand.
import type { Batch, Consumers } from "@twosided/core-math";
import type { Rates } from "./logit-types";

/** Logit consumers who ignore the order of their list. An evaluation costs O(types × (products + pairs)). */
export function plainConsumers(groups: Rates[], draws: number): Consumers {
  const addQuantities = ({ list, drawCount, prices }: Batch, quantity: Float64Array): void => {
    const { stride } = groups[list];
    const { kernels, sums } = groups[list].update(prices);
    const share = drawCount / draws;
    const last = prices.length - 1;
    kernels.standStill(stride);
    for (let j = 0; j <= last; j += 2) {
      kernels.sellTwo(stride, j, Math.min(j + 1, last));
      quantity[j] += share * sums[0];
      if (j < last) quantity[j + 1] += share * sums[2];
    }
  };
  return {
    addQuantities,

    addOutcomes(batch, totals) {
      addQuantities(batch, totals.quantity);
      const rates = groups[batch.list];
      const { top, rest } = rates.update(batch.prices);
      const { count, weights } = rates.types;
      let surplus = 0;
      for (let type = 0; type < count; type++)
        surplus += weights[type] * rates.surplus(type, top[type] + rest[type]);
      totals.choiceUtility[batch.list] += (surplus * batch.drawCount) / draws;
    },

    addResponses({ list, drawCount, prices }, { prices: movedPrices, pairs }, own, cross) {
      const rates = groups[list];
      const { stride } = rates;
      const { kernels, inside, movedRates, sums } = rates.update(prices);
      const standing = inside.byteOffset;
      const moved = movedRates.byteOffset;
      const share = drawCount / draws;
      for (let j = 0; j < prices.length; j++) {
        const isMoved = movedPrices[j] !== prices[j];
        if (isMoved) rates.move(j, movedPrices[j]);
        kernels.moveAlone(stride, j, isMoved ? moved : standing + 8 * j * stride);
        own.quantity[j] += share * sums[0];
        own.directSlope[j] += share * sums[1];
        if (!pairs || !cross) continue;
        const last = pairs.start[j + 1] - 1;
        for (let pair = pairs.start[j]; pair <= last; pair += 2) {
          kernels.sellTwo(stride, pairs.product[pair], pairs.product[Math.min(pair + 1, last)]);
          cross.quantity[pair] += share * sums[0];
          cross.directSlope[pair] -= share * sums[1];
          if (pair === last) break;
          cross.quantity[pair + 1] += share * sums[2];
          cross.directSlope[pair + 1] -= share * sums[3];
        }
      }
    },
  };
}
