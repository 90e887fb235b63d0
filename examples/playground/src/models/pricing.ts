// Sellers who learn personalised prices from the same customers, under different promises of privacy.
import {
  localPricing,
  privatePricing,
  simulatePricing,
  thompsonPricing,
  type PricingMarket,
} from "@twosided/contextual-pricing-dp";
import { logistic } from "@twosided/core-math";
import type { Learner } from "./learner";

export interface PricingSettings {
  epsilon: number;
  customers: number;
  seed: number;
}

export interface PricingState {
  learners: Learner[];
  /** The sellers who ended the run without an estimate of demand. */
  unlearned: string[];
  /** The best price by the truth, and by the last estimate of each seller who has one. */
  prices: { name: string; loyalty: number; price: number }[];
}

const TOP_PRICE = 100;

const features = (loyalty: number, price: number): number[] => {
  return [1, loyalty, price / TOP_PRICE, (loyalty * price) / TOP_PRICE];
};

const MARKET: PricingMarket<number> = {
  features,
  theta: [2, 1.5, -6, 2],
  priceRange: [0, TOP_PRICE],
  drawContext: (random) => random.uniform(),
};

/** To the nearest ten cents. */
function bestPrice(theta: ArrayLike<number>, loyalty: number): number {
  let best = 0;
  let most = 0;
  for (let price = 0; price <= TOP_PRICE; price += 0.1) {
    const index = features(loyalty, price).reduce((total, x, k) => total + x * theta[k], 0);
    const revenue = price * logistic(index);
    if (revenue > most) [best, most] = [price, revenue];
  }
  return best;
}

export function learnPrices({ epsilon, customers, seed }: PricingSettings): PricingState {
  const bounds = {
    features,
    dimension: 4,
    featureBound: 2,
    parameterBound: 10,
    priceRange: MARKET.priceRange,
    horizon: customers,
  };
  const noise = { epsilon, insecureSeed: seed };
  const sellers = Object.entries({
    "Private seller": privatePricing({ ...bounds, ...noise, delta: 1e-8 }),
    "Private devices": localPricing({ ...bounds, ...noise }),
    "No privacy": thompsonPricing({ ...bounds, seed }),
  });
  const learners = sellers.map(([name, seller]) => {
    const { regret, revenue, path } = simulatePricing(seller, MARKET, { customers, seed });
    return {
      name,
      lostShare: regret / (regret + revenue),
      path: path.map((point) => ({ served: point.customers, regret: point.regret })),
    };
  });
  const curve = (name: string, theta: ArrayLike<number>): PricingState["prices"] =>
    Array.from({ length: 21 }, (_, step) => {
      return { name, loyalty: step / 20, price: bestPrice(theta, step / 20) };
    });
  // An estimate stays at zero until enough reports have come to outweigh their noise.
  const unlearned = sellers
    .filter(([, { estimate }]) => Array.from(estimate).every((value) => value === 0))
    .map(([name]) => name);
  const learned = sellers.flatMap(([name, { estimate }]) =>
    unlearned.includes(name) ? [] : curve(name, estimate),
  );
  return { learners, unlearned, prices: [...learned, ...curve("Truth", MARKET.theta)] };
}
