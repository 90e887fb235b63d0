import { Random } from "@twosided/core-math";
import fc from "fast-check";
import { Matrix, SingularValueDecomposition } from "ml-matrix";
import { describe, expect, it } from "vitest";
import { factorItemProperties, sessionFeatures } from "../../src/sessions";
import { drafts, event, featuresAt, fromDrafts, properties } from "./logs.js";

describe("features", () => {
  it("do not change with any later event, nor with what was clicked", () => {
    fc.assert(
      fc.property(drafts, drafts, drafts, (past, [first, ...future], [other, ...otherFuture]) => {
        const clickout = { ...first, action: "clickout" };
        const [a, b] = [
          [...past, clickout, ...future],
          [...past, { ...clickout, reference: other.reference }, ...otherFuture],
        ].map((list) => featuresAt(sessionFeatures(fromDrafts(list), { properties }), past.length));
        expect(a.logPosition.length).toBeGreaterThan(0);
        expect(b).toEqual(a);
        expect(
          Object.values(a)
            .flat()
            .filter((value) => Math.abs(value) === Infinity),
        ).toEqual([]);
      }),
      { seed: 1, numRuns: 150 },
    );
  });

  it("do not depend on the order of the rows", () => {
    fc.assert(
      fc.property(drafts, fc.integer(), (list, seed) => {
        // Steps count within a session here, so that events of different sessions tie.
        const steps = {};
        const rows = fromDrafts(list).map((row) => ({
          ...row,
          step: (steps[row.session_id] = (steps[row.session_id] ?? 0) + 1),
        }));
        const shuffled = Random.fromSeed(seed).shuffle([...rows]);
        expect(sessionFeatures(shuffled).features).toEqual(sessionFeatures(rows).features);
      }),
      { seed: 2, numRuns: 50 },
    );
  });

  it("have the values worked out by hand", () => {
    const list = "10|20|30|40";
    const mine = { user_id: "me" };
    const rows = [
      event("other", 0, 1, "interaction item info", "20"),
      event("other", 5, 2, "clickout", "30", list),
      event("old", 50, 1, "clickout", "40", list, mine),
      event("now", 100, 1, "interaction item deals", "10", null, mine),
      event("now", 110, 2, "interaction item image", "20", null, mine),
      event("now", 110, 3, "interaction item image", "20", null, mine),
      event("now", 130, 4, "clickout", null, list, { ...mine, prices: "50|100|200|25" }),
    ];
    const features = featuresAt(sessionFeatures(rows), 6);
    const ln2 = Math.log(2);
    const ln3 = Math.log(3);
    const expected = {
      popularity: [0, 0, ln2, ln2],
      transition: [0, 0, 1, 0],
      imageCount: [0, ln3, 0, 0],
      dealsCount: [ln2, 0, 0, 0],
      imageRecency: [0, 1 - Math.log(21) / 14, 0, 0],
      isFirstItem: [1, 0, 0, 0],
      isLastItem: [0, 1, 0, 0],
      offsetFromLastItem: [-ln2, 0, ln2, ln3],
      dwell: [Math.log(11), Math.log(21), 0, 0],
      clickedEarlier: [0, 0, 0, ln2],
      timesPassedOver: [ln2, ln2, ln2, 0],
      priceRank: [1 / 3, 2 / 3, 1, 0],
      priceOverMedian: [-ln2 / 2, ln2 / 2, 1.5 * ln2, -1.5 * ln2],
    };
    for (const [name, values] of Object.entries(expected)) {
      expect(features[name], name).toHaveLength(values.length);
      // Log prices are kept to a thousandth.
      values.forEach((value, i) =>
        expect(Math.abs(features[name][i] - value), name).toBeLessThan(0.0015),
      );
    }
  });

  it("read any log through a mapping", () => {
    fc.assert(
      fc.property(drafts, (list) => {
        const rows = fromDrafts(list);
        const renamed = rows.map((row) => ({
          who: row.user_id,
          visit: row.session_id,
          ms: 1000 * row.timestamp,
          kind: row.action_type.toUpperCase(),
          sku: /^\d$/.test(row.reference) ? `sku-${row.reference}` : row.reference,
          shelf: row.impressions?.split("|").map((id) => `sku-${id}`),
          cost: row.prices?.split("|").map(Number),
          screen: row.device,
          n: row.step,
        }));
        const { features } = sessionFeatures(renamed, {
          columns: {
            user: "who",
            session: "visit",
            time: "ms",
            step: "n",
            action: "kind",
            reference: "sku",
            impressions: "shelf",
            prices: "cost",
            device: "screen",
          },
          actions: {
            "CLICKOUT ITEM": "clickout",
            "INTERACTION ITEM IMAGE": "image",
            "INTERACTION ITEM INFO": "info",
            "SEARCH FOR ITEM": "itemSearch",
            "FILTER SELECTION": "filter",
          },
          timeUnit: "milliseconds",
        });
        expect(features).toEqual(sessionFeatures(rows).features);
      }),
      { seed: 3, numRuns: 30 },
    );
  });
});

