import { poolExecutor, sum } from "@twosided/core-math";
import { describe, expect, it } from "vitest";
import {
  fixedRanker,
  logitDemand,
  measureWelfare,
  recoverCosts,
  scoreRanker,
  solvePrices,
  solveWelfare,
} from "../src/index";
import { chanceOf, largestGap, permutations } from "./fixtures";

const UTILITIES = [
  [2.4, 2, 1.7],
  [1.6, 2.3, 2],
];
const SENSITIVITIES = [-1.2, -0.9];
const SLOT_EFFECTS = [0, -1, -1.6];
const SLOT_COEFFICIENTS = [1.2, 0.8];
const ORDERS = permutations([0, 1, 2]);
const PRODUCTS = [0, 1, 2];
const DRAWS = 1000;

const SHOP = {
  strength: 6,
  maximum: 0.3,
  costs: [0.5, 0.6, 0.4],
  owners: [0, 1, 2],
  commission: 0.1,
  tax: 0,
  unitTax: 0,
  rise: 0,
  cap: Infinity,
  slotEffects: SLOT_EFFECTS,
  offsets: [0.3, 0, -0.2],
  // By list. Where they differ, the slopes in bids take a pass of their own.
  priceWeights: [-1, -1],
};
type Shop = typeof SHOP;

/** The accounts, from a sum over every ranking and none of the package's code. */
function accountsOf(shop: Shop, prices: ArrayLike<number>, bids: ArrayLike<number>) {
  const sold = [0, 0, 0];
  let surplus = 0;
  UTILITIES.forEach((utilities, type) => {
    const score = PRODUCTS.map(
      (j) =>
        shop.offsets[j] + shop.priceWeights[type] * Math.log(prices[j]) + shop.strength * bids[j],
    );
    for (const order of ORDERS) {
      const chance = chanceOf(order, score, SLOT_COEFFICIENTS) / 2;
      const rates = order.map((j, slot) =>
        Math.exp(utilities[j] + SENSITIVITIES[type] * prices[j] + shop.slotEffects[slot]),
      );
      const total = 1 + sum(rates);
      order.forEach((j, slot) => (sold[j] += (chance * rates[slot]) / total));
      surplus += (chance * Math.log(total)) / -SENSITIVITIES[type];
    }
  });
  const net = PRODUCTS.map((j) => (prices[j] / (1 + shop.tax) - shop.unitTax) * sold[j]);
  const profits = PRODUCTS.map(
    (j) =>
      (1 - shop.commission - bids[j]) * net[j] -
      (shop.costs[j] + (shop.rise * sold[j]) / 2) * sold[j],
  );
  return { profits, surplus, payments: sum(PRODUCTS.map((j) => bids[j] * net[j])) };
}

function profitOf(shop: Shop, firm: number[], prices: number[], bids: number[]): number {
  const { profits } = accountsOf(shop, prices, bids);
  return sum(firm.map((j) => profits[j]));
}

/** A firm's best point on a grid of all its prices and bids, which is then drawn in around the best. */
function bestResponse(shop: Shop, firm: number[], from: Choices, isPriceFree = true) {
  const highest = Math.min(shop.cap, 4);
  let best = { prices: [...from.prices], bids: [...from.bids], profit: -Infinity };
  for (let width = 1; width > 1e-3; width *= firm.length > 1 ? 0.6 : 0.2) {
    const steps = firm.length === 1 ? 16 : width === 1 ? 9 : 4;
    const around = (centre: number, low: number, high: number) =>
      Array.from({ length: steps + 1 }, (_, step) =>
        width === 1
          ? low + ((high - low) * step) / steps
          : Math.min(high, Math.max(low, centre + width * (high - low) * (step / steps - 0.5))),
      );
    const centre = best;
    const visit = ([j, ...rest]: number[], prices: number[], bids: number[]): void => {
      if (j === undefined) {
        const profit = profitOf(shop, firm, prices, bids);
        if (profit > best.profit) best = { prices, bids, profit };
        return;
      }
      for (const price of isPriceFree ? around(centre.prices[j], 0.6, highest) : [prices[j]]) {
        for (const bid of around(centre.bids[j], 0, shop.maximum))
          visit(rest, prices.with(j, price), bids.with(j, bid));
      }
    };
    visit(firm, centre.prices, centre.bids);
  }
  return {
    ...best,
    gain: best.profit / profitOf(shop, firm, [...from.prices], [...from.bids]) - 1,
  };
}

