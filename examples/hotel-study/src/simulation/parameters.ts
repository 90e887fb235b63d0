// The truth behind the simulated market. Its sources are in docs/hotel-simulation.md.
import { power } from "@twosided/core-math/internal";
import type { World } from "@twosided/study/internal";

const HETEROGENEOUS = {
  "sd(price)": 0.75,
  "price:withChildren": 0.3,
  "price:logDaysAhead": 0.15,
  "price:abroad": -0.4,
  "price:pastSpending": -1,
  starGap: -0.15,
};

/** Near Kaye's Table 7.2, with prices in dollars. `heterogeneity` scales every difference in taste. */
export function trueCoefficients(heterogeneity: number): Record<string, number> {
  const tastes = Object.fromEntries(
    Object.entries(HETEROGENEOUS).map(([term, value]) => [term, heterogeneity * value]),
  );
  return {
    outside: 1.9,
    // The table's ρ is the mean of the log coefficient for $100; the model takes the mean slope.
    price: -Math.exp(-1.76 + tastes["sd(price)"] ** 2 / 2) / 100,
    lambda: 0.28,
    threeStars: 0.3,
    fourStars: 0.54,
    fiveStars: 0.48,
    unrated: 0.31,
    brand: -0.1,
    promotion: 0.1,
    review: 0.1,
    unreviewed: 0.1,
    location1: 0.1,
    location2: 1.5,
    noLocation2: -0.1,
    searchCost: -1.1,
    "searchCost:firstSlot": -0.1,
    "searchCost:logSlot:1": 0.11,
    "searchCost:logSlot:2": 0.21,
    "searchCost:logSlot:3": 0.2,
    "sd(searchCost)": 0.52,
    "corr(price,searchCost)": -0.9,
    ...tastes,
  };
}

/** The fee shown after a click, as a share of the price. Better locations charge more. */
export function feeRate(location1: number): number {
  return 0.05 + 0.03 * location1;
}

export const STAR_CLASSES = ["2 or fewer", "3", "4", "5"];

/**
 * Near Kaye's Table 7.5, by star class: dollars for the first room-night, and the terms in quantity.
 * The unit of quantity is one room-night for every 25 searches in an average market.
 */
export const COSTS: Record<string, { base: number; linear: number; quadratic: number }> = {
  "2 or fewer": { base: 53, linear: -9.1, quadratic: 1.6 },
  "3": { base: 102, linear: -3.6, quadratic: 3.3 },
  "4": { base: 148, linear: -9.1, quadratic: 2.6 },
  "5": { base: 238, linear: -19.8, quadratic: 3.3 },
};
export const SEARCHES_PER_QUANTITY_UNIT = 25;

/** By star class, for a room-night as the unit. */
export function trueCostCurve(quantityUnit: number): World["costCurve"] {
  return Object.fromEntries(
    STAR_CLASSES.map((starClass) => {
      const { linear, quadratic } = COSTS[starClass];
      return [
        starClass,
        { linear: linear / quantityUnit, quadratic: quadratic / quantityUnit ** 2 },
      ];
    }),
  );
}

/** Costs are uniform within these fractions of their mean: by hotel, and again by sub-period. */
export const COST_SHOCKS = { hotel: 0.35, period: 0.5 };

const LONGEST_LIST = 40;

/** The default ranking: a sequential logit fitted to the default order of Expedia's contest sample. */
export function defaultRanking(priceWeight: number): World["ranking"] {
  const terms = [
    "1.06 * prop_starrating + 0.22 * prop_review_score + 1.34 * promotion_flag",
    "0.17 * prop_location_score1 + fill(4.91 * prop_location_score2, -2.91)",
    `${-0.97 * priceWeight} * logPrice`,
  ];
  const noise = Array.from({ length: LONGEST_LIST }, (_, slot) => power(slot + 1, 0.37));
  return { score: terms.join(" + "), noise };
}

export const RANDOM_ORDER_SHARE = 0.3;
