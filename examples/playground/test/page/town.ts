import { sum } from "@twosided/core-math";
import { expect, test } from "vitest";
import { solveTown } from "../../src/models/market";
import { REFERENCE } from "../../src/models/settings";
import { amount } from "./visit";

const within = (step, values) =>
  values.map((value) => expect.toSatisfy((shown) => Math.abs(shown - value) <= step));

async function expectRowsAddUp({ page }, table) {
  const rows = await page.$$eval(`${table} tbody tr`, (found) =>
    found.map((row) => Array.from(row.querySelectorAll("td"), (cell) => cell.textContent)),
  );
  expect(rows.length).toBeGreaterThan(0);
  for (const row of rows.map((cells) => cells.map(amount)))
    expect(sum(row.slice(0, -1))).toBeCloseTo(row.at(-1), 9);
}

/** Gains show to ten cents and prices to a dollar, and all that is shown adds up exactly. */
async function expectNodesNumbers(visit, tab, change) {
  const { held, repriced, hotels } = await solveTown(change);
  for (const [index, gains] of [held, repriced].entries()) {
    const shown = await visit.amounts(`#${tab}-gains-table`, 2 + index);
    const total = shown.pop();
    expect(shown).toEqual(within(0.1, Object.values(gains).slice(0, gains.taxes > 0 ? 4 : 3)));
    expect(sum(shown)).toBeCloseTo(total, 9);
  }
  const listed = hotels.filter(({ isRemoved }) => !isRemoved);
  const prices = await visit.amounts(`#${tab}-prices-table`, 4);
  expect(prices.filter(Number.isFinite)).toEqual(listed.map(({ price }) => Math.round(price)));
  expect(await visit.amounts(`#${tab}-causes`, 6)).toEqual(
    listed.map(({ price, referencePrice }) => Math.round(price) - Math.round(referencePrice)),
  );
  await expectRowsAddUp(visit, `#${tab}-causes`);
  const chances = await visit.page
    .locator(`#${tab}-slots [aria-label=text] text`)
    .allTextContents();
  for (let visitor = 0; visitor < 4; visitor++)
    expect(sum(chances.splice(0, listed.length).map(Number))).toBe(100);
}

export function marketTests(visit) {
  const bars = () => visit.page.locator("#market-gains [aria-label=bar] > g > *").count();

  test("it opens where every slider can go both ways, and says why prices move", async () => {
    await visit.settled("market");
    const canGoBothWays = await visit.page.$$eval("#market input", (sliders) =>
      sliders.map(({ min, value, max }) => +min < +value && +value < +max),
    );
    expect(canGoBothWays).toEqual([true, true, true, true]);
    expect(await visit.page.textContent("#market-why")).toMatch(
      /rise by \$\d+, because a price cut now wins fewer bookings/,
    );
    await visit.setSliders("market", { personalisation: 0, commission: 0 });
    expect(await visit.page.textContent("#market-why")).toMatch(/fall .* commission takes less/);
  });

  test("a run of moves ends on Node's numbers for the last", async () => {
    const settings = { personalisation: 0.6, priceWeight: 0.5, searchCost: 1.5, commission: 0.25 };
    await visit.setSliders("market", settings);
    await expectNodesNumbers(visit, "market", settings);
    expect(await bars()).toBe(8);
    expect(visit.page.workers()).toHaveLength(1);
  });

  test("without an equilibrium it says so and shows no prices, and a longer search gives way to a slider", async () => {
    const { page, cells, verdict } = visit;
    const settings = { personalisation: 0, priceWeight: 3, searchCost: 0.25, commission: 0.3 };
    await visit.open("market", settings);
    expect(await verdict("market")).toMatch(/^No equilibrium found/);
    expect(await cells("#market-gains-table", 3)).toEqual(Array(4).fill("Not found"));
    expect(await cells("#market-prices-table", 4)).toEqual(Array(8).fill("Not found"));
    expect(await page.isVisible("#market-causes")).toBe(false);
    expect(await bars()).toBe(4);
    await page.click("#market-longer");
    expect(await verdict("market")).toMatch(/^Searching longer/);
    await page.click("#market-reference");
    await visit.settled("market");
    await expectNodesNumbers(visit, "market", REFERENCE);
    await expect.poll(() => page.workers().length, { timeout: 10_000 }).toBe(1);
  });

  test("the keyboard reaches the sliders and the tabs", async () => {
    const { page } = visit;
    await page.focus("#market-tab");
    for (const key of ["Tab", "End", "Tab", "ArrowRight"]) await page.keyboard.press(key);
    await visit.settled("market");
    const settings = { ...REFERENCE, personalisation: 1, priceWeight: 1.25 };
    await expectNodesNumbers(visit, "market", settings);
    expect(await page.getAttribute(":focus", "aria-valuetext")).toBe("1.25×");
    for (const key of ["Shift+Tab", "Shift+Tab", "ArrowLeft"]) await page.keyboard.press(key);
    expect(await page.getByRole("tabpanel").getAttribute("id")).toBe("log");
    expect(await page.getAttribute(":focus", "aria-selected")).toBe("true");
  });
}

