import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Dice } from "../simulator/random.js";
import { makeShocks, optionValues } from "../simulator/shocks.js";
import { COST_INDICES, softplus, Visitor } from "../simulator/visitor.js";
import { faultOf, renderOutcomes } from "../table.js";

const LAMBDA = 0.28;
const shocks = makeShocks("gumbel", LAMBDA);
const average = (count, draw) =>
  Array.from({ length: count }, draw).reduce((a, b) => a + b) / count;

test("the simulator imports nothing but itself and Node", () => {
  const folder = new URL("../simulator/", import.meta.url);
  const imports = readdirSync(folder).flatMap(
    (name) => readFileSync(new URL(name, folder), "utf8").match(/(?<=from ")[^"]+/g) ?? [],
  );
  expect(imports).toContain("./random.js");
  expect(imports.filter((path) => !/^(\.\/\w+\.js|node:\w+)$/.test(path))).toEqual([]);
});

test("the two shocks of a product add up to a standard Gumbel", () => {
  const dice = new Dice(1);
  const draw = () => dice.from(shocks.list.quantiles) + dice.from(shocks.click.quantiles);
  for (const x of [-1, 0, 1, 3]) {
    const share = average(200_000, () => Number(draw() < x));
    expect(Math.abs(share - Math.exp(-Math.exp(-x)))).toBeLessThan(0.004);
  }
});

test.each(["gumbel", "normal"])(
  "at its reservation value, a %s click gains what it costs",
  (family) => {
    const dice = new Dice(family);
    const made = makeShocks(family, 0.5);
    for (const cost of [0.1, 0.9]) {
      const zeta = optionValues(made, 0.4)(cost);
      const gain = () => Math.max(dice.from(made.click.quantiles) + 0.4 * dice.normal() - zeta, 0);
      expect(Math.abs(average(200_000, gain) - cost)).toBeLessThan(0.008);
    }
  },
);

test("literal searches match a case that another program solved", () => {
  // Option values by quadrature, and the rest from six million searches.
  const optionValue = optionValues(shocks, 0);
  const costs = [0.29, 0.33, 0.4, 0.45];
  [0.93941, 0.80112, 0.59248, 0.46276].forEach((zeta, j) =>
    expect(optionValue(costs[j])).toBeCloseTo(zeta, 3),
  );
  const traits = {
    priceCoefficient: -1,
    priceSpread: 0,
    memberShare: 0,
    memberEffect: 0,
    searchCost: 0,
    costSpread: 0,
  };
  const products = costs.map(() => ({ shownChance: 1 }));
  const visitor = new Visitor({ traits, shocks, outside: 0.2 }, { products }, new Dice(1));
  visitor.costIndexAt = (slot) => Math.log(Math.expm1(costs[slot]));
  visitor.order.set([0, 1, 2, 3]);
  const shelf = {
    prices: [0, 0, 0, 0],
    visible: [0.3, 0.1, 0.4, -0.2],
    hidden: [0.2, -0.3, 0, 0.5],
    expected: [0.1, 0, 0, -0.1],
    beliefs: { byRank: 0, optionValues: COST_INDICES.map((index) => optionValue(softplus(index))) },
  };
  const count = 400_000;
  const bought = [0, 0, 0, 0, 0];
  const clicked = [0, 0, 0, 0];
  const utility = average(count, () => {
    visitor.next();
    const surplus = visitor.search(shelf);
    bought[visitor.bought + 1]++;
    visitor.clicked.forEach((flag, slot) => (clicked[slot] += flag));
    return surplus + visitor.outside;
  });
  const known = [0.322, 0.326, 0.107, 0.209, 0.037, 0.641, 0.298, 0.384, 0.049];
  [...bought, ...clicked].forEach((total, i) =>
    expect(Math.abs(total / count - known[i])).toBeLessThan(0.003),
  );
  expect(Math.abs(utility - (2.047 - 0.46))).toBeLessThan(0.008);
});

test("a row is wrong by its sign, or beyond a quarter of the truth and 1% of revenue", () => {
  const fault = (estimate, truth) => faultOf({ estimate, truth, truthError: 0.1 }, 100);
  expect([fault(12.4, 10), fault(12.6, 10), fault(1.9, 1), fault(2.1, 1)]).toEqual([
    null,
    "miss",
    null,
    "miss",
  ]);
  expect([fault(-0.2, 0.5), fault(-0.2, 0.1), fault(NaN, 1)]).toEqual(["sign", null, "miss"]);
});

test("the table judges only rows that are ok and have a truth", () => {
  const row = (status, estimate, truth, reason = null) => ({
    status,
    estimate,
    truth,
    reason,
    truthError: 0,
    interval: { lower: estimate - 1, upper: estimate + 1 },
  });
  const rows = [
    row("ok", 5, 5),
    row("ok", 9, 5),
    row("ok", 9, null),
    row("weak", 9, 5, "F is 3.5. It is thin."),
  ];
  const text = renderOutcomes([
    { kind: "plain", estimates: { medianCost: 33 }, truth: { medianCost: 30, revenue: 100 }, rows },
  ]);
  expect(text.replace(/ +/g, " ")).toContain(
    "| plain | 0/1 (0%) | 3/4 (75%) | 1/2 (50%) | 0 | 1/2 (50%) | – | 10% (10%) | – |",
  );
  expect(text).toContain("- Wrong, of the rows called ok: 1/2 (50%)");
  expect(text).toContain("- F is N. (plain 1)");
});