type Choices = Record<"prices" | "bids", Float64Array | number[]>;

function firmsOf({ owners }: Shop): number[][] {
  return [...new Set(owners)].map((owner) => PRODUCTS.filter((j) => owners[j] === owner));
}

function demandAt(scale = 1, slotEffects = SLOT_EFFECTS) {
  return logitDemand({
    utilities: UTILITIES,
    priceCoefficients: SENSITIVITIES.map((sensitivity) => scale * sensitivity),
    slotEffects,
    groups: ["a", "b"],
  });
}
const demand = demandAt();

function termsOf(shop: Shop) {
  const { costs, owners, commission, tax, unitTax, strength, maximum } = shop;
  const ranker = scoreRanker(demand.lists, {
    offsets: [...shop.offsets, ...shop.offsets],
    priceCoefficient: shop.priceWeights.flatMap((weight) => [weight, weight, weight]),
    slotCoefficients: SLOT_COEFFICIENTS,
  });
  const paidRank = { strength, maximum };
  const costCurve = { linear: shop.rise };
  return {
    ranker,
    costs,
    costCurve,
    owners,
    commission,
    tax,
    unitTax,
    maxPrices: shop.cap,
    paidRank,
  };
}

const solve = (shop: Shop, options = {}) =>
  solvePrices(demandAt(1, shop.slotEffects), { ...termsOf(shop), draws: DRAWS, ...options });

describe("prices and bids against brute force", () => {
  const inside = (bid: number) => bid > 0.01 && bid < 0.29;
  it.each<[string, Partial<Shop>, (bids: number[]) => boolean]>([
    ["three sellers", {}, (bids) => bids.every(inside)],
    [
      "weights on price that differ by list",
      { priceWeights: [0, -2], strength: 5 },
      (b) => b.some(inside),
    ],
    ["a weak offer", { strength: 2 }, (bids) => bids.every((bid) => bid === 0)],
    ["a low maximum", { maximum: 0.04 }, (bids) => bids.every((bid) => bid === 0.04)],
    ["a firm of two", { owners: [0, 0, 1], strength: 8 }, (bids) => bids.some(inside)],
    [
      "taxes, rising costs and a cap",
      { tax: 0.2, unitTax: 0.1, rise: 1, cap: 2.2, strength: 7 },
      (bids) => bids.some(inside),
    ],
  ])("%s", async (_, changes, hasExpectedBids) => {
    const shop = { ...SHOP, ...changes };
    const solution = await solve(shop);
    expect(solution.status).toBe("solved");
    expect([...solution.bids]).toSatisfy(hasExpectedBids);
    // The residual is accepted up to 0.3% of a price, and the ridge of profit is flat.
    for (const firm of firmsOf(shop)) {
      const best = bestResponse(shop, firm, solution);
      expect(best.gain).toBeLessThan(5e-4);
      expect(largestGap(best.prices, solution.prices)).toBeLessThan(0.03);
      expect(largestGap(best.bids, solution.bids)).toBeLessThan(0.015);
    }
    const truth = accountsOf(shop, solution.prices, solution.bids);
    expect(largestGap(solution.profits, truth.profits)).toBeLessThan(0.004);
    expect(solution.rankPayments).toBeCloseTo(truth.payments, 2);
    expect(solution.consumerSurplus).toBeCloseTo(truth.surplus, 2);
  });
});

