// The truth behind the simulated markets. Its sources are in docs/hotel-simulation.md.
import { power } from "@twosided/core-math/internal";
import type { Config, World } from "@twosided/study/internal";
import { EXPEDIA } from "../expedia";

export const MARKETS = ["paradox", "price-war"] as const;
export type MarketName = (typeof MARKETS)[number];

/** What sets one simulated market apart from another. */
export interface Calibration {
  /** Names every term of the true demand. */
  config: Config;
  /** The noise of the new rankers, whose scores have a spread of 1. By default, as noisy as today's. */
  rankerNoise?: number;
  size: { searches: number; destinations: number; hotels: number };
  /** A destination's size falls with this power of its rank. */
  sizeDecay: number;
  /** Whether every destination holds the whole range of hotels, so that seeds differ little. */
  isStratified: boolean;
  /** Hotels draw their stars from this list. */
  stars: number[];
  /** Shares of the searches: those in random order, and those by a visitor with past purchases. */
  randomOrder: number;
  history: number;
  /** What the price shifters add to the log price coefficient on average. It is taken off the table's ρ. */
  meanPriceShift: number;
  /** The terms of demand that all consumers share, and those in which they differ. */
  shared: Record<string, number>;
  tastes: Record<string, number>;
  /** The default ranking's score, in units of its top slot's noise. */
  ranking: { quality: string; logPrice: number };
  /** By star class: dollars for the first room-night. */
  baseCosts: number[];
  /** Costs are uniform within these fractions of their mean: by hotel, and again by sub-period. */
  costShocks: { hotel: number; period: number };
  /** The unit of the cost curves' quantity is one room-night for this many searches in an average market. */
  searchesPerUnit: number;
}

function starList(counts: Record<number, number>): number[] {
  return Object.entries(counts).flatMap(([stars, count]) => Array(count).fill(Number(stars)));
}

const PRICE_TASTES = {
  "sd(price)": 0.75,
  "price:withChildren": 0.3,
  "price:logDaysAhead": 0.15,
  "price:abroad": -0.4,
  "price:pastSpending": -1,
};

/** Tastes for kinds of hotel. Rankers see the first from the level "query", and the second from "personalized". */
const KINDS_OF_HOTEL = {
  familyBrand: "withChildren * (brand - 0.5)",
  abroadReview: "(abroad - 0.3) * fill(knownReview - 4, 0)",
};

export const CALIBRATIONS: Record<MarketName, Calibration> = {
  paradox: {
    config: {
      ...EXPEDIA,
      // Its dearest hotels pass the $1,000 above which a real price is taken for a mistake.
      prices: { min: 10, max: 3000 },
      features: { ...EXPEDIA.features, ...KINDS_OF_HOTEL },
      demand: {
        ...EXPEDIA.demand,
        visible: [...EXPEDIA.demand.visible, ...Object.keys(KINDS_OF_HOTEL)],
      },
    },
    rankerNoise: 7,
    size: { searches: 24_000, destinations: 8, hotels: 32 },
    sizeDecay: 0.25,
    isStratified: true,
    stars: starList({ 0: 1, 2: 4, 3: 11, 4: 12, 5: 5 }),
    randomOrder: 0.75,
    history: 0.7,
    meanPriceShift: 0.5,
    shared: { review: 0.08, location1: 0.03, location2: 0.5, "searchCost:logSlot:3": 0.37 },
    tastes: {
      ...PRICE_TASTES,
      "price:withChildren": 0.85,
      "price:abroad": 0,
      familyBrand: 1.65,
      abroadReview: 0.5,
      starGap: -0.335,
    },
    ranking: {
      quality:
        "0.5 * threeStars + 0.85 * fourStars + 0.75 * fiveStars + 0.5 * unrated + 0.2 * promotion + 0.06 * review + 0.05 * location1 + 0.8 * location2",
      logPrice: -0.86,
    },
    baseCosts: [53, 102, 148, 238],
    costShocks: { hotel: 0.1, period: 0.5 },
    searchesPerUnit: 80,
  },
  "price-war": {
    config: EXPEDIA,
    size: { searches: 45_000, destinations: 40, hotels: 15 },
    sizeDecay: 0.25,
    isStratified: false,
    stars: starList({ 0: 1, 2: 5, 3: 9, 4: 7, 5: 2 }),
    randomOrder: 0.3,
    history: 0.4,
    meanPriceShift: 0,
    shared: { review: 0.1, location1: 0.1, location2: 1.5, "searchCost:logSlot:3": 0.2 },
    tastes: { ...PRICE_TASTES, starGap: -0.15 },
    // A sequential logit fitted to the default order of Expedia's contest sample.
    ranking: {
      quality:
        "1.06 * prop_starrating + 0.22 * prop_review_score + 1.34 * promotion_flag + 0.17 * prop_location_score1 + fill(4.91 * prop_location_score2, -2.91)",
      logPrice: -0.97,
    },
    baseCosts: [53, 102, 148, 238],
    costShocks: { hotel: 0.35, period: 0.5 },
    searchesPerUnit: 25,
  },
};

