import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { filterRows } from "@twosided/core-math";
import { fitLambdaMart } from "@twosided/learning-to-rank";
import { defineSearchDemand } from "@twosided/search-demand";
import { solveWelfare } from "@twosided/welfare";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import {
  buildMarkets,
  checkMarketplace,
  fitMarketplace,
  renderText,
  simulateMarketplace,
} from "../dist/index.js";

const folder = mkdtempSync(join(tmpdir(), "study-policies-"));
afterAll(() => rmSync(folder, { recursive: true }));

const DRAWS = 400;
const MARKET = "1 2024-01";
const QUICK = {
  pricing: ["fixed", "constant-cost"],
  sensitivity: false,
  intervals: "none",
  threads: 1,
};
let log, config, options, demand, marketplace;

// One market of 100 searches, so that the sample is the whole log, with its true models and a fee.
beforeAll(async () => {
  const shop = await simulateMarketplace({
    searches: 100,
    categories: 1,
    months: 1,
    products: 6,
    threads: 1,
  });
  const fee = shop.log.price.map((price, row) => price * (0.5 + 0.2 * shop.log.size[row]));
  log = { ...shop.log, feeShown: fee, paid: fee.map(() => NaN) };
  config = { ...shop.config, columns: { ...shop.config.columns, paid: "paid" } };
  const { price, slot, visible, hidden, priceShifters, searchCost, coefficients } =
    shop.truth.demand.provenance.options;
  const specification = { price, slot, visible, hidden, priceShifters, searchCost, coefficients };
  demand = defineSearchDemand(log, {
    ...specification,
    hiddenPrice: "feeShown",
    hiddenPriceTerms: ["size"],
  });
  options = { config, demand, ranking: shop.truth.ranking, levels: [], draws: DRAWS, threads: 1 };
  marketplace = await fitMarketplace(log, options);
});

/** A market made without the study: `score` gives a row's score and slope at its product's price. */
function byHand(lists, score, noise = 1, further = {}) {
  const guests = demand.marketDemand(lists, { product: "product", ...further });
  const { product } = guests.lists;
  const scores = (prices) => {
    const found = Array.from(guests.rows, (row, i) =>
      score(
        Object.fromEntries(Object.entries(lists).map(([name, column]) => [name, column[row]])),
        prices[product[i]],
      ),
    );
    return {
      score: Float64Array.from(found, ([value]) => value),
      slope: Float64Array.from(found, ([, slope]) => slope),
    };
  };
  const ranker = { slotCoefficients: Float64Array.of(1 / noise), scores };
  return { demand: guests, ranker, products: guests.productIds };
}

const todays = ({ rating }, price) => [1.2 * rating - 3 * Math.log(price), -3 / price];
const OWNERS = ["s1-1", "s1-1", "s1-2", "s1-2", "s1-3", "s1-3"];

function withoutProduct(id) {
  const rest = filterRows(log, (row) => log.product[row] !== id);
  const vacated = new Map();
  log.product.forEach(
    (product, row) => product === id && vacated.set(log.search[row], log.slot[row]),
  );
  return {
    ...rest,
    slot: rest.slot.map((slot, row) => slot - Number(slot > vacated.get(rest.search[row]))),
  };
}

