import { poolExecutor } from "@twosided/core-math";
import { expect, test } from "vitest";
import { elasticities, logitDemand, scoreRanker, solveWelfare } from "../src/index";
import { chanceOf, largestGap, permutations, SLOT_COEFFICIENTS } from "./fixtures";

const SLOT_EFFECTS = [0, -0.5, -0.9, -1.2, -1.4];
const SHOP = [
  { name: "a", utility: 2.0, price: 2.0, cost: 0.9 },
  { name: "b", utility: 1.4, price: 1.7, cost: 0.7 },
  { name: "c", utility: 1.8, price: 1.9, cost: 0.8 },
  { name: "d", utility: 1.0, price: 1.5, cost: 0.6 },
  { name: "e", utility: 1.5, price: 1.6, cost: 0.7 },
].map((one) => ({
  ...one,
  owner: one.name,
  commission: 0.1,
  tax: 0,
  unitTax: 0,
  boost: 0,
  pin: 0,
}));
const column = (shop, key) => shop.map((product) => product[key]);

function modelsOf(shop, slotCoefficients: number[] | null = SLOT_COEFFICIENTS) {
  const utilities = column(shop, "utility");
  const demand = logitDemand({
    utilities: [utilities],
    priceCoefficients: -1.3,
    slotEffects: SLOT_EFFECTS,
  });
  const options = { offsets: utilities, priceCoefficient: -1.5, slotCoefficients };
  return { demand, ranker: scoreRanker(demand.lists, options), products: column(shop, "name") };
}

/** The shop's accounts, by summing over every order that the ranker could draw. */
function byHand(shop, prices: number[], slotCoefficients = SLOT_COEFFICIENTS) {
  const score = shop.map(({ utility, boost }, j) => utility + boost - 1.5 * Math.log(prices[j]));
  const rows = [...shop.keys()];
  const pinned = rows.filter((j) => shop[j].pin).sort((j, k) => shop[j].pin - shop[k].pin);
  const sold = rows.map(() => 0);
  let surplus = 0;
  for (const drawn of permutations(rows)) {
    const order = drawn.filter((j) => !shop[j].pin);
    for (const j of pinned) order.splice(shop[j].pin - 1, 0, j);
    const rates = order.map((j, n) =>
      Math.exp(shop[j].utility - 1.3 * prices[j] + SLOT_EFFECTS[n]),
    );
    const chance = chanceOf(drawn, score, slotCoefficients);
    const total = rates.reduce((a, b) => a + b, 1);
    order.forEach((j, slot) => (sold[j] += (chance * rates[slot]) / total));
    surplus += (chance * Math.log(total)) / 1.3;
  }
  const net = shop.map(({ tax, unitTax }, j) => prices[j] / (1 + tax) - unitTax);
  const total = (each, among = rows) => among.reduce((sum, j) => sum + sold[j] * each(j), 0);
  const margin = (j) => (1 - shop[j].commission) * net[j] - shop[j].cost;
  return {
    sold,
    surplus,
    profit: total(margin),
    platformRevenue: total((j) => shop[j].commission * net[j]),
    taxRevenue: total((j) => prices[j] - net[j]),
    profitOf: (owner) =>
      total(
        margin,
        rows.filter((j) => shop[j].owner === owner),
      ),
  };
}

const CHANGES = {
  commission: { a: { commission: 0.3 } },
  taxes: { b: { unitTax: 0.3 }, c: { tax: 0.2, unitTax: 0.1 } },
  cap: { a: { cap: 1.6 } },
  merger: { a: { owner: "c" } },
  removal: { d: null },
  boost: { e: { boost: 0.8 } },
  pins: { b: { pin: 2 } },
};
const shopUnder = (changes) =>
  SHOP.filter(({ name }) => !changes.some((change) => change[name] === null)).map((product) =>
    Object.assign({ cap: Infinity }, product, ...changes.map((change) => change[product.name])),
  );
const FIELDS = {
  commission: (shop) => ({ commission: column(shop, "commission") }),
  taxes: (shop) => ({ tax: column(shop, "tax"), unitTax: column(shop, "unitTax") }),
  cap: (shop) => ({ maxPrices: column(shop, "cap") }),
  merger: (shop) => ({ owners: column(shop, "owner") }),
  removal: modelsOf,
  boost: (shop) => ({ boosts: column(shop, "boost") }),
  pins: (shop) => ({ pinnedSlots: column(shop, "pin") }),
};
const KINDS = Object.keys(CHANGES);
const market = {
  ...modelsOf(SHOP),
  prices: column(SHOP, "price"),
  costs: column(SHOP, "cost"),
  commission: 0.1,
};

function policyOf(kinds: string[]) {
  const shop = shopUnder(kinds.map((kind) => CHANGES[kind]));
  return { shop, policy: Object.assign({}, ...kinds.map((kind) => FIELDS[kind](shop))) };
}

