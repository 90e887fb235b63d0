import { filterRows, leastSquares } from "@twosided/core-math";
import { beforeAll, describe, expect, it } from "vitest";
import {
  fitMarketplace,
  loadDesignedRanker,
  renderDesignReport,
  simulateMarketplace,
} from "../dist/index.js";

const QUICK = { pricing: "constant-cost", intervals: "none", threads: 1, rounds: 0 };

describe("a design on a log with categories, gaps, dates and no commission", () => {
  let log, marketplace, design, list;
  beforeAll(async () => {
    const shape = { searches: 1200, categories: 1, months: 1, products: 4, threads: 1 };
    const { log: plain, config } = await simulateMarketplace(shape);
    const rows = Array.from(plain.price, (_, row) => row);
    log = {
      ...plain,
      product: rows.map((row) => `00${plain.product[row]}`),
      date: rows.map((row) => `${1 + (plain.search[row] % 28)}/01/2024`),
      binding: rows.map((row) => ["hard", "paper", null][(row + plain.search[row]) % 3]),
      "page count": rows.map((row) => (row % 7 === 0 ? NaN : row % 5)),
    };
    marketplace = await fitMarketplace(log, {
      config: {
        ...config,
        commission: 0,
        categories: ["binding"],
        features: { weekendRating: "(dayOfWeek(date) > 5) * rating" },
        demand: {
          visible: ["rating", "binding", "page count", "member", "weekendRating"],
          hidden: ["size"],
          random: [],
        },
      },
      levels: [],
      draws: 100,
      threads: 1,
    });
    design = await marketplace.design({
      ...QUICK,
      weights: { utility: 1, match: 1, noise: [1, 2] },
    });
    list = filterRows(log, (row) => log.search[row] === 6);
  });

  it("scores raw rows by their estimated utility, less what a whole list shares", () => {
    const { demand } = marketplace;
    const beta = Object.fromEntries(demand.coefficients.map((row) => [row.term, row.estimate]));
    const effects = new Map(
      demand.productEffects().map(({ product, seen, revealed }) => [product, seen + revealed]),
    );
    const shared = log.price.map((price, row) => {
      const pages = log["page count"][row];
      const binding = log.binding[row] ?? "unknown";
      return (
        beta.price * price +
        beta.rating * log.rating[row] +
        beta.size * log.size[row] +
        (binding === "hard" ? 0 : beta[`binding=${binding}`]) +
        (Number.isNaN(pages) ? beta["page count:missing"] : beta["page count"] * pages) +
        effects.get(log.product[row])
      );
    });
    // 1 January 2024 was a Monday.
    const match = shared.map((_, row) => (log.search[row] % 7 >= 5 ? log.rating[row] : 0));
    const scores = loadDesignedRanker(JSON.stringify(design.ranker)).predict(log);
    const columns = [shared.map(() => 1), shared, match];
    const { residuals } = leastSquares(scores, columns, ["constant", "shared", "match"]);
    expect(Math.max(...residuals.map(Math.abs))).toBeLessThan(1e-3);
  });

  it("refuses a weight on a commission of 0", async () => {
    const weights = { utility: 1, commission: [0, 1] };
    await expect(marketplace.design({ ...QUICK, weights })).rejects.toThrow("would have no effect");
  });

  it("reports the products' scores, and draws no change from a base of 0", () => {
    const page = renderDesignReport(JSON.parse(JSON.stringify(design)));
    expect(page).toContain("plus a number for each of 4 products");
    expect(page).not.toMatch(/Platform revenue against|NaN/);
  });

  it("reads the date of a single search in the order that it is told", () => {
    const whole = design.ranker.predict(log).filter((_, row) => log.search[row] === 6);
    expect(() => design.ranker.rank(list)).toThrow("dateOrder");
    expect(design.ranker.predict(list, { dateOrder: "day-first" })).toEqual(whole);
    // The 7th of January was a Sunday, and the 1st of July a Monday.
    expect(design.ranker.predict(list, { dateOrder: "month-first" })).not.toEqual(whole);
  });

  it("refuses rows that would be scored as another product, or not at all", () => {
    const changed = (name, value) => () =>
      design.ranker.predict({ ...log, [name]: Array.from(log[name]).with(2, value) });
    expect(changed("product", 100)).toThrow(/row 3: the log spells 100 as "00100"/);
    expect(changed("product", null)).toThrow(/"product", row 3/);
    expect(changed("product", "new")).not.toThrow();
    expect(changed("size", "")).toThrow(/"size", row 3/);
    expect(changed("size", Infinity)).toThrow(/"size", row 3/);
  });

  it("adds bids to the score, and refuses those that the design did not allow", () => {
    const paid = { noise: [], paidRankStrength: 1e4, paidRankMaximum: 0.2 };
    const ranker = loadDesignedRanker({ ...design.ranker.toJSON(), ...paid });
    const rank = (bid) =>
      ranker.rank({ ...list, bid }, { extraCommission: "bid", dateOrder: "day-first" });
    expect(Array.from(rank([0.05, 0.2, 0, 0.1]))).toEqual([3, 1, 4, 2]);
    expect(() => rank([0, 0.3, 0, 0])).toThrow(/"bid", row 2/);
    expect(() => rank([0, 0, -0.1, 0])).toThrow(/"bid", row 3/);
  });

  it("lets a free number share its name with a function", async () => {
    const { policy, values } = await marketplace.design({
      ...QUICK,
      policy: { score: "max * max(rating, 3)", noise: 1 },
      free: { max: [0, 2] },
    });
    expect(policy.score).toBe(`${values.max} * max(rating, 3)`);
  });

  it("says when no strength that it tried draws a bid", async () => {
    const { finding } = await marketplace.design({
      ...QUICK,
      maximise: "platformRevenue",
      policy: { paidRank: { strength: "s" } },
      free: { s: [0, 0.01] },
    });
    expect(finding.join(" ")).toMatch(/share of today's revenue.*No seller bids/);
  });
});