const CASES = {
  "a formula": [
    { score: "2 * size - 4 * logPrice", noise: 2 },
    () => byHand(log, ({ size }, price) => [2 * size - 4 * Math.log(price), -4 / price], 2).ranker,
  ],
  "a formula that bends in log price": [
    { score: "rating - 0.05 * price * (1 + member)", noise: 1 },
    () =>
      byHand(log, ({ rating, member }, price) => [
        rating - 0.05 * price * (1 + member),
        -0.05 * (1 + member),
      ]).ranker,
  ],
  "today's ranking with more noise": [{ noise: 3 }, () => byHand(log, todays, 3).ranker],
  "a boost": [
    { boost: { value: 2, sellers: ["s1-2"], where: "member" } },
    () =>
      byHand(log, (row, price) => {
        const [score, slope] = todays(row, price);
        return [score + 2 * (row.seller === "s1-2" && row.member), slope];
      }).ranker,
  ],
  pins: [{ pin: { slot: 2, products: [105, 101] } }, () => ({ pinnedSlots: [0, 3, 0, 0, 0, 2] })],
  "pins that close up where a product is removed": [
    { pin: { slot: 1, sellers: ["s1-1"] }, remove: { products: [100] } },
    () => ({ ...byHand(withoutProduct(100), todays), pinnedSlots: [1, 0, 0, 0, 0] }),
  ],
  "a commission for some": [
    { commission: [{ value: 0.15 }, { value: 0.3, sellers: ["s1-3"] }] },
    () => ({ commission: [0.15, 0.15, 0.15, 0.15, 0.3, 0.3] }),
  ],
  taxes: [
    { tax: 0.1, unitTax: { value: 3, products: [100] } },
    () => ({ tax: 0.1, unitTax: [3, 0, 0, 0, 0, 0] }),
  ],
  "a price cap": [{ priceCap: 55 }, () => ({ maxPrices: 55 })],
  "a merger": [
    { merge: ["s1-1", "s1-3"] },
    () => ({ owners: OWNERS.with(4, "s1-1").with(5, "s1-1") }),
  ],
  "a product removed": [{ remove: { products: [102] } }, () => byHand(withoutProduct(102), todays)],
  "fees shown": [{ showFees: true }, () => byHand(log, todays, 1, { showFees: true })],
  "several at once": [
    {
      score: "rating - 2 * logPrice",
      noise: 1,
      remove: { products: [100] },
      commission: { value: 0.2, products: [105] },
      merge: ["s1-2", "s1-3"],
    },
    () => ({
      ...byHand(withoutProduct(100), ({ rating }, price) => [
        rating - 2 * Math.log(price),
        -2 / price,
      ]),
      commission: [0.1, 0.1, 0.1, 0.1, 0.2],
      owners: ["s1-1", "s1-2", "s1-2", "s1-2", "s1-2"],
    }),
  ],
};

function solveByHand(alternative) {
  const today = byHand(log, todays);
  const market = {
    id: MARKET,
    ...today,
    prices: today.demand.prices,
    owners: OWNERS,
    commission: 0.1,
  };
  return solveWelfare([{ ...market, alternatives: { policy: alternative } }], {
    draws: DRAWS,
    outcomeDraws: 8 * DRAWS,
    pricing: QUICK.pricing,
    checkBaseline: false,
  });
}

function expectSame(rows, expected, share) {
  const { revenue } = expected[0];
  for (const [index, row] of rows.entries()) {
    for (const key of [
      "revenue",
      "profit",
      "platformRevenue",
      "taxRevenue",
      "consumerSurplusChange",
    ])
      expect(
        Math.abs(row[key] - expected[index][key]) / revenue,
        `${row.pricing} ${key}`,
      ).toBeLessThan(share);
  }
}

it.each(Object.entries(CASES))(
  "matches a market built by hand: %s",
  async (_, [policy, alternative]) => {
    const { rows } = await marketplace.evaluate({ policy }, QUICK);
    // A curve through knots 5% apart misses an exponential's slope by 0.06%.
    expectSame(rows, (await solveByHand(alternative())).rows, 2e-4);
    expect(Math.abs(rows[3].consumerSurplusChange) / rows[0].revenue).toBeGreaterThan(1e-3);
  },
);

