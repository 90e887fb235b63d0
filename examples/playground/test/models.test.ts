import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { guessColumns, termOf } from "../src/models/columns";
import { choose } from "../src/models/designers";
import { describeLog, fitLog, readLog } from "../src/models/log";
import { solveTown } from "../src/models/market";
import { sampleLog } from "../src/models/sample";
import { REFERENCE } from "../src/models/settings";
import { latestOnly } from "../src/page/latest";
import { roundParts } from "../src/page/rounding";

describe("the town", () => {
  test("nobody gains at the reference", async () => {
    const { held, repriced } = await solveTown(REFERENCE);
    const nothing = { visitors: 0, hotels: 0, platform: 0, taxes: 0 };
    expect([held, repriced]).toEqual([nothing, nothing]);
  });

  test("commission is a transfer at the old prices, and raises every price", async () => {
    const { held, hotels } = await solveTown({ ...REFERENCE, commission: 0.3 });
    expect(held.visitors).toBe(0);
    expect(held.platform).toBeGreaterThan(0);
    expect(held.hotels).toBeCloseTo(-held.platform, 9);
    for (const { price, referencePrice } of hotels) expect(price).toBeGreaterThan(referencePrice);
  });
});

describe("policies and the causes of prices", () => {
  const named = ({ hotels }, wanted) => hotels.find(({ name }) => name === wanted);
  const rise = ({ price, referencePrice }) => price - referencePrice;

  test.each([
    { ...REFERENCE, personalisation: 1, searchCost: 0.5 },
    { policy: "tax", tax: 0.3 },
  ])("the formula of the causes explains the solver's prices under %j", async (change) => {
    const { hotels } = await solveTown(change, "thorough");
    // The prices move by tens of dollars, and 16,000 visitors leave an error of a few.
    expect(Math.max(...hotels.map(rise))).toBeGreaterThan(20);
    for (const { causes } of hotels) expect(Math.abs(causes.rest)).toBeLessThan(5);
  });

  test("a tax on each night is a transfer at the old prices, and passes into prices", async () => {
    const { held, hotels } = await solveTown({ policy: "unitTax", unitTax: 20 });
    expect(held.taxes).toBeGreaterThan(0);
    expect(held.hotels + held.platform + held.taxes).toBeCloseTo(0, 9);
    for (const hotel of hotels) expect(Math.abs(rise(hotel) - 20)).toBeLessThan(2);
  });

  test("a cap alone explains the prices that it binds", async () => {
    const grand = named(await solveTown({ policy: "cap", cap: 250 }), "Grand");
    expect(grand.price).toBe(250);
    expect(grand.causes).toEqual({ fees: 0, visitors: 0, ranking: 0, rest: rise(grand) });
  });

  test("a pinned hotel is always first, and stops paying for its slot", async () => {
    const state = await solveTown({ policy: "pin", hotel: "Station" });
    for (const { hotel, chance } of state.topSlots) expect(chance).toBe(+(hotel === "Station"));
    const station = named(state, "Station");
    expect(station.causes.ranking).toBeGreaterThan(rise(station) / 2);
  });

  test("a merger changes nothing at the old prices, and raises the partners' prices", async () => {
    const state = await solveTown({ policy: "merge", hotel: "Grand", partner: "Meadow" });
    expect(Object.values(state.held)).toEqual([0, 0, 0, 0]);
    const raisers = state.hotels.filter(({ causes }) => causes.rest > 5);
    expect(raisers.map(({ name }) => name)).toEqual(["Grand", "Meadow"]);
  });

  test("a removed hotel has no price, and the others keep theirs in order", async () => {
    const state = await solveTown({ policy: "remove", hotel: "Exchange" });
    expect(named(state, "Exchange")).toMatchObject({ isRemoved: true, price: null });
    expect(state.held.visitors).toBeLessThan(0);
    for (const hotel of state.hotels.filter(({ isRemoved }) => !isRemoved)) {
      expect(rise(hotel)).toBeGreaterThan(0);
      expect(rise(hotel)).toBeLessThan(20);
    }
  });
});

test("a designer who foresees repricing picks no ranker that lacks an equilibrium", () => {
  const point = (held, repriced) => ({
    held: { visitors: held },
    repriced: repriced && { visitors: repriced },
  });
  const points = [point(5, null), point(4.9, -3), point(1, -1)];
  const [naive, near, best] = points;
  expect(choose(points, "visitors")).toEqual({ naive, nearNaive: [near], best });
});

test("rounded parts add up to their rounded total, and each stays within 1", () => {
  const part = fc.integer({ min: -9999, max: 9999 }).map((cents) => cents / 128);
  const total = (values) => values.reduce((sum, value) => sum + value, 0);
  const property = fc.property(fc.array(part, { maxLength: 8 }), (parts) => {
    const rounded = roundParts(parts);
    expect(total(rounded)).toBeCloseTo(Math.round(total(parts)), 9);
    rounded.forEach((value, i) => expect(Math.abs(value - parts[i])).toBeLessThan(1));
  });
  fc.assert(property, { seed: 1 });
});

describe("columns", () => {
  const table = (...names) =>
    Object.fromEntries(names.map((name) => [name, Float64Array.of(0, 1)]));

  test.each([
    [["srch_id", "click_bool", "booking_bool", "price_usd", "position", "random_bool"]],
    [["Search ID", "Clicked", "Was booked", "Nightly rate", "Rank", "Is random"]],
  ])("roles are guessed from %s", (names) => {
    expect(Object.values(guessColumns(table("other", ...names.toReversed())).roles)).toEqual(names);
  });

  test("ids and outcomes are not guessed as features", () => {
    const names = ["hotel_id", "stars", "click_score", "visitor_hist_starrating", "Review Score"];
    expect(guessColumns(table(...names)).features).toEqual(["stars", "Review Score"]);
  });

  test("text enters by level, and gaps by an indicator", () => {
    const columns = { area: ["north", "south"], stars: Float64Array.of(3, NaN) };
    expect(termOf(columns, "area")).toMatchObject({ categorical: true, missing: false });
    expect(termOf(columns, "stars")).toMatchObject({ categorical: false, missing: true });
  });

  test("a feature with a gap is kept, and one spoilt by text is named", async () => {
    const lines = sampleLog(200).csv.split("\n");
    lines[1] = lines[1].split(",").toSpliced(5, 2, "NA", "about 1").join();
    const log = await readLog(new Blob([lines.join("\n")]));
    const { roles, features } = describeLog(log);
    expect(features).toEqual(["stars"]);
    const { warnings } = await fitLog(log, { roles, features, range: {} });
    expect(warnings).toContain('Column "match" holds text, and is left out.');
  });

  test("a file past the limit is refused unread", async () => {
    await expect(readLog({ size: 201e6 })).rejects.toThrow("201 MB, and this page takes up to 200");
  });
});

test("requests made during a job are answered by one more run", async () => {
  const seen = [];
  const finish = [];
  const busy = [];
  let slider = 0;
  const job = () => new Promise((resolve) => (seen.push(slider), finish.push(resolve)));
  const request = latestOnly(job, (isBusy) => busy.push(isBusy));
  for (slider of [1, 2, 3, 4]) request();
  finish[0]();
  await expect.poll(() => seen).toEqual([1, 4]);
  expect(busy).toEqual([true]);
  finish[1]();
  await expect.poll(() => busy).toEqual([true, false]);
});
