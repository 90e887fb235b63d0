import { filterRows } from "@twosided/core-math";
import { describe, expect, it } from "vitest";
import { checkSearchLog, defineSearchDemand, fitSearchDemand, loadSearchDemand } from "../src";
import { hotelLists } from "./hotels";

const lists = hotelLists(40, { length: 6 });
const clicked = lists.slot.map((slot, row) => +(slot === 1 || row % 7 === 0));
const log = {
  ...lists,
  clicked,
  purchased: lists.slot.map((slot, row) => +(slot === 1 && lists.search[row] % 2 === 0)),
};
const model = { price: "price", slot: "slot", visible: ["stars"] };
const changed = (name, row, value) => ({ ...log, [name]: [...log[name]].with(row, value) });
const twoBookings = { ...changed("purchased", 1, 1), clicked: clicked.with(1, 1) };

describe("a bad log or option", () => {
  it.each([
    [[], {}, /no rows/],
    [log, { visible: ["pool"] }, /Column "pool" is missing/],
    [log, { slot: undefined }, /option "slot" must be given/],
    [log, { hiden: [] }, /unknown option "hiden"/],
    [changed("price", 4, "n/a"), {}, /"price", row 5: "n\/a" is not a number/],
    [changed("stars", 2, NaN), {}, /"stars", row 3: the value is missing/],
    [changed("slot", 0, 0), {}, /"slot", row 1: slots count from 1/],
    [twoBookings, {}, /row 2: search 0 has two bookings, here and in row 1/],
    [changed("purchased", 1, 1), {}, /row 2: search 0 has a booking without a click/],
    [
      changed("nights", 1, 9),
      { nights: "nights" },
      /"nights", row 2: the value changes within search 0/,
    ],
    [
      { ...log, order: clicked.map((x) => 2 * x) },
      { clickOrder: "order" },
      /must be numbered 1 to/,
    ],
    [changed("price", 7, 9e5), {}, /Extreme values .* "price": row 8 \(900000\)/],
    [
      { ...log, double: log.stars.map((x) => 2 * x) },
      { visible: ["stars", "double"] },
      /"double" is collinear with "stars"/,
    ],
    [
      { ...log, one: log.stars.map(() => 1) },
      { searchCost: { shifters: ["one"] } },
      /"searchCost:one" is collinear with "searchCost"/,
    ],
    [log, { random: ["pool"] }, /"random" names "pool", which is not one of: "outside", "price"/],
    [log, { fixed: { lambda: 1 } }, /sets "lambda" to 1, outside/],
    [log, { outsideOption: false }, /search 1 has no purchase/],
    [log, { estimator: "ghk" }, /needs normal errors/],
    [log, { errors: "normal", listShock: false }, /needs estimator "smoothed"/],
    [log, { starts: 1e12 }, /"starts"/],
    [log, { replicates: 1e12 }, /"replicates"/],
    [log, { maxIterations: 1e12 }, /"maxIterations"/],
    [log, { integration: { draws: 1e12 } }, /"integration/],
    [log, { integration: { nodes: Array(6).fill(100) } }, /may multiply to at most/],
    [log, { simulator: { draws: 1e12 } }, /"simulator.draws"/],
    [log, { product: "sku" }, /Column "sku" is missing/],
    [changed("product", 3, null), { product: "product" }, /"product", row 4: the id is missing/],
    [log, { product: "product", standardErrors: "bootstrap" }, /with "product", standard errors/],
    [log, { subset: "randomOrder" }, /needs a "randomOrder" column/],
  ])("is refused with its cause: %#", async (data, options, message) => {
    await expect(fitSearchDemand(data, { ...model, ...options })).rejects.toThrow(message);
  });

  it("keeps the spelling of categories", async () => {
    const labels = ["1.1", "1.10", 2n ** 60n, 2n ** 60n + 1n];
    const kind = Array.from(log.price, (_, row) => labels[row % 4]);
    const { coefficients } = await fitSearchDemand(
      { ...log, kind },
      { ...model, visible: [{ column: "kind", categorical: true }], maxIterations: 0 },
    );
    expect(coefficients.filter(({ term }) => term.startsWith("kind="))).toHaveLength(3);
  });

  it("can be checked without a fit", () => {
    expect(() => checkSearchLog(twoBookings)).toThrow(/two bookings/);
    expect(() => checkSearchLog(log, { slot: "slot" })).not.toThrow();
  });

  it("with extreme values is fitted once they are out of range, and they are counted", async () => {
    const options = {
      ...model,
      range: { price: [0, 100] },
      maxIterations: 0,
      standardErrors: "none",
    };
    const { diagnostics } = await fitSearchDemand(changed("price", 7, 9e5), options);
    expect(diagnostics).toMatchObject({ searches: 39, setAside: 1 });
  });

  it("with extreme values is checked as it was fitted, without them", async () => {
    const options = { ...model, maxIterations: 0, standardErrors: "none" };
    const spoilt = changed("price", 7, 9e5);
    const clean = filterRows(log, (row) => log.search[row] !== log.search[7]);
    const plain = await fitSearchDemand(clean, options);
    const ranged = await fitSearchDemand(spoilt, {
      ...options,
      range: { price: [-Infinity, 100] },
    });
    for (const fit of [ranged, loadSearchDemand(JSON.stringify(ranged))]) {
      expect(fit.fitByClicks(spoilt).counts).toEqual(plain.fitByClicks(clean).counts);
      expect(fit.fitBySlot(spoilt).slots).toEqual(plain.fitBySlot(clean).slots);
    }
  });

  it("with a search that the model cannot produce is refused by the check of clicks", () => {
    const coefficients = { price: -1, stars: 0, outside: 0, searchCost: -1, lambda: 0.5 };
    const searchCost = { knots: [], firstSlot: false };
    const stated = defineSearchDemand(lists, { ...model, slot: null, searchCost, coefficients });
    const price = log.price.map((value, row) => (log.search[row] === log.search[7] ? 9e5 : value));
    expect(() => stated.fitByClicks({ ...log, price }, { sampling: "clicks" })).toThrow(
      `gives search ${log.search[7]} no chance`,
    );
  });

  it("of a stated model names the coefficients that it lacks", () => {
    expect(() => defineSearchDemand(lists, { ...model, coefficients: { price: -1 } })).toThrow(
      /lacks "outside", "stars"/,
    );
  });
});
