import { mean, Random, type Citable } from "@twosided/core-math";
import { fitLambdaMart } from "@twosided/learning-to-rank";
import { adaptiveRanking } from "@twosided/multi-purchase-ranking";
import {
  COMMISSION,
  drawSegments,
  HOTELS,
  makeOffers,
  PROFILES,
  type Market,
  type Offers,
} from "./market";
import { randomRanking, search, type Visits } from "./visits";

export const RANKERS = ["random", "LambdaMART", "multi-purchase"] as const;
export type RankerName = (typeof RANKERS)[number];

export interface Platform {
  /** What it ranks by, for citing. */
  models: Citable[];
  rank(segments: number[], offers: Offers): number[][];
  observe?(visits: Visits): void;
}

export const PILOT_CONSUMERS = 2000;

/** The experiment from which both learned rules start: random order, and markups from $20 to $120. */
function runPilot(market: Market): Visits {
  const random = Random.fromSeed(market.seed, "pilot");
  const segments = drawSegments(PILOT_CONSUMERS, random);
  const offers = makeOffers(market.hotels, segments, () => 20 + 100 * random.uniform());
  const rankings = segments.map(() => randomRanking(random));
  return search(market, "pilot", { segments, offers, rankings });
}

function randomPlatform(seed: number): Platform {
  const random = Random.fromSeed(seed, "order");
  return { models: [], rank: (segments) => segments.map(() => randomRanking(random)) };
}

/** Trained once, to put first what a consumer will click and book at her own prices. */
async function lambdaMartPlatform(pilot: Visits, seed: number): Promise<Platform> {
  const relevance = pilot.clicked.map((clicked, row) => clicked + pilot.purchased[row]);
  const ranker = await fitLambdaMart(
    { ...pilot.lists, relevance },
    {
      query: "search",
      label: "relevance",
      features: ["hotel", "price", "stars", "suits", "business"],
      categorical: ["hotel"],
      monotone: { price: -1 },
      trees: 100,
      learningRate: 0.1,
      threads: 1,
      seed,
    },
  );
  return {
    models: [ranker],
    rank(segments, offers) {
      const scores = ranker.predict(offers);
      return segments.map((_, i) =>
        [...Array(HOTELS).keys()].sort((a, b) => scores[i * HOTELS + b] - scores[i * HOTELS + a]),
      );
    },
  };
}

/** A learner for each segment, which ranks for commission at the day's mean prices. */
function multiPurchasePlatform(pilot: Visits, seed: number): Platform {
  const revenues = new Array<number>(HOTELS).fill(1);
  const learners = PROFILES.map(() => adaptiveRanking({ revenues, seed }));
  const observe = ({ segments, rankings, clicked, purchased }: Visits): void =>
    rankings.forEach((ranking, i) =>
      learners[segments[i]].observe({
        ranking,
        // A searcher sees the whole list, so her lowest click stands in for how far she scrolled.
        viewed: Math.max(1, 1 + ranking.findLastIndex((hotel) => clicked[i * HOTELS + hotel])),
        purchased: ranking.filter((hotel) => purchased[i * HOTELS + hotel]),
      }),
    );
  observe(pilot);
  return {
    models: [learners[0]],
    rank(segments, { price }) {
      for (const segment of new Set(segments)) {
        const members = [...segments.keys()].filter((i) => segments[i] === segment);
        for (let hotel = 0; hotel < HOTELS; hotel++) {
          const meanPrice = mean(members.map((i) => price[i * HOTELS + hotel]));
          learners[segment].reprice(hotel, COMMISSION * meanPrice);
        }
      }
      return segments.map((segment) => learners[segment].rank());
    },
    observe,
  };
}

/** For each rule, a function that opens a platform as it stands after the pilot. */
export async function preparePlatforms(
  market: Market,
): Promise<Record<RankerName, () => Platform>> {
  const pilot = runPilot(market);
  const trained = await lambdaMartPlatform(pilot, market.seed);
  return {
    random: () => randomPlatform(market.seed),
    LambdaMART: () => trained,
    "multi-purchase": () => multiPurchasePlatform(pilot, market.seed),
  };
}