describe("paid rank", () => {
  const paidRank = { strength: 100, maximum: 0.02 };

  it("combines with other keys as in a market built by hand, and its payments add up", async () => {
    const policy = { paidRank, tax: 0.1, score: "2 * rating - 2 * logPrice", noise: 1 };
    const result = await marketplace.evaluate({ policy }, { ...QUICK, intervals: "linear" });
    const score = ({ rating }, price) => [2 * rating - 2 * Math.log(price), -2 / price];
    const { ranker } = byHand(log, score);
    expectSame(result.rows, (await solveByHand({ ranker, paidRank, tax: 0.1 })).rows, 2e-4);
    for (const row of result.rows.filter(({ ranker }) => ranker === "policy")) {
      const { pricing, rankPayments, meanBid, platformRevenue, revenue, taxRevenue } = row;
      expect(row.reason ?? "").not.toMatch(/In the solution/);
      expect(meanBid).toBeGreaterThan(0.002);
      expect(platformRevenue / (revenue - taxRevenue)).toBeCloseTo(0.1 + meanBid, 10);
      expect(row.intervals.rankPayments.stdError).toBeGreaterThan(0);
      for (const parts of [result.byMarket, result.bySeller, result.prices]) {
        const own = parts.filter((part) => part.ranker === "policy" && part.pricing === pricing);
        const total = own.reduce((sum, part) => sum + part.rankPayments, 0);
        expect(total / rankPayments).toBeCloseTo(1, 10);
      }
    }
    expect(renderText(result)).toMatch(/Paid for rank[^]*Mean extra commission/);
  });

  it.each([
    [{ paidRank, noise: 0 }, /Policy "p", key "paidRank": it needs "noise" above 0/],
    [{ paidRank, commission: 0.99 }, /Policy "p", key "paidRank": .* the whole price/],
    [{ paidRank: { strength: 5, maximum: 20 } }, /Policy "p".*such as 0.2 for 20%/],
    [{ paidRank: { maximum: 0.1 } }, /Policy "p".*paidRank.strength/],
  ])("refuses %j", async (p, message) => {
    await expect(marketplace.evaluate({ p }, QUICK)).rejects.toThrow(message);
  });
});

it("changes no number under a policy that changes nothing", async () => {
  const same = {
    empty: {},
    commission: { commission: 0.1 },
    ranking: options.ranking,
    rescaled: { score: "12 * rating - 30 * logPrice + 7", noise: 10 },
    usualNoise: { score: "2.4 * rating - 6 * logPrice" },
    unpaid: { paidRank: { strength: 0 } },
    idle: { boost: { value: 0, products: [100] }, priceCap: 1e4, tax: 0 },
  };
  const { rows } = await marketplace.evaluate(same, QUICK);
  const baselines = rows.map(({ pricing }) => rows.find((row) => row.pricing === pricing));
  expectSame(rows, baselines, 1e-4);
});

it("reads a ranker from a LightGBM or Twosided file as it does in memory, and smooths its steps", async () => {
  const training = {
    ...log,
    label: log.price.map((price, row) => Math.round(3 * log.rating[row] - 0.05 * price)),
  };
  const ranker = await fitLambdaMart(training, {
    query: "search",
    label: "label",
    features: ["rating", "price"],
    trees: 10,
    monotone: { price: -1 },
    threads: 1,
  });
  writeFileSync(join(folder, "model.txt"), ranker.toLightGbm());
  writeFileSync(join(folder, "model.json"), JSON.stringify(ranker));
  const policies = [ranker, join(folder, "model.txt"), join(folder, "model.json")].map((model) => ({
    model,
    noise: 0.5,
  }));
  const fixed = await marketplace.evaluate({ ...policies }, { ...QUICK, pricing: ["fixed"] });
  const stepped = byHand(log, (row) => [ranker.predict([row])[0], 0], 0.5).ranker;
  const [baseline, expected] = (await solveByHand(stepped)).rows;
  expectSame(fixed.rows, [baseline, expected, expected, expected], 1e-9);

  const { checks } = await marketplace.evaluate(
    { mine: policies[1] },
    { ...QUICK, smoothing: 0.2 },
  );
  expect(checks.smoothing.map(({ width }) => width)).toEqual([0.1, 0.2, 0.4]);
  expect(new Set(checks.smoothing.map(({ surplusChange }) => surplusChange)).size).toBe(3);
});

