import { mean, Random, standardDeviation, sum, takeRows } from "@twosided/core-math";
import { formatTable } from "@twosided/report";
import { describe, expect, it } from "vitest";
import {
  defineSearchDemand,
  fitLogit,
  loadLogit,
  loadSearchDemand,
  reducedFormPositionEffects,
} from "../src";
import { hotelLists } from "./hotels";

const lists = hotelLists(200, { length: 5, hotelCount: 20 });
const spec = {
  price: "price",
  slot: "slot",
  nights: "nights",
  visible: ["stars"],
  hidden: ["location"],
  searchCost: { knots: [], firstSlot: false },
};
const values = {
  outside: 1,
  price: -0.5,
  stars: 0.2,
  location: 0.3,
  searchCost: -1.5,
  "searchCost:logSlot": 0.2,
};
const without = (object, name) =>
  Object.fromEntries(Object.entries(object).filter(([key]) => key !== name));
const define = (options = {}, coefficients = { ...values, lambda: 0.4 }) =>
  defineSearchDemand(lists, { ...spec, ...options, coefficients });
const length = lists.search.indexOf(1);
const one = takeRows(lists, [...Array(length).keys()]);
const copies = takeRows(
  one,
  Int32Array.from({ length: 20_000 * length }, (_, i) => i % length),
);
copies.search = copies.search.map((_, i) => Math.floor(i / length));

const expectNear = (draws, expected) =>
  expect(Math.abs(mean(draws) - expected)).toBeLessThan(
    (4 * standardDeviation(draws)) / Math.sqrt(draws.length),
  );

it("refuses to predict where the integral would need more levels than memory holds", () => {
  const absurd = define({}, { ...values, searchCost: -1e6, lambda: 0.4 });
  expect(() => absurd.predict(one)).toThrow(/too near zero/);
});

const plainModels = [
  ["Gumbel errors", define()],
  [
    "normal errors and tastes",
    define({ errors: "normal", random: ["price"] }, { ...values, "sd(price)": 0.5 }),
  ],
  [
    "no outside option",
    define({ outsideOption: false }, { ...without(values, "outside"), lambda: 0.4 }),
  ],
];

describe.each([...plainModels, ["a free first click", define({ freeFirstClick: true })]])(
  "with %s",
  (name, model) => {
    const simulated = model.simulate(copies);

    it("predictions match literal searches", () => {
      const { clickProbability, purchaseProbability } = model.predict(one);
      for (let row = 0; row < length; row++) {
        const own = (flags) => flags.filter((_, i) => i % length === row);
        expectNear(own(simulated.clicked), clickProbability[row]);
        expectNear(own(simulated.purchased), purchaseProbability[row]);
      }
    });

    it("two draws of tastes for each search give the right totals", () => {
      const many = takeRows(copies, [...Array(2000 * length).keys()]);
      const rough = model.predict(many, { draws: 2, tolerance: 1e-3 }).purchaseProbability;
      model.predict(one).purchaseProbability.forEach((exact, row) => {
        expect(Math.abs(mean(rough.filter((_, i) => i % length === row)) / exact - 1)).toBeLessThan(
          0.0099,
        );
      });
      expect(() => model.predict(one, { draws: 2, sampling: "clicks" })).toThrow(/"draws" needs/);
    });

    it("five nodes for each taste keep each chance to 1%", () => {
      const [exact, rough] = [undefined, 5].map(
        (maxNodes) => model.predict(one, { maxNodes }).clickProbability,
      );
      exact.forEach((chance, row) =>
        expect(Math.abs(rough[row] / chance - 1)).toBeLessThan(0.0099),
      );
    });

    it("a looser tolerance is kept", () => {
      const [exact, rough] = [undefined, 1e-3].map((tolerance) =>
        model.predict(one, { tolerance }),
      );
      for (const part of ["clickProbability", "purchaseProbability"]) {
        const errors = exact[part].map((chance, row) => Math.abs(rough[part][row] / chance - 1));
        expect(Math.max(...errors)).toBeGreaterThan(0);
        expect(Math.max(...errors)).toBeLessThan(1e-3);
      }
    });

    if (name === "a free first click") return;

    it("surplus matches literal searches", () => {
      const { choiceUtility, searchCost } = model.surplus(one);
      expectNear(simulated.searches.choiceUtility, choiceUtility[0]);
      expectNear(simulated.searches.searchCost, searchCost[0]);
    });

    it("elasticities match finite differences of predictions", () => {
      const { own, groups } = model.elasticities(one, { by: "slot" });
      const [up, down] = [1.001, 0.999].map(
        (factor) =>
          model.predict({ ...one, price: one.price.with(1, factor * one.price[1]) })
            .purchaseProbability,
      );
      const expected = up.map((chance, row) => Math.log(chance / down[row]) / 0.002);
      expect(Math.abs(own[1] - expected[1])).toBeLessThan(0.00099);
      groups
        .filter(({ priceOf }) => priceOf === 2)
        .forEach(({ elasticity }, row) =>
          expect(Math.abs(elasticity - expected[row])).toBeLessThan(0.00099),
        );
    });
  },
);

