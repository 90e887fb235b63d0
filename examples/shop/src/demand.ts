// How visitors truly behave. The shop is told none of this.
import { logistic, Random } from "@twosided/core-math";
import {
  expectedRevenue,
  optimalRanking,
  type PurchaseModel,
} from "@twosided/multi-purchase-ranking";
import { inStock, PASS_PRICES, REGIONS, revenues, SLOTS } from "./catalogue";
import type { Visit } from "./messages";

export interface Demand {
  goods: PurchaseModel;
  passChance(isBusiness: boolean, price: number): number;
  /** The most that any list, and any price, could be expected to earn from a visitor. */
  best(visit: Visit): { goods: number; pass: number };
}

function bestList(goods: PurchaseModel, region: number): number {
  const stock = new Set(inStock(region));
  const local = { ...goods, revenues: revenues.map((value, k) => (stock.has(k) ? value : 0)) };
  return expectedRevenue(local, optimalRanking(local, { slots: SLOTS }));
}

function demandOf(goods: PurchaseModel, priceSlope: number): Demand {
  const passChance = (isBusiness: boolean, price: number): number =>
    logistic((isBusiness ? 5 : 3) + priceSlope * price);
  const [lowest, highest] = PASS_PRICES;
  const prices = Array.from({ length: 100 * (highest - lowest) + 1 }, (_, i) => lowest + i / 100);
  const bestPass = [false, true].map((isBusiness) =>
    Math.max(...prices.map((price) => price * passChance(isBusiness, price))),
  );
  const bestGoods = Array.from({ length: REGIONS }, (_, region) => bestList(goods, region));
  return {
    goods,
    passChance,
    best: ({ isBusiness, region }) => ({ goods: bestGoods[region], pass: bestPass[+isBusiness] }),
  };
}

/** In the change, the three best sellers go cold, and visitors mind the pass's price far more. */
export function drawDemand(seed: number): { before: Demand; after: Demand; cold: number[] } {
  const random = Random.fromSeed(seed, "goods");
  const chances = revenues.map(() => 0.3 * random.uniform());
  const goods = {
    revenues,
    purchaseProbabilities: chances,
    continueViewing: 0.9,
    continueBuying: 0.5,
  };
  const cold = optimalRanking(goods).slice(0, 3);
  const purchaseProbabilities = chances.map((chance, k) => (cold.includes(k) ? 0.005 : chance));
  return {
    before: demandOf(goods, -0.05),
    after: demandOf({ ...goods, purchaseProbabilities }, -0.09),
    cold,
  };
}
