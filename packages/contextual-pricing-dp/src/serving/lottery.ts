import type { Range } from "../model";

/** Prices spread evenly from `lower` to `upper`; one price if the two are equal. */
export interface PriceBand {
  lower: number;
  upper: number;
  probability: number;
}

/** The distribution from which a price is drawn. */
export type Lottery = PriceBand[];

export function onePrice(price: number): Lottery {
  return [{ lower: price, upper: price, probability: 1 }];
}

export function anyPrice([lower, upper]: Range): Lottery {
  return [{ lower, upper, probability: 1 }];
}

/** The price that a uniform coin picks. */
export function drawPrice(lottery: Lottery, coin: number): number {
  let rest = coin;
  for (const { lower, upper, probability } of lottery) {
    if (rest < probability) return Math.min(upper, lower + ((upper - lower) * rest) / probability);
    rest -= probability;
  }
  return lottery[0].lower;
}

/** A price's chance where it has one of its own, and otherwise its density. */
export function propensityOf(lottery: Lottery, price: number): number {
  let chance = 0;
  let density = 0;
  for (const { lower, upper, probability } of lottery) {
    if (price < lower || price > upper) continue;
    if (lower === upper) chance += probability;
    else density += probability / (upper - lower);
  }
  return chance || density;
}