describe("irregular logs", () => {
  it("are handled and counted", () => {
    const { diagnostics, item, clicked } = sessionFeatures([
      event("a", 1, 1, "interaction item info", "unknown"),
      event("a", 1, 2, "interaction item image", "Miyako Airport"),
      event("a", 2, 3, "search for poi", "Newtown"),
      event("a", 3, 4, "clickout", "9", "1|2|1", { prices: "5|0|5" }),
      event("b", 3, 1, "share", "1"),
      event("b", 4, 2, "clickout", "1", "1|3"),
      event("c", 5, 1, "clickout", null, "4|1", { user_id: "user of a" }),
    ]);
    expect(diagnostics).toMatchObject({
      events: 7,
      clickouts: 3,
      openClickouts: 1,
      clickedItemNotListed: 1,
      referencesNotItems: 2,
      tiedTimestamps: 1,
      repeatedImpressions: 1,
      missingPrices: 1,
      unknownActions: { share: 1 },
      unknownItems: 5,
      unknownUsers: 2,
    });
    expect(item).toEqual(["1", "2", "1", "3", "4", "1"]);
    expect([...clicked]).toEqual([0, 0, 1, 0, NaN, NaN]);
  });

  it("count the items that the properties lack", () => {
    const rows = [event("a", 1, 1, "clickout", "1", "1|4|5")];
    expect(sessionFeatures(rows, { properties }).diagnostics.itemsWithoutProperties).toBe(1);
  });

  it("do not treat visitors without an id as one user", () => {
    const rows = ["a", "b"].map((id, time) =>
      event(id, time, 1, "clickout", "1", "1|2", { user_id: null }),
    );
    expect(featuresAt(sessionFeatures(rows), 1).clickedEarlier).toEqual([0, 0]);
  });

  it.each([
    [{ prices: "5" }, 'Column "prices", row 2: there are 1 prices for 2 items'],
    [{ prices: "5|cheap" }, '"cheap" is not a price'],
    [{ impressions: "1||2" }, "item 2 is empty"],
    [{ impressions: Array.from({ length: 1001 }, (_, i) => i) }, "the limit is 1000"],
    [{ timestamp: 1.5e12 }, "see the option timeUnit"],
    [{ timestamp: null }, 'Column "timestamp", row 2: the value is missing'],
    [{ session_id: "" }, 'Column "session_id", row 2'],
    [{ step: 1.5 }, 'Column "step", row 2'],
  ])("are refused where they cannot be read (%#)", (damage, message) => {
    const row = event("a", 1, 1, "clickout", "1", "1|2");
    expect(() => sessionFeatures([row, { ...row, ...damage }])).toThrow(message);
  });
});

describe("the truncated SVD", () => {
  it("matches ml-matrix's", () => {
    const random = Random.fromSeed(1);
    const names = [..."abcdefghijkl"];
    const dense = Array.from({ length: 60 }, () =>
      names.map((_, j) => +(random.uniform() < 0.2 + j / 20)),
    );
    const rows = dense.map((row, i) => ({
      item_id: i,
      properties: names.filter((_, j) => row[j]).reverse(),
    }));
    const ours = factorItemProperties(rows, { factors: 5 });
    const theirs = new SingularValueDecomposition(new Matrix(dense));
    expect(ours.singularValues).toHaveLength(5);
    ours.singularValues.forEach((value, k) => {
      expect(value).toBeCloseTo(theirs.diagonal[k], 10);
      const sign = Math.sign(ours.loadings[k][0] * theirs.rightSingularVectors.get(0, k));
      names.forEach((_, j) =>
        expect(ours.loadings[k][j]).toBeCloseTo(sign * theirs.rightSingularVectors.get(j, k), 9),
      );
      dense.forEach((_, i) =>
        expect(ours.factors[5 * i + k]).toBeCloseTo(
          sign * value * theirs.leftSingularVectors.get(i, k),
          9,
        ),
      );
    });
  });

  it("stops at the rank, and refuses an item given twice", () => {
    const table = { item_id: [1, 2], properties: ["a|b|a", "b|a"] };
    expect(factorItemProperties(table).singularValues).toEqual([expect.closeTo(2, 12)]);
    expect(() => factorItemProperties({ ...table, item_id: [1, 1] })).toThrow("also in row 1");
  });
});
