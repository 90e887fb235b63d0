// Shops that learn how to order one shelf, for shoppers who may buy several things.
import {
  adaptiveRanking,
  expectedRevenue,
  keepViewing,
  mpbUcb,
  optimalRanking,
  simulateRegret,
  singlePurchase,
  syntheticModel,
} from "@twosided/multi-purchase-ranking";
import type { Learner } from "./learner";

export interface RankingSettings {
  continueViewing: number;
  continueBuying: number;
  shoppers: number;
  seed: number;
}

export interface RankingState {
  learners: Learner[];
  /** The best list, beside the adaptive learner's last beliefs. */
  shelf: {
    slot: number;
    product: string;
    price: number;
    chance: number;
    learnedChance: number;
    learnedSlot: number;
  }[];
}

const PRODUCTS = 26;
const POINTS = 50;

export function learnRanking({ shoppers, seed, ...habits }: RankingSettings): RankingState {
  const drawn = syntheticModel({ products: PRODUCTS, ...habits, seed });
  const revenues = Array.from(drawn.revenues, (revenue) => Math.ceil(100 * revenue));
  const model = { ...drawn, revenues };
  const best = optimalRanking(model);
  const adaptive = adaptiveRanking({ revenues, horizon: shoppers, seed });
  const shops = Object.entries({
    Adaptive: adaptive,
    "MPB-UCB": mpbUcb({ revenues }),
    "Single purchase": singlePurchase({ revenues }),
    "Keep viewing": keepViewing({ revenues }),
  });
  const reportAt = Array.from({ length: POINTS }, (_, index) =>
    Math.ceil((shoppers * (index + 1)) / POINTS),
  );
  const learners = shops.map(([name, shop]) => {
    const rows = simulateRegret(shop, model, { rounds: shoppers, reportAt, seed });
    return {
      name,
      lostShare: rows[rows.length - 1].regret / (shoppers * expectedRevenue(model, best)),
      path: [{ round: 0, regret: 0 }, ...rows].map(({ round, regret }) => ({
        served: round,
        regret,
      })),
    };
  });
  const beliefs = adaptive.estimates();
  const learned = optimalRanking(beliefs);
  const shelf = Array.from(best, (product, slot) => ({
    slot: slot + 1,
    product: String.fromCharCode(65 + product),
    price: revenues[product],
    chance: model.purchaseProbabilities[product],
    learnedChance: beliefs.purchaseProbabilities[product],
    learnedSlot: learned.indexOf(product) + 1,
  }));
  return { learners, shelf };
}
