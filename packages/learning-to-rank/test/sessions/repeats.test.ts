import { Random } from "@twosided/core-math";
import { describe, expect, it } from "vitest";
import {
  fitSessionRecommender,
  loadSessionRecommender,
  sessionFeatures,
  simulateSessions,
} from "../../src/sessions";
import version1 from "../stored/sample.twosided-session-recommender.v1.json";
import { toRows } from "./logs.js";

const roles = { session: "v", time: "ms", action: "kind", reference: "sku", impressions: "shown" };
const buy = (v, ms, sku, more = {}) => ({
  v,
  ms,
  kind: "buy",
  sku,
  shown: ["a", "b", "c"],
  step: 1,
  key: `${v} at ${ms}`,
  ...more,
});
const open = (more) =>
  fitSessionRecommender(
    Array.from({ length: 12 }, (_, v) => buy(v, v, "bc"[v % 2])),
    {
      columns: { ...roles, ...more },
      actions: { buy: "clickout" },
      timeUnit: "milliseconds",
      models: ["logistic"],
    },
  );

it.each([{}, { step: "step" }, { id: "key" }])(
  "an event that comes twice in a batch counts once, with the roles %o",
  async (more) => {
    const shop = await open(more);
    const batch = [buy(20, 99, "a"), buy(21, 99, "a"), buy(20, 99, "a")];
    expect(shop.update(batch).repeatedEvents).toBe(1);
    expect(shop.update(batch)).toMatchObject({ repeatedEvents: 1, alreadyLearnt: 2 });
    expect(shop.popularity("a")).toBe(2);
  },
);

it("a log whose rows all come twice gives the features of the clean one", () => {
  const rows = toRows(simulateSessions({ sessions: 40, items: 50 }));
  const doubled = sessionFeatures(Random.fromSeed(1).shuffle([...rows, ...rows]));
  expect(doubled.features).toEqual(sessionFeatures(rows).features);
  expect(doubled.diagnostics.repeatedEvents).toBe(rows.length);
});

describe("an event with an id", () => {
  it("counts once when it is sent again with a later time, even after loading", async () => {
    const shop = await open({ id: "key" });
    shop.update([buy(20, 99, "a", { key: "x" })]);
    const loaded = await loadSessionRecommender(JSON.stringify(shop));
    expect(loaded.update([buy(20, 500, "a", { key: "x" }), buy(0, 0, "b")]).alreadyLearnt).toBe(2);
    expect(loaded.popularity("a")).toBe(1);
  });

  it("counts although it looks like another, or is older than all that is recalled", async () => {
    const shop = await open({ id: "key" });
    for (const key of ["1.1", "1.10", "7", "07", 7]) shop.update([buy(20, 99, "a", { key })]);
    expect(shop.popularity("a")).toBe(4);
    shop.update(Array.from({ length: 250 }, (_, i) => buy(30, 1000 + i, "b")));
    shop.update([buy(30, 100, "a")]);
    expect(shop.popularity("a")).toBe(5);
  });

  it("is not used up by being asked about, or by a refused batch", async () => {
    const shop = await open({ id: "key" });
    const asked = buy(20, 99, null);
    const answered = buy(20, 99, "a");
    expect(shop.recommend([asked, asked, answered])).toHaveLength(2);
    shop.update([asked]);
    expect(() => shop.update([answered, { ...answered, sku: "b" }])).toThrow(
      'Column "key", row 2: row 1 has the id "20 at 99" for another event',
    );
    shop.update([answered]);
    expect(shop.popularity("a")).toBe(1);
  });
});

it("a recommender of format version 1 loads whole, and is saved in version 2", async () => {
  const { memory, members, diagnostics } = JSON.parse(version1.saved);
  const again = JSON.parse(JSON.stringify(await loadSessionRecommender(version1.saved)));
  expect(again).toMatchObject({ formatVersion: 2, memory, members, diagnostics });
});
