import { mean, meanInterval } from "@twosided/core-math";
import { expect, test } from "vitest";
import { keepAccounts } from "../src/accounts";
import { drawMarket, HOTELS, PROFILES } from "../src/market";
import { preparePlatforms } from "../src/platform";
import { runSeason } from "../src/season";
import { openSellers } from "../src/sellers";

const market = drawMarket(7);
const platforms = await preparePlatforms(market);
const season = (ranker, pricing, days) =>
  runSeason(market, platforms[ranker](), openSellers(market, pricing, 200 * days), days);

/** What a day's consumers really paid and got, from their simulated clicks and bookings. */
function tally({ lists, purchased, searches, segments }) {
  const consumers = segments.map((segment, i) => {
    const hotel = market.hotels.findIndex((_, j) => purchased[i * HOTELS + j]);
    const paid = hotel < 0 ? 0 : lists.price[i * HOTELS + hotel];
    return {
      business: PROFILES[segment].business,
      quantity: Number(hotel >= 0),
      platformRevenue: 0.15 * paid,
      profit: 0.85 * paid - (market.hotels[hotel]?.cost ?? 0),
      searchCost: searches.searchCost[i],
      consumerSurplus: searches.choiceUtility[i] - searches.searchCost[i],
    };
  });
  const average = (key, business?) =>
    mean(
      consumers.filter((one) => one.business === (business ?? one.business)).map((one) => one[key]),
    );
  const keys = ["quantity", "platformRevenue", "profit", "searchCost", "consumerSurplus"];
  return {
    ...Object.fromEntries(keys.map((key) => [key, average(key)])),
    businessSurplus: average("consumerSurplus", 1),
    leisureSurplus: average("consumerSurplus", 0),
  };
}

test.each([
  ["random", { epsilon: 0.1, opening: "low" }],
  ["LambdaMART", { epsilon: null, opening: "high" }],
  ["multi-purchase", { epsilon: 1, opening: "low" }],
])(
  "under the %s rule, the accounts match literal tallies of 20,000 consumers",
  (ranker, pricing) => {
    const days = Array.from(season(ranker, pricing, 100), (visits, day) => ({
      expected: keepAccounts(market, visits, day),
      counted: tally(visits),
    }));
    for (const key of Object.keys(days[0].counted)) {
      // Given the day's prices and lists a gap has mean zero, so days are uncorrelated.
      const gap = meanInterval(days.map(({ expected, counted }) => counted[key] - expected[key]));
      expect(Math.abs(gap.estimate), key).toBeLessThan(3.5 * gap.stdError);
    }
  },
);

test("scenarios meet the same consumers, and privacy changes their prices", () => {
  const [open, guarded] = [null, 1].map((epsilon) => [
    ...season("random", { epsilon, opening: "low" }, 3),
  ]);
  expect(guarded[2].segments).toEqual(open[2].segments);
  expect(guarded[2].rankings).toEqual(open[2].rankings);
  expect(guarded[2].lists.price).not.toEqual(open[2].lists.price);
  // Half of consumers book, so with independent shocks about half would differ.
  const books = ({ purchased }, i) => purchased.subarray(i * HOTELS, (i + 1) * HOTELS).includes(1);
  const differs = open[2].segments.map((_, i) =>
    Number(books(open[2], i) !== books(guarded[2], i)),
  );
  expect(mean(differs)).toBeLessThan(0.25);
});

test.each(["LambdaMART", "multi-purchase"])(
  "%s shows families the hotels that suit them",
  (ranker) => {
    const [{ lists }] = season(ranker, { epsilon: 1, opening: "low" }, 1);
    const meanSlot = (family) =>
      mean(
        lists.slot.filter(
          (_, row) => market.hotels[row % HOTELS].suitsFamilies && lists.family[row] === family,
        ),
      );
    expect(meanSlot(1)).toBeLessThan(meanSlot(0) - 0.5);
  },
);