describe("values in money", () => {
  const saved = define().toJSON();
  saved.coefficients.forEach((row, i) =>
    Object.assign(row, {
      stdError: Math.sqrt((saved.covariance[i][i] = 1e-4)),
      status: "estimated",
    }),
  );
  const model = loadSearchDemand(saved);

  it("carry the delta method's errors", () => {
    const [stars] = model.willingnessToPay();
    expect(stars.estimate).toBeCloseTo(0.4, 12);
    expect(stars.stdError).toBeCloseTo(0.4 * Math.hypot(0.01 / 0.2, 0.01 / 0.5), 8);
    expect(model.searchCosts({ slots: [1] })[0].estimate).toBeCloseTo(
      Math.log1p(Math.exp(-1.5)) / 0.5,
      12,
    );
    expect(model.perLambda()[0]).toMatchObject({ term: "price", estimate: -1.25 });
  });

  it("and coefficients print as a table", () => {
    expect(formatTable(model.summary(), { format: "markdown" })).toMatch(
      /\| price \| -0.5 \| 0.01 \| -50 \|/,
    );
  });

  it("give the price cut that makes up for a lower slot", () => {
    const costOnly = define({ beliefs: { rank: false, price: "none" } });
    const [cost, beliefs] = costOnly.positionEffects({ slots: [1] });
    const alone = takeRows(one, [0]);
    const lower = { ...alone, slot: [2], price: [alone.price[0] - cost.estimate] };
    expect(costOnly.predict(lower).clickProbability[0]).toBeCloseTo(
      costOnly.predict(alone).clickProbability[0],
      5,
    );
    expect(beliefs.estimate).toBeCloseTo(0, 12);
    expect(model.positionEffects({ slots: [1] })[1].estimate).toBeGreaterThan(0);
  });
});

describe("reduced-form position effects", () => {
  it("recover a linear effect from the searches in random order alone", () => {
    const random = Random.fromSeed(1);
    const randomOrder = copies.search.map((search) => +(search % 5 === 0));
    const clicked = copies.slot.map(
      (slot, row) => +(random.uniform() < (randomOrder[row] ? 0.5 - 0.05 * slot : 0.1 * slot)),
    );
    const log = { ...copies, randomOrder, clicked, purchased: clicked.map(() => 0) };
    const { effects, searches } = reducedFormPositionEffects(log, {
      slot: "slot",
      randomOrder: "randomOrder",
    });
    expect(searches).toBe(4000);
    expect(Math.abs(effects[0].estimate + 0.05)).toBeLessThan(3 * effects[0].stdError);
    expect(effects[0].stdError).toBeLessThan(0.01);
  });
});

describe("a mixed logit", () => {
  it("recovers its coefficients, with an outside option, and predicts after loading", async () => {
    const random = Random.fromSeed(1);
    const rows = [];
    for (let search = 0, taste = 0; search < 6000; search++) {
      if (search % 6 === 0) taste = 1 + 0.8 * random.normal();
      const shown = [0, 1, 2].map(() => ({
        search,
        person: Math.floor(search / 6),
        size: random.normal(),
        dollars: 200 * random.uniform(),
      }));
      const utilities = [
        ...shown.map(({ size, dollars }) => taste * size - 0.01 * dollars),
        -0.5,
      ].map((x) => x + random.gumbel());
      rows.push(
        ...shown.map((row, j) => ({ ...row, purchased: utilities[j] === Math.max(...utilities) })),
      );
    }
    const fit = await fitLogit(rows, {
      terms: ["size", "dollars"],
      random: ["size"],
      consumer: "person",
      draws: 30,
    });
    [1, -0.01, -0.5, 0.8].forEach((truth, k) =>
      expect(Math.abs(fit.coefficients[k].estimate - truth)).toBeLessThan(
        3 * fit.coefficients[k].stdError,
      ),
    );
    const { purchaseProbability } = loadLogit(JSON.stringify(fit)).predict(rows);
    expect(
      Math.abs(sum(purchaseProbability) / rows.filter(({ purchased }) => purchased).length - 1),
    ).toBeLessThan(0.015);
  });
});

describe("common shocks", () => {
  const model = define({ beliefs: { rank: false, price: "none" } });
  const run = (changes) => model.simulate({ ...copies, ...changes }, { commonShocks: true });
  const before = run({});

  it("leave the distribution of purchases as it is", () => {
    model.predict(one).purchaseProbability.forEach((chance, place) => {
      const bought = before.purchased.filter((_, row) => row % length === place);
      expectNear(bought, chance);
    });
  });

  it("keep every buyer of a product whose price alone falls", () => {
    const isFirst = (row) => row % length === 0;
    const after = run({ price: copies.price.map((price, row) => price - 0.3 * isFirst(row)) });
    const gained = Array.from(after.purchased, (now, row) => now - before.purchased[row]);
    expect(new Set(gained.filter((_, row) => isFirst(row)))).toEqual(new Set([0, 1]));
    expect(gained.some((gain, row) => !isFirst(row) && gain > 0)).toBe(false);
  });

  it("follow products, not slots", () => {
    const blind = define(
      { beliefs: { rank: false } },
      { ...values, "searchCost:logSlot": 0, lambda: 0.4 },
    );
    const [up, down] = [copies.slot, copies.slot.map((slot) => 10 - slot)].map((slot) =>
      blind.simulate({ ...copies, slot }, { commonShocks: true }),
    );
    expect(down.clickOrder).toEqual(up.clickOrder);
    expect(down.purchased).toEqual(up.purchased);
  });
});
