import { describe, expect, test } from "vitest";
import { guessColumns, termOf } from "../src/models/columns";
import { describeLog, fitLog, readLog } from "../src/models/log";
import { solveTown } from "../src/models/market";
import { sampleLog } from "../src/models/sample";
import { REFERENCE } from "../src/models/settings";
import { latestOnly } from "../src/page/latest";

describe("the town", () => {
  test("nobody gains at the reference", async () => {
    const { held, repriced } = await solveTown(REFERENCE);
    const nothing = { visitors: 0, hotels: 0, platform: 0 };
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
    const { warnings } = await fitLog(log, { roles, features, priceLimits: [null, null] });
    expect(warnings).toContain('Column "match" holds text, and is left out.');
  });

  test("a file past the limit is refused unread", async () => {
    await expect(readLog({ size: 201e6 })).rejects.toThrow("201 MB, and this page takes up to 200");
  });
});

test("requests made during a job are answered by one more run", async () => {
  const [seen, finish, busy] = [[], [], []];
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