it("smooths a formula that steps in price as it does the same model's, and no other", async () => {
  const model = {
    features: ["rating", "price"],
    predict: ({ rating, price }) => price.map((value, row) => rating[row] + 2 * (value < 60)),
  };
  const { rows, policies, checks } = await marketplace.evaluate(
    {
      formula: { score: "rating + (price < 60 ? 2 : 0)", noise: 1 },
      model: { model, noise: 1 },
      bent: { score: "(rating > 4) - 0.05 * price", noise: 1 },
    },
    { ...QUICK, pricing: ["constant-cost"], smoothing: 0.2 },
  );
  expect(policies.map(({ smoothing }) => smoothing)).toEqual([0.2, 0.2, null]);
  expect(checks.smoothing).toHaveLength(6);
  expect({ ...rows[1], ranker: "model" }).toEqual(rows[2]);
});

it("reads a model's inputs by the names that the study gives indicators", async () => {
  const shop = await fitMarketplace(log, {
    ...options,
    config: { ...config, categories: ["seller"] },
  });
  const model = { features: ["seller=s1-2"], predict: (table) => table["seller=s1-2"] };
  const { rows } = await shop.evaluate(
    { model: { model, noise: 0.5 }, formula: { score: "seller == 's1-2'", noise: 0.5 } },
    { ...QUICK, pricing: ["fixed"] },
  );
  expect(rows[1].profit).toBe(rows[2].profit);
});

it("doubts a cap below cost, and prices far from today's", async () => {
  const costs = marketplace.costs.map(({ cost }) => cost);
  const { rows } = await marketplace.evaluate(
    {
      above: { priceCap: Math.max(...costs) / 0.9 + 1 },
      below: { priceCap: Math.max(...costs) / 0.9 - 2 },
      subsidy: { unitTax: -35 },
    },
    { ...QUICK, pricing: ["constant-cost"] },
  );
  expect(rows.map(({ status }) => status)).toEqual(["ok", "ok", "weak", "weak"]);
  expect(rows[2].reason).toContain("sold at a loss");
  expect(rows[3].reason).toContain("fall by over half");
});

it("refuses pins that would leave a product far down a list that lacks the others", async () => {
  const partial = filterRows(log, (row) => log.product[row] !== 100 || log.search[row] % 2 === 0);
  const pinning = (pin) =>
    checkMarketplace(partial, { config: { ...config, policies: { mine: { pin } } } });
  await expect(pinning({ slot: 1, sellers: ["s1-1"] })).rejects.toThrow(
    /key "pin": search 1 shows only some .* 101 would stand in slot 2/,
  );
  await expect(pinning({ slot: 1, products: [100, 101] })).resolves.toBeDefined();
});

it("refuses a model whose input is a column that a built-in feature hides", async () => {
  const policies = { mine: { model: { features: ["logPrice"], predict: (t) => t.logPrice } } };
  const checking = (logOf) =>
    checkMarketplace(
      { ...log, logPrice: log.price.map(logOf) },
      { config: { ...config, policies } },
    );
  await expect(checking(Math.log10)).rejects.toThrow('key "model": "logPrice" is built in');
  await expect(checking(Math.log)).resolves.toBeDefined();
});

it("is not changed by a model that writes over its inputs", async () => {
  const fixed = { ...QUICK, pricing: ["fixed"] };
  const before = await marketplace.evaluate({ best: { score: "rating" } }, fixed);
  const model = { features: ["rating"], predict: ({ rating }) => rating.fill(0) };
  await marketplace.evaluate({ careless: { model } }, fixed);
  expect(await marketplace.evaluate({ best: { score: "rating" } }, fixed)).toEqual(before);
});

it("says what to do with XGBoost's binary format", async () => {
  writeFileSync(join(folder, "model.ubj"), "{L\0\0\0\0\0\0\0\x07learner{");
  await expect(
    marketplace.evaluate({ mine: { model: join(folder, "model.ubj") } }),
  ).rejects.toThrow("ends in .json");
});

it("refuses options that would have no effect", async () => {
  await expect(marketplace.evaluate({}, { intervals: "none", replicates: 99 })).rejects.toThrow(
    '"replicates" has no effect',
  );
  await expect(fitMarketplace(log, { ...options, lambda: 0.3 })).rejects.toThrow("no effect");
});

