import { Random } from "@twosided/core-math";
import { defineSearchDemand } from "@twosided/search-demand";
import { expect, test } from "vitest";
import { recoverCosts, scoreRanker } from "../src/index";

const hotels = {
  stars: [3, 4, 2, 4, 3],
  location: [0.5, -0.2, 0.1, 0.8, -0.6],
  price: [1.2, 1.6, 0.9, 1.9, 1],
};
const offsets = [0.6, 1, -0.3, 1.6, 0];
const slotCoefficients = [2, 1.4, 1, 0.7];
const SCORE_SLOPE = -1.5;

/** Lists ranked slot by slot at `rankedAt`, and shown at `prices`. */
function rankLiterally(searches: number, rankedAt: number[], prices: number[]) {
  const random = Random.fromSeed(3);
  const scores = offsets.map((offset, j) => offset + SCORE_SLOPE * Math.log(rankedAt[j]));
  const [search, product, slot] = [0, 1, 2].map(() => new Float64Array(5 * searches));
  for (let first = 0; first < search.length; first += 5) {
    const left = [0, 1, 2, 3, 4];
    for (let place = 0; place < 5; place++) {
      const noisy = left.map(
        (j) => slotCoefficients[Math.min(place, 3)] * scores[j] + random.gumbel(),
      );
      const [j] = left.splice(noisy.indexOf(Math.max(...noisy)), 1);
      [search[first + j], product[first + j], slot[first + j]] = [first, j, place + 1];
    }
  }
  const byRow = (values: number[]) => product.map((j) => values[j]);
  return {
    search,
    product,
    slot,
    stars: byRow(hotels.stars),
    location: byRow(hotels.location),
    price: byRow(prices),
  };
}

test("both parts of the slope match literal rankings and literal Weitzman searches", async () => {
  const model = defineSearchDemand(rankLiterally(500, hotels.price, hotels.price), {
    price: "price",
    slot: "slot",
    visible: ["stars"],
    hidden: ["location"],
    searchCost: { knots: [], firstSlot: false },
    coefficients: {
      outside: -0.5,
      price: -0.8,
      stars: 0.15,
      location: 0.15,
      searchCost: -1.3,
      "searchCost:logSlot": 0.5,
      lambda: 0.4,
    },
  });
  const demand = model.marketDemand(rankLiterally(1, hotels.price, hotels.price), {
    product: "product",
  });
  const byRow = Array.from(demand.lists.product, (j) => offsets[j]);
  const ranker = scoreRanker(demand.lists, {
    offsets: byRow,
    priceCoefficient: SCORE_SLOPE,
    slotCoefficients,
  });
  const { rows } = await recoverCosts([{ demand, ranker, prices: hotels.price }], {
    draws: 50_000,
  });

  // Enough to bring the error under a twentieth of either slope, so that the comparison has power.
  const searches = 560_000;
  const share = (j: number, rankedAt: number[], prices: number[]) =>
    model
      .simulate(rankLiterally(searches, rankedAt, prices))
      .purchased.reduce((total, bought, row) => total + (row % 5 === j ? bought : 0), 0) / searches;
  for (const j of [0, 3]) {
    const [up, down] = [1.15, 0.85].map((factor) => hotels.price.with(j, factor * hotels.price[j]));
    const width = up[j] - down[j];
    const direct = (share(j, hotels.price, up) - share(j, hotels.price, down)) / width;
    const rank = (share(j, up, hotels.price) - share(j, down, hotels.price)) / width;
    // The error of two independent shares; shared draws only lower it.
    const error = Math.sqrt((2 * rows[j].quantity) / searches) / width;
    expect(error).toBeLessThan(0.05 * Math.min(-direct, -rank));
    expect(Math.abs(rows[j].directSlope - direct)).toBeLessThan(3 * error);
    expect(Math.abs(rows[j].rankSlope - rank)).toBeLessThan(3 * error);
  }
});
