import type { Consumers, Responses } from "@twosided/core-math";
import type { Pairs } from "../checked-market";
import type { Rates } from "./logit-types";

/** By type, for the mover in hand: what multiplies another product's rate in its share and its slope. */
interface Factors {
  level: Float64Array;
  tilt: Float64Array;
}

function addOwn(
  rates: Rates,
  j: number,
  price: number,
  share: number,
  { level, tilt }: Factors,
  own: Responses,
): void {
  const { count, inside, outside, top, rest } = rates;
  const { weights, priceCoefficients } = rates.types;
  const moved = rates.at(j, price);
  let quantity = 0;
  let slope = 0;
  for (let type = 0, at = j * count; type < count; type++, at++) {
    const rate = inside[at];
    const movedRate = moved[at];
    const others = top[type] - rate + rest[type] + outside[type];
    const inverse = 1 / (others + movedRate);
    const scaled = share * weights[type] * inverse;
    const sold = scaled * movedRate;
    const tilted = sold * inverse * priceCoefficients[type];
    level[type] = scaled;
    tilt[type] = tilted;
    quantity += sold;
    slope += tilted * others;
  }
  own.quantity[j] += quantity;
  own.directSlope[j] += slope;
}

/** Two pairs at a time, which halves the reads of the factors. */
function addCross(
  { count, inside }: Rates,
  j: number,
  pairs: Pairs,
  { level, tilt }: Factors,
  cross: Responses,
): void {
  const end = pairs.start[j + 1];
  for (let pair = pairs.start[j]; pair < end; pair += 2) {
    const first = pairs.product[pair] * count;
    const second = pairs.product[Math.min(pair + 1, end - 1)] * count;
    let firstQuantity = 0;
    let firstSlope = 0;
    let secondQuantity = 0;
    let secondSlope = 0;
    for (let type = 0; type < count; type++) {
      const firstRate = inside[(first + type) | 0];
      const secondRate = inside[(second + type) | 0];
      const scaled = level[type];
      const tilted = tilt[type];
      firstQuantity += scaled * firstRate;
      firstSlope += tilted * firstRate;
      secondQuantity += scaled * secondRate;
      secondSlope += tilted * secondRate;
    }
    cross.quantity[pair] += firstQuantity;
    cross.directSlope[pair] -= firstSlope;
    if (pair + 1 === end) break;
    cross.quantity[pair + 1] += secondQuantity;
    cross.directSlope[pair + 1] -= secondSlope;
  }
}

/** Logit consumers who ignore the order of their list. An evaluation costs O(types × (products + pairs)). */
export function plainConsumers(groups: Rates[], draws: number): Consumers {
  const most = groups.reduce((count, rates) => Math.max(count, rates.count), 0);
  const factors = { level: new Float64Array(most), tilt: new Float64Array(most) };
  return {
    addOutcomes({ list, drawCount, prices }, totals) {
      const rates = groups[list];
      rates.update(prices);
      const { count, inside, outside, top, rest } = rates;
      const { level } = factors;
      for (let type = 0; type < count; type++) {
        const weight = (rates.types.weights[type] * drawCount) / draws;
        totals.choiceUtility[list] += weight * rates.surplus(type, top[type] + rest[type]);
        level[type] = weight / (top[type] + rest[type] + outside[type]);
      }
      for (let j = 0, at = 0; j < prices.length; j++) {
        let quantity = 0;
        for (let type = 0; type < count; type++) quantity += level[type] * inside[at++];
        totals.quantity[j] += quantity;
      }
    },

    addResponses({ list, drawCount, prices }, { prices: movedPrices, pairs }, own, cross) {
      const rates = groups[list];
      rates.update(prices);
      for (let j = 0; j < prices.length; j++) {
        addOwn(rates, j, movedPrices[j], drawCount / draws, factors, own);
        if (pairs && cross) addCross(rates, j, pairs, factors, cross);
      }
    },
  };
}