export function policyTests(visit) {
  test.each([
    [{ policy: "commission", commission: 0.3 }, "commission and tax take more"],
    [{ policy: "tax", tax: 0.2 }, "commission and tax take more"],
    [{ policy: "unitTax", unitTax: 10 }, "commission and tax take more"],
    [{ policy: "cap", cap: 220 }, "the cap holds prices down"],
    [{ policy: "boost", hotel: "Meadow", boost: 2 }, "Meadow’s rises"],
    [{ policy: "pin", hotel: "Old Mill" }, "Old Mill’s rises"],
    [{ policy: "merge", hotel: "Grand", partner: "Exchange" }, "one partner loses"],
    [{ policy: "remove", hotel: "Exchange" }, "turns fewer visitors away"],
  ])("%j shows its own controls, Node's numbers and their cause", async (policy, cause) => {
    await visit.open("policies", policy);
    const shown = await visit.page.$$eval("#policies .control:not([hidden]) [name]", (inputs) =>
      inputs.map(({ name }) => name),
    );
    expect(shown).toEqual(Object.keys(policy));
    await expectNodesNumbers(visit, "policies", policy);
    expect(await visit.page.textContent("#policies-why")).toMatch(cause);
  });

  test("a hotel cannot merge with itself", async () => {
    await visit.page.selectOption("#policies-policy", "merge");
    await visit.settled("policies");
    expect(await visit.page.evaluate("location.hash")).toMatch("hotel=Exchange&partner=Exchange");
    expect(await visit.verdict("policies")).toMatch("different hotels under “Hotel” and “Partner”");
    expect(await visit.page.isVisible("#policies .results")).toBe(false);
  });
}

export function frontierTests(visit) {
  async function rankers(table) {
    const [names, ...sides] = await Promise.all([1, 2, 3, 4].map((at) => visit.cells(table, at)));
    return names.map((name, row) => ({ name, gains: sides.map((side) => amount(side[row])) }));
  }

  test("its marks and choices follow from its numbers, which are the marketplace's", async () => {
    await visit.open("frontier");
    const held = await rankers("#frontier-held");
    const repriced = await rankers("#frontier-repriced");
    for (const table of ["#frontier-held", "#frontier-repriced"])
      await expectRowsAddUp(visit, table);
    expect(repriced).toContainEqual({ name: "0%, 1×", gains: [0, 0, 0] });
    for (const point of repriced) {
      const isBeaten = repriced.some(
        (other) => other !== point && other.gains.every((gain, side) => gain >= point.gains[side]),
      );
      expect([point.name, !isBeaten]).toEqual([point.name, point.name.endsWith("●")]);
    }

    const [naive, best] = Array.from(
      (await visit.verdict("frontier")).matchAll(/(\d+%) personalisation and (\S+×)/g),
      ([, share, weight]) => held.findIndex(({ name }) => name === `${share}, ${weight}`),
    );
    const most = (points) => Math.max(...points.map(({ gains }) => gains[0]));
    expect([held[naive].gains[0], repriced[best].gains[0]]).toEqual([most(held), most(repriced)]);
    expect(repriced[naive].gains[0]).toBeLessThan(0);

    const [percent, priceWeight] = held[best].name.split(", ").map(parseFloat);
    const state = await solveTown({ ...REFERENCE, personalisation: percent / 100, priceWeight });
    expect(repriced[best].gains).toEqual(within(0.1, Object.values(state.repriced).slice(0, 3)));

    await visit.page.selectOption("#frontier-objective", "hotels");
    await visit.settled("frontier");
    expect(await visit.verdict("frontier")).toMatch(/^To serve hotels, .* choose the same\.$/);
  });
}