describe("the certificate", () => {
  it("refutes a point where neither the price nor the bid gains alone, but both do together", async () => {
    // The last product stands so low that only a large bid moves it, and that needs a higher price.
    const shop = {
      ...SHOP,
      strength: 12,
      maximum: 0.45,
      offsets: [3, 3, 0],
      costs: [0.5, 0.6, 1.2],
    };
    const plain = await solve({ ...shop, strength: 0 });
    const paidRank = { strength: shop.strength, maximum: [0, 0, shop.maximum] };
    const stuck = await solve(shop, {
      paidRank,
      start: plain.prices,
      maxIterations: 0,
      maxRepairs: 0,
      maxDraws: DRAWS,
      tolerance: 0.01,
    });
    expect(bestResponse(shop, [2], stuck, false).gain).toBeLessThan(1e-9);
    const best = bestResponse(shop, [2], stuck);
    expect(best.gain).toBeGreaterThan(0.03);
    expect(stuck).toMatchObject({ status: "not-equilibrium", converged: false });
    const { gain, product, prices, bids } = stuck.certificate;
    expect(product).toBe(2);
    expect(Math.abs(gain - best.gain)).toBeLessThan(0.02);
    const earned = profitOf(shop, [2], [...prices], [...bids]);
    expect(earned / best.profit).toBeGreaterThan(0.99);

    const mended = await solve(shop, { paidRank, start: plain.prices });
    expect(mended.status).toBe("solved");
    expect(bestResponse(shop, [2], mended).gain).toBeLessThan(1e-3);
  });

  it("refutes a firm that gains only by raising two bids at once", async () => {
    // Only the last slot is bad, and it takes both of the firm's products to push their rival there.
    const changes = {
      owners: [0, 0, 1],
      offsets: [0, 0, 5],
      slotEffects: [0, 0, -3],
      strength: 50,
    };
    const shop = { ...SHOP, ...changes };
    const paidRank = { strength: shop.strength, maximum: [shop.maximum, shop.maximum, 0] };
    const held = { paidRank, start: [2, 2, 2], fixed: [1, 1, 1], maxDraws: DRAWS };
    const stuck = await solve(shop, { ...held, maxRepairs: 0 });
    expect(stuck.status).toBe("not-equilibrium");
    expect([...stuck.certificate.bids].map((bid) => bid > 0.05)).toEqual([true, true, false]);
    const prices = [...stuck.prices];
    const bids = [...stuck.bids];
    const standing = profitOf(shop, [0, 1], prices, bids);
    for (const j of [0, 1]) {
      for (let bid = 0; bid <= shop.maximum; bid += 0.01)
        expect(profitOf(shop, [0, 1], prices, bids.with(j, bid)) / standing).toBeLessThan(1.005);
    }
    const mended = await solve(shop, held);
    expect(mended.status).toBe("solved");
    expect(bestResponse(shop, [0, 1], mended, false).gain).toBeLessThan(1e-3);
  });

  it("flags a row whose sellers outbid each other without end", async () => {
    // Here the second seller's best bid is 0 or the maximum, and the others' answer to each makes it prefer the other.
    const shop = { ...SHOP, strength: 8 };
    const { paidRank, ...terms } = termsOf(shop);
    const { prices } = await solve({ ...shop, strength: 0 });
    const market = { ...terms, demand, prices, alternatives: { paid: { paidRank } } };
    const table = await solveWelfare([market], { pricing: ["constant-cost"] });
    expect(table.rows[1].status).toBe("weak");
    expect(table.rows[1].reason).toMatch(/no certified equilibrium.*a high and a low bid/);
    const paid = table.products.slice(3);
    const reached = { prices: paid.map(({ price }) => price), bids: paid.map(({ bid }) => bid) };
    const gains = PRODUCTS.map((j) => bestResponse(shop, [j], reached).gain);
    expect(table.markets[1].gain).toBeGreaterThan(0.01);
    expect(table.markets[1].gain).toBeCloseTo(Math.max(...gains), 2);
  });
});