/** Near Kaye's Table 7.2, with prices in dollars. `heterogeneity` scales every difference in taste. */
export function trueCoefficients(
  market: MarketName,
  heterogeneity: number,
): Record<string, number> {
  const { shared, tastes: unscaled, meanPriceShift } = CALIBRATIONS[market];
  const tastes = Object.fromEntries(
    Object.entries(unscaled).map(([term, value]) => [term, heterogeneity * value]),
  );
  return {
    outside: 1.9,
    // The table's ρ is the mean of the log coefficient for $100; the model takes the mean slope.
    price: -Math.exp(-1.76 - heterogeneity * meanPriceShift + tastes["sd(price)"] ** 2 / 2) / 100,
    lambda: 0.28,
    threeStars: 0.3,
    fourStars: 0.54,
    fiveStars: 0.48,
    unrated: 0.31,
    brand: -0.1,
    promotion: 0.1,
    unreviewed: 0.1,
    noLocation2: -0.1,
    searchCost: -1.1,
    "searchCost:firstSlot": -0.1,
    "searchCost:logSlot:1": 0.11,
    "searchCost:logSlot:2": 0.21,
    "sd(searchCost)": 0.52,
    "corr(price,searchCost)": -0.9,
    ...shared,
    ...tastes,
  };
}

/** The fee shown after a click, as a share of the price. Better locations charge more. */
export function feeRate(location1: number): number {
  return 0.05 + 0.03 * location1;
}

/** Near Kaye's Table 7.5, by star class: the terms in quantity, in dollars. */
const COST_CURVES = {
  "2 or fewer": { linear: -9.1, quadratic: 1.6 },
  "3": { linear: -3.6, quadratic: 3.3 },
  "4": { linear: -9.1, quadratic: 2.6 },
  "5": { linear: -19.8, quadratic: 3.3 },
};

/** By star class, for a room-night as the unit. */
export function trueCostCurve(quantityUnit: number): World["costCurve"] {
  return Object.fromEntries(
    Object.entries(COST_CURVES).map(([starClass, { linear, quadratic }]) => [
      starClass,
      { linear: linear / quantityUnit, quadratic: quadratic / quantityUnit ** 2 },
    ]),
  );
}

const LONGEST_LIST = 40;

/** The default ranking: a sequential logit whose slots are noisier down the page, as Expedia's are. */
export function defaultRanking(market: MarketName, priceWeight: number): World["ranking"] {
  const { quality, logPrice } = CALIBRATIONS[market].ranking;
  const noise = Array.from({ length: LONGEST_LIST }, (_, slot) => power(slot + 1, 0.37));
  return { score: `${quality} + ${logPrice * priceWeight} * logPrice`, noise };
}
