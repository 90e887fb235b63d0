import { expect, test } from "vitest";
import * as welfare from "../src/index";

const demand = welfare.logitDemand({ utilities: [[2, 1.5, 2.5]], priceCoefficients: [-1.2] });
const ranker = welfare.scoreRanker(demand.lists, { priceCoefficient: -1, slotCoefficients: [1] });
const market = { demand, prices: [2, 2, 2.5] };
const HUGE = 1e12;

const pricesOf = async (owners) => (await welfare.solvePrices(demand, { costs: 1, owners })).prices;

test.each([
  [["1.1", "1.10", "NA"], undefined],
  [[1.1, "1.10", "01.1"], undefined],
  [
    [1, "1", 2],
    [0, 0, 1],
  ],
  [BigInt64Array.of(2n ** 60n, 2n ** 60n, 2n ** 60n + 1n), [0, 0, 1]],
  [
    [Uint8Array.of(1, 2), Uint8Array.of(1, 2), Uint8Array.of(2, 1)],
    [0, 0, 1],
  ],
])("owners are the same only if they are spelled the same: case %#", async (owners, plain) => {
  expect(await pricesOf(owners)).toEqual(await pricesOf(plain));
});

test("a table keeps each label's spelling, and matches products by it", async () => {
  const fewer = welfare.logitDemand({ utilities: [[2, 2.5]], priceCoefficients: [-1.2] });
  const table = await welfare.solveWelfare(
    ["1.1", "1.10"].map((id, index) => ({
      ...market,
      id,
      products: [7, "07", 2n ** 60n],
      groups: [index ? "5" : 5],
      alternatives: { exit: { demand: fewer, products: ["7", String(2n ** 60n)] } },
    })),
    { pricing: ["fixed"] },
  );
  const rows = table.products.filter((row) => row.ranker === "exit");
  expect(rows.map((row) => [row.market, row.product, row.price, row.priceChange])).toEqual(
    ["1.1", "1.10"].flatMap((id) => [
      [id, 7, 2, 0],
      [id, "1152921504606846976", 2.5, 0],
    ]),
  );
  expect(table.groups.filter((row) => row.ranker === "exit").map((row) => row.group)).toEqual([5]);
  const named = (products) => welfare.solvePrices(demand, { costs: 1, products });
  await expect(named([1, "1", 2])).rejects.toThrow("repeats a name");
  await expect(named(["a", "", "b"])).rejects.toThrow("lacks a name at index 1");
});

test.each(["starts", "draws", "maxDraws", "maxIterations", "maxRepairs", "gridPoints"])(
  "an absurd value of %s is refused by name",
  async (option) => {
    await expect(welfare.solvePrices(demand, { costs: 1, [option]: HUGE })).rejects.toThrow(
      `"${option}"`,
    );
  },
);

test.each([
  ["outcomeDraws", () => welfare.solveWelfare([market], { outcomeDraws: HUGE })],
  [
    "intervals.replicates",
    () =>
      welfare.solveWelfare([market], {
        intervals: { bootstrap: () => [market], replicates: HUGE },
      }),
  ],
  ["draws", () => welfare.recoverCosts([market], { draws: HUGE })],
  [
    "draws",
    () => welfare.sampleRankings(demand.lists, ranker, { prices: market.prices, draws: HUGE }),
  ],
  ["productCount", () => welfare.customDemand({ productCount: HUGE, quantities: () => [] })],
])("so is an absurd %s elsewhere: case %#", async (option, call) => {
  await expect(async () => call()).rejects.toThrow(`"${option}"`);
});
