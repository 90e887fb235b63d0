import { Random } from "@twosided/core-math";
import { defineSearchDemand } from "@twosided/search-demand";
import { expect, it } from "vitest";
import { fitMarketplace } from "../dist/index.js";

const ROLES = ["search", "product", "slot", "price", "clicked", "purchased", "randomOrder"];

/** Each search is for one of eight weeks that the log does not record. Price follows a week's shock. */
function hiddenWeeks(jitter) {
  const random = Random.fromSeed(1);
  const products = Array.from({ length: 12 }, (_, product) => ({
    product,
    rating: 3 + 2 * random.uniform(),
    weeks: Array.from({ length: 8 }, () => {
      const shock = 0.4 * random.normal();
      return { shock, price: 55 + 12 * shock + 7 * random.normal() };
    }),
  }));
  const lists = Array.from({ length: 9000 }, (_, search) => {
    const week = random.integer(8);
    const day = `2024-01-${10 + random.integer(18)}`;
    const randomOrder = +(random.uniform() < 0.4);
    return random
      .shuffle([...products])
      .slice(0, 6)
      .map(({ product, rating, weeks }) => {
        const { shock } = weeks[week];
        const price = weeks[week].price * (1 + jitter * random.normal());
        const score = (randomOrder ? 0 : 1.2 * rating - 3 * Math.log(price)) + random.gumbel();
        return { search, day, randomOrder, product, rating, shock, price, score };
      })
      .sort((a, b) => b.score - a.score)
      .map((row, index) => ({ ...row, slot: index + 1 }));
  }).flat();
  const { clicked, purchased } = defineSearchDemand(lists, {
    price: "price",
    slot: "slot",
    visible: ["rating", "shock"],
    searchCost: { knots: [], firstSlot: false },
    coefficients: {
      outside: 0.8,
      price: -0.04,
      rating: 0.6,
      shock: 1,
      lambda: 0.5,
      searchCost: -1.6,
      "searchCost:logSlot": 0.35,
    },
  }).simulate(lists, { seed: 1 });
  return lists.map((row, at) => ({ ...row, clicked: clicked[at], purchased: purchased[at] }));
}

it.for([
  ["dates that say nothing of the week", 0, { date: "day" }],
  ["no dates, and no price that recurs exactly", 0.003, {}],
])("doubts a price coefficient that unrecorded periods bias, with %s", async ([, jitter, more]) => {
  const columns = { ...Object.fromEntries(ROLES.map((role) => [role, role])), ...more };
  const { demand, estimates } = await fitMarketplace(hiddenWeeks(jitter), {
    config: { columns, demand: { visible: ["rating"] } },
    ranking: { score: "1.2 * rating - 3 * logPrice", noise: 1 },
    levels: [],
    draws: 100,
  });
  expect(demand.coefficients.find(({ term }) => term === "price").estimate).toBeGreaterThan(-0.034);
  expect(estimates.demand.status).toBe("weak");
  expect(estimates.demandShocks).toMatchObject({ period: "price", detected: true });
});