test.each([...KINDS.map((kind) => [[kind]]), [KINDS]])(
  "the policy %j matches a market built by hand",
  async (kinds) => {
    const { shop, policy } = policyOf(kinds);
    const table = await solveWelfare([{ ...market, alternatives: { policy } }], {
      draws: 3000,
      outcomeDraws: 40_000,
      checkBaseline: false,
    });
    for (const row of table.rows.filter(({ ranker }) => ranker === "policy")) {
      const pricesOf = (name) =>
        column(
          table.products.filter((one) => one.ranker === name && one.pricing === row.pricing),
          "price",
        );
      const prices = pricesOf("policy");
      const truth = byHand(shop, prices);
      expect(row.status).toBe("ok");
      // Three decimals are about five simulation errors.
      for (const key of ["profit", "platformRevenue", "taxRevenue"])
        expect(Math.abs(row[key] - truth[key])).toBeLessThan(1e-3);
      const change = truth.surplus - byHand(SHOP, pricesOf("baseline")).surplus;
      expect(Math.abs(row.consumerSurplusChange - change)).toBeLessThan(1e-3);
      shop.forEach(({ price, cap, owner }, j) => {
        if (row.pricing === "fixed") return expect(prices[j]).toBe(Math.min(price, cap));
        expect(prices[j]).toBeLessThanOrEqual(cap);
        for (const moved of [0.98 * prices[j], 1.02 * prices[j]].filter((one) => one <= cap))
          expect(byHand(shop, prices.with(j, moved)).profitOf(owner)).toBeLessThan(
            truth.profitOf(owner),
          );
      });
    }
  },
);

test.each([
  [[1, 0, 0, 0, 0]],
  [[0, 3, 0, 0, 0]],
  [[0, 4, 0, 2, 0]],
  [[9, 0, 2, 0, 8]],
  [[2, 1, 5, 3, 4]],
])("with the pins %j, every own and cross slope matches a sum over all orders", (pinnedSlots) => {
  const shop = SHOP.map((product, j) => ({ ...product, pin: pinnedSlots[j] }));
  const { total, quantities } = elasticities({ ...market, pinnedSlots }, { draws: 20_000 });
  const { sold } = byHand(shop, market.prices);
  expect(largestGap(quantities, sold)).toBeLessThan(5e-4);
  market.prices.forEach((price, k) => {
    const [up, down] = [1.0001, 0.9999].map(
      (factor) => byHand(shop, market.prices.with(k, factor * price)).sold,
    );
    const truth = sold.map((quantity, j) => (up[j] - down[j]) / 0.0002 / quantity);
    expect(largestGap(column(total, k), truth)).toBeLessThan(0.01);
  });
});

test("a cap binds on a held price, and fields left undefined change nothing", async () => {
  const alternatives = { cap: { maxPrices: 1.8 }, same: { commission: undefined, boosts: 0 } };
  const table = await solveWelfare([{ ...market, fixed: [1, 0, 0, 0, 0], alternatives }]);
  const capped = table.products.filter(
    ({ ranker, product }) => ranker === "cap" && product === "a",
  );
  expect(column(capped, "price")).toEqual([1.8, 1.8]);
  const [baseline, same] = ["baseline", "same"].map((name) =>
    column(
      table.rows.filter(({ ranker }) => ranker === name),
      "profit",
    ),
  );
  expect(same).toEqual(baseline);
});

test("boosts and pins carry over by name, and act on a ranker that sorts", async () => {
  const shop = SHOP.slice(1).map((one, j) => ({
    ...one,
    boost: [0, 0, 2, 0][j],
    pin: [2, 0, 0, 0][j],
  }));
  const promoted = { ...market, boosts: [0, 0, 0, 2, 0], pinnedSlots: [1, 2, 0, 0, 0] };
  const { products } = await solveWelfare(
    [{ ...promoted, alternatives: { fewer: modelsOf(shop, null) } }],
    { pricing: ["fixed"] },
  );
  const { sold } = byHand(shop, column(shop, "price"), [4000]);
  expect(largestGap(column(products.slice(5), "quantity"), sold)).toBeLessThan(1e-9);
});

test("bad pins are refused by name", () => {
  expect(() => elasticities({ ...market, pinnedSlots: [2, 0, 2, 0, 0] })).toThrow(
    `product "c": it is pinned to slot 2, as is product "a"`,
  );
  expect(() => elasticities({ ...market, pinnedSlots: [1.5, 0, 0, 0, 0] })).toThrow("not a slot");
});

test("all policies at once cross to workers, and give the same bits", async () => {
  const workerModule = new URL("./worker.js", import.meta.url);
  const executor = poolExecutor({ inlineBudget: 0, workerModule, threads: 2 });
  const markets = [0, 1].map(() => ({ ...market, alternatives: { all: policyOf(KINDS).policy } }));
  try {
    expect(await solveWelfare(markets, { draws: 200, executor })).toEqual(
      await solveWelfare(markets, { draws: 200 }),
    );
  } finally {
    await executor.close();
  }
});
