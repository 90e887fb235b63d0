import { filterRows, mean, standardDeviation, takeRows } from "@twosided/core-math";
import { expect, test } from "vitest";
import { estimatePropensities } from "../src/index";
import { CLICKS, simulateClickLog } from "./simulate-clicks.js";

const log = simulateClickLog({ searches: 3000, size: 5, randomShare: 0.3 });
const estimate = (data, more) => estimatePropensities(data, { ...CLICKS, ...more });
const EVIDENCE = [
  ["random-order", { randomOrder: "isRandom" }],
  ["product", { product: "product" }],
  ["features", { features: ["good", "promo"] }],
];

function expectTruth({ slots }) {
  for (const { slot, estimate, stdError } of slots) {
    expect(Math.abs(estimate - 1 / slot)).toBeLessThanOrEqual(3 * stdError);
    expect(stdError).toBeLessThan(0.2 / slot);
  }
}

test.each(EVIDENCE)("%s recovers the propensities, in any order of rows", (method, evidence) => {
  const result = estimate(log, evidence);
  expect(result.method).toBe(method);
  expectTruth(result);
  const backwards = takeRows(log, Int32Array.from(log.slot.keys()).reverse());
  estimate(backwards, evidence).propensities.forEach((value, n) =>
    expect(value).toBeCloseTo(result.propensities[n], 6),
  );
});

test.each([
  ...EVIDENCE.map(([name, evidence]) => [name, evidence, 200]),
  ["product, each seen about twice,", { product: "product" }, 900],
])("%s states the spread that it has over seeds", (_, evidence, products) => {
  const design = { searches: 600, size: 3, randomShare: 0.5, browsing: "scroll", products };
  const runs = Array.from(
    { length: 100 },
    (_, seed) => estimate(simulateClickLog({ ...design, seed }), evidence).slots[1],
  );
  const logs = runs.map((run) => Math.log(run.estimate));
  const spread = standardDeviation(logs);
  expect(Math.abs(mean(logs) - Math.log(1 / 2))).toBeLessThan((3 * spread) / 10);
  // The spread of 100 runs is itself known to 7%.
  const stated = mean(runs.map((run) => run.stdError / run.estimate));
  expect(Math.abs(stated / spread - 1)).toBeLessThan(0.2);
});

test("random lists of one length give the ratios of click rates", () => {
  const { propensities, slots } = estimate(log, { randomOrder: "isRandom" });
  const random = filterRows(log, (row) => log.isRandom[row] === 1);
  const clicks = (slot) => random.click.filter((click, row) => click && random.slot[row] === slot);
  propensities.forEach((value, n) => {
    expect(value).toBeCloseTo(clicks(n + 1).length / clicks(1).length, 4);
    expect(slots[n].clicks).toBe(clicks(n + 1).length);
  });
  expect(estimate(random, { randomOrder: true }).propensities[4]).toBeCloseTo(propensities[4], 10);
});

test("with popular products, EM on the position-based model gives the same answer", () => {
  const data = simulateClickLog({ searches: 2000, size: 4, products: 20 });
  let seen = Array(4).fill(0.5);
  let appeal = Array(20).fill(0.5);
  for (let round = 0; round < 200; round++) {
    const [bySlot, byProduct] = [seen, appeal].map((list) => list.map(() => []));
    data.click.forEach((click, row) => {
      const slot = data.slot[row] - 1;
      const product = data.product[row];
      const unclicked = 1 - seen[slot] * appeal[product];
      bySlot[slot].push(click || (seen[slot] * (1 - appeal[product])) / unclicked);
      byProduct[product].push(click || (appeal[product] * (1 - seen[slot])) / unclicked);
    });
    [seen, appeal] = [bySlot, byProduct].map((lists) => lists.map((list) => mean(list)));
  }
  for (const { slot, estimate: ours, stdError } of estimate(data, { product: "product" }).slots)
    expect(Math.abs(ours - seen[slot - 1] / seen[0])).toBeLessThanOrEqual(stdError);
});

test("short lists that draw more clicks do not make early slots look better", () => {
  const keen = simulateClickLog({ searches: 2000, size: 2, randomShare: 1, appealOf: () => 2 });
  const cool = simulateClickLog({ searches: 3000, size: 4, randomShare: 1, seed: 2 });
  expectTruth(
    estimate(
      {
        query: [...keen.query, ...cool.query.map((id) => -1 - id)],
        slot: [...keen.slot, ...cool.slot],
        click: [...keen.click, ...cool.click],
      },
      { randomOrder: true },
    ),
  );
});

test("empty slots have no estimate, and pooled ones share theirs", () => {
  const gapped = { ...log, slot: log.slot.map((slot) => slot + (slot > 2)) };
  const { propensities, slots } = estimate(gapped, { product: "product", poolFrom: 5 });
  expect(slots.map(({ slot }) => slot)).toEqual([1, 2, 4, 5]);
  expect(propensities[2]).toBeNaN();
  expect(propensities[5]).toBe(propensities[4]);
  const banded = estimate(gapped, { product: "product", poolFrom: [5, 2] });
  expect(banded.slots.map(({ slot, rows }) => [slot, rows])).toEqual([
    [1, 3000],
    [2, 6000],
    [5, 6000],
  ]);
  expect(banded.propensities[3]).toBe(banded.propensities[1]);
});

test("features may be missing, infinite, constant or repeated", () => {
  const odd = {
    ...log,
    holed: log.promo.map((value, row) => [NaN, Infinity, -Infinity][row % 11] ?? value),
    constant: log.good.map(() => 3),
    twin: log.good,
  };
  expectTruth(estimate(odd, { features: ["good", "twin", "promo", "holed", "constant"] }));
});

const changed = (name, change) => ({ ...log, [name]: log[name].map(change) });
const byProduct = { product: "product" };
test.each([
  [log, {}, /takes "randomOrder", "product" or "features"/],
  [log, { ...byProduct, randomOrder: true }, /not both/],
  [log, { features: ["click"] }, /is the label/],
  [changed("isRandom", () => 0), { randomOrder: "isRandom" }, /No search is in random order/],
  [log, { randomOrder: "click" }, /differs within one search/],
  [changed("slot", (slot) => slot - 1), byProduct, /row 1: a slot is .* from 1.*add 1/],
  [Object.fromEntries(Object.keys(log).map((name) => [name, []])), byProduct, /has no rows/],
  [changed("slot", () => 1), byProduct, /two slots or more/],
  [changed("slot", (_, row) => 1 + (row % 300)), byProduct, /limit is 200/],
  [changed("click", () => 0), { randomOrder: true }, /too few clicks/],
  [changed("click", (click, row) => click * (log.slot[row] < 5)), byProduct, /slot 5 .*poolFrom/],
  [changed("product", (_, row) => log.slot[row]), byProduct, /slot 2, 3, 4, 5 with slot 1/],
  [changed("product", (_, row) => +(log.slot[row] > 2)), byProduct, /slot 3, 4, 5 with slot 1/],
  [log, { features: ["good", "slot"] }, /fix the slot/],
  [simulateClickLog({ searches: 1500, size: 20 }), { features: ["slot"] }, /fix the slot/],
])("a log that cannot give propensities is refused, %#", (data, options, message) => {
  expect(() => estimate(data, options)).toThrow(message);
});