describe("in a table", () => {
  const { paidRank, ranker, commission } = termsOf(SHOP);
  const marketAt = (scale = 1) => ({
    demand: demandAt(scale),
    ranker,
    commission,
    prices: [1.9, 2, 1.7],
    tax: 0.1,
    alternatives: { paid: { paidRank } },
  });
  const market = marketAt();
  const draws = 200;

  it("changes nothing at strength 0", async () => {
    const alternatives = { none: {}, zero: { paidRank: { strength: 0 } } };
    const { rows } = await solveWelfare([{ ...market, alternatives }], { draws });
    const named = (name: string) =>
      rows.filter(({ ranker }) => ranker === name).map((row) => ({ ...row, ranker: "" }));
    expect(named("zero")).toEqual(named("none"));
    expect(named("zero")[1]).toMatchObject({
      consumerSurplusChange: 0,
      rankPayments: 0,
      meanBid: 0,
    });
  });

  it("lets sellers bid at fixed prices, and its accounts add up", async () => {
    const table = await solveWelfare([{ ...market, costs: SHOP.costs, weight: 2 }], {
      draws: DRAWS,
      solveBaseline: true,
    });
    const shop = { ...SHOP, tax: 0.1 };
    for (const row of table.rows.filter(({ ranker }) => ranker === "paid")) {
      const isPart = (part) => part.ranker === "paid" && part.pricing === row.pricing;
      const products = table.products.filter(isPart);
      const [prices, bids] = ["price", "bid"].map((key) => products.map((part) => part[key]));
      const isRepriced = row.pricing !== "fixed";
      expect(row.status).toBe("ok");
      expect(products.map(({ priceChange }) => priceChange !== 0)).toEqual(
        PRODUCTS.map(() => isRepriced),
      );
      for (const j of PRODUCTS)
        expect(bestResponse(shop, [j], { prices, bids }, isRepriced).gain).toBeLessThan(5e-4);
      const beforeTax = row.revenue / 1.1;
      const cost = 2 * sum(products.map(({ quantity }, j) => quantity * SHOP.costs[j]));
      expect(row.meanBid).toBeGreaterThan(0.02);
      expect(row.rankPayments).toBeCloseTo(row.meanBid * beforeTax, 10);
      expect(row.platformRevenue).toBeCloseTo(commission * beforeTax + row.rankPayments, 10);
      expect(row.profit + row.platformRevenue + row.taxRevenue + cost).toBeCloseTo(row.revenue, 10);
      for (const parts of [products, table.sellers.filter(isPart), table.byMarket.filter(isPart)])
        expect(2 * sum(parts.map((part) => part.rankPayments))).toBeCloseTo(row.rankPayments, 10);
    }
  });

  it("gives the same bits on workers", async () => {
    const workerModule = new URL("./worker.js", import.meta.url);
    const executor = poolExecutor({ workerModule, threads: 1 });
    const pooled = await solveWelfare([market], { draws, executor }).finally(() =>
      executor.close(),
    );
    expect(pooled.products).toEqual((await solveWelfare([market], { draws })).products);
  });

  it("has linear intervals that follow the bids, as solving again does", async () => {
    const scales = [0.95, 1.05];
    const [low, high] = await Promise.all(scales.map((scale) => solveWelfare([marketAt(scale)])));
    let call = 0;
    const redraw = () => [marketAt(scales[call++ % 2])];
    const { rows } = await solveWelfare([market], { linearIntervals: { redraw, replicates: 2 } });
    for (const index of [1, 3]) {
      const spread = Math.abs(high.rows[index].rankPayments - low.rows[index].rankPayments) / 2;
      const ratio = rows[index].intervals.rankPayments.stdError / spread;
      expect(Math.abs(ratio - 1)).toBeLessThan(0.15);
    }
  });

  it("refuses what it cannot solve", async () => {
    const observed = { demand, ranker, prices: market.prices, costs: 0.5, paidRank };
    await expect(solveWelfare([observed])).rejects.toThrow(/Put it in an alternative/);
    await expect(recoverCosts([observed])).rejects.toThrow(/taken as observed/);
    expect(() => measureWelfare(observed)).toThrow(/taken as observed/);
    const sorted = { ranker: fixedRanker(demand.lists, PRODUCTS) };
    await expect(solve(SHOP, sorted)).rejects.toThrow(/sorted exactly/);
    await expect(solve({ ...SHOP, maximum: 0.9 })).rejects.toThrow(/product 0.*whole price/);
    await expect(solve({ ...SHOP, strength: -1 })).rejects.toThrow(/paidRank.strength/);
  });
});