it("expects weak rankers to lower the welfare rows only of a policy that names one", async () => {
  const outlook = async (policies) => {
    const own = { ...options, levels: ["features"], config: { ...config, policies } };
    return (await checkMarketplace(log, own)).steps.at(-1).status;
  };
  expect(await outlook({ dearer: { commission: 0.2 } })).toBe("ok");
  expect(await outlook({ trained: { level: "features" } })).not.toBe("ok");
});

it("gives the headline at half and twice its noise, as policies with that noise do", async () => {
  const at = (noise) => ({ score: "size - 5 * logPrice", noise });
  const { sensitivity, rows } = await marketplace.evaluate(
    { a: at(2), half: at(1), twice: at(4) },
    { ...QUICK, sensitivity: true },
  );
  const expected = [2, 1, 3, 6, 5, 7].map(
    (row) => rows[row].consumerSurplusChange / rows[row < 4 ? 0 : 4].revenue,
  );
  expect(sensitivity.map(({ noise }) => noise)).toEqual([1, 2, 4, 1, 2, 4]);
  sensitivity.forEach(({ surplusChange }, i) => expect(surplusChange).toBeCloseTo(expected[i], 9));
});

it("builds the same markets in one call, for the welfare package", async () => {
  const policies = { policy: CASES["several at once"][0] };
  const markets = await buildMarkets(log, { ...options, config: { ...config, policies } });
  const { rows } = await solveWelfare(markets, { draws: DRAWS, outcomeDraws: 8 * DRAWS });
  expectSame(rows, (await marketplace.evaluate(policies, QUICK)).rows, 1e-12);
});

describe("a mistake names the policy and the key, before any fitting", () => {
  it.each([
    [{ comission: 0.2 }, 'key "comission": it is none of score, model'],
    [{ commission: 20 }, /"commission.*20.*such as 0.2/],
    [{ commission: null }, /"commission/],
    [{ score: "rating +" }, 'key "score": Expected expression'],
    [{ score: "stars - logPrice" }, /key "score": .*"stars" is missing/],
    [{ score: "seller" }, /key "score": Column "seller": "s1-\d" is not a number/],
    [{ score: "clicked" }, 'key "score": "clicked" is an outcome'],
    [{ score: "log(size)" }, /key "score": it has no value for product \d+ in search \d+/],
    [{ score: "zScore(price)" }, 'key "score": it compares prices within the list'],
    [{ score: "rating", level: "query" }, 'key "level": "score" already gives'],
    [{ level: "query" }, 'key "level": no ranker is trained'],
    [{ score: "rating", noise: -1 }, '"noise" is -1'],
    [{ model: "absent.txt" }, 'key "model": absent.txt cannot be read'],
    [{ boost: 1 }, /"boost".*say which products/],
    [{ boost: { value: 1, sellers: ["s9"] } }, `key "boost": "s9" is none of the log's sellers`],
    [{ tax: { value: 0.1, where: "member" } }, /key "tax": "member" holds for product \d+ in some/],
    [{ priceCap: { value: 9, where: "price > 1e6" } }, 'key "priceCap": it selects nothing'],
    [
      {
        pin: [
          { slot: 1, products: [100] },
          { slot: 1, products: [101] },
        ],
      },
      /key "pin": .*share slot 1/,
    ],
    [{ score: "rating", noise: 1e-320 }, '"noise"'],
    [{ model: { features: ["rating"], predict: async () => [] } }, "gave 0 scores for 600 rows"],
    [{ tax: [] }, '"tax"'],
    [{ merge: ["s1-1"] }, /"merge.*two sellers/],
    [{ remove: { where: "rating > 0" } }, 'key "remove": it leaves nothing in market'],
  ])("%j", async (policy, message) => {
    const stages = [];
    const fitting = {
      config: { ...config, policies: { mine: policy } },
      levels: [],
      onProgress: ({ stage }) => stages.push(stage),
    };
    for (const call of [
      () => fitMarketplace(log, fitting),
      () => checkMarketplace(log, fitting),
      () => marketplace.evaluate({ mine: policy }),
    ]) {
      await expect(call()).rejects.toThrow(message);
      await expect(call()).rejects.toThrow(/^Policy "mine"/);
    }
    expect(stages).toEqual([]);
  });
});
