// What the shop knows. It lists goods at fixed prices, and offers a delivery pass at a price of its own choosing.
import type { Range } from "@twosided/contextual-pricing-dp";

const PRODUCTS = 40;
export const SLOTS = 12;
export const REGIONS = 3;

/** In dollars. */
export const revenues = Array.from({ length: PRODUCTS }, (_, product) => 10 + 2 * product);

/** Each region lacks a fifth of the goods. */
export function inStock(region: number): number[] {
  return [...revenues.keys()].filter((product) => product % 5 !== region);
}

export const PASS_PRICES: Range = [20, 150];

export function passFeatures(isBusiness: boolean, price: number): number[] {
  return [1, Number(isBusiness), price];
}
