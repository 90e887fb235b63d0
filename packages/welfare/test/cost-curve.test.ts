import { leastSquares, Random } from "@twosided/core-math";
import { expect, test } from "vitest";
import {
  costCurveOf,
  fitCostCurve,
  fitCostTable,
  fitShrunkCostCurve,
  fitTwoStageLeastSquares,
} from "../src/index";

const TRUTH = { low: [-0.4, 0.05], high: [0.3, 0.1] };

/** A cost shock lowers quantity, so least squares is biased. */
function simulate(rows: number, strength = 1, seed = 1) {
  const random = Random.fromSeed(seed);
  return Array.from({ length: rows }, (_, row) => {
    const shock = random.normal();
    const shifter = random.normal();
    const size = random.normal();
    const [stars, market] = [row % 2 ? "low" : "high", row % 7] as const;
    const quantity = 4 + strength * shifter - 0.7 * shock + 0.3 * size + 0.1 * market;
    const [linear, quadratic] = TRUTH[stars];
    const cost =
      1 + 0.5 * size + 0.2 * market + linear * quantity + quadratic * quantity ** 2 + 0.5 * shock;
    return { cost, quantity, stars: stars as string, market, size, shifter, copy: 2 * size };
  });
}

const options = {
  cost: "cost",
  quantity: "quantity",
  class: "stars",
  controls: ["size"],
  fixedEffects: ["market"],
  instruments: ["shifter", "copy"],
};

test("each class's curve is recovered, and a redundant instrument is listed", async () => {
  const fit = await fitCostCurve(simulate(12_000), options);
  expect(fit.classes).toHaveLength(2);
  for (const curve of fit.classes) {
    const [linear, quadratic] = TRUTH[curve.class as "low"];
    expect(curve.status).toBe("ok");
    expect(curve.linearStdError).toBeLessThan(0.1);
    expect(Math.abs(curve.linear - linear)).toBeLessThan(3 * curve.linearStdError);
    expect(Math.abs(curve.quadratic - quadratic)).toBeLessThan(3 * curve.quadraticStdError);
  }
  expect(fit.dropped).toEqual(["copy"]);
});

test("weak instruments and thin classes are flagged, and a thin class keeps a constant cost", async () => {
  const rows = simulate(400, 0.01);
  rows[0].stars = "rare";
  const fit = await fitCostCurve(rows, options);
  expect(fit.classes.map(({ status }) => status)).toEqual(["weak", "weak", "unidentified"]);
  expect(costCurveOf(fit, ["rare", "low"]).linear).toEqual(
    Float64Array.of(0, fit.classes[1].linear),
  );
  const none = await fitCostCurve(rows, { ...options, instruments: ["copy"] });
  expect(none.classes.map(({ linear }) => linear)).toEqual([null, null, null]);
});

test("the three steps are ordinary regressions, one after another", async () => {
  const rows = simulate(500).filter(({ stars }) => stars === "low");
  const [cost, quantity, shifter] = ["cost", "quantity", "shifter"].map((name) =>
    Float64Array.from(rows, (row) => row[name]),
  );
  const ones = cost.map(() => 1);
  const fitted = (outcome, columns) =>
    leastSquares(outcome, columns, []).residuals.map((left, row) => outcome[row] - left);
  const square = (values) => values.map((value) => value ** 2);
  const first = fitted(quantity, [ones, shifter]);
  const { coefficients } = leastSquares(
    cost,
    [ones, first, fitted(square(quantity), [square(first)])],
    [],
  );
  const { classes } = await fitCostCurve(rows, {
    cost: "cost",
    quantity: "quantity",
    instruments: ["shifter"],
    method: "three-step",
  });
  expect(classes[0].linear).toBeCloseTo(coefficients[1], 8);
  expect(classes[0].quadratic).toBeCloseTo(coefficients[2], 8);
});

test("absorbing two fixed effects equals fitting their dummies", async () => {
  const dummies = ["low", 1, 2, 3, 4, 5, 6];
  const rows = simulate(301).map((row) => ({
    ...row,
    ...Object.fromEntries(
      dummies.map((level) => [`is${level}`, Number(row.market === level || row.stars === level)]),
    ),
  }));
  const model = { outcome: "cost", endogenous: ["quantity"], instruments: ["shifter"] };
  const absorbed = await fitTwoStageLeastSquares(rows, {
    ...model,
    fixedEffects: ["market", "stars"],
  });
  const explicit = await fitTwoStageLeastSquares(rows, {
    ...model,
    exogenous: dummies.map((level) => `is${level}`),
  });
  expect(absorbed.coefficients[0].estimate).toBeCloseTo(explicit.coefficients.at(-1).estimate, 9);
  expect(absorbed.coefficients[0].stdError).toBeCloseTo(explicit.coefficients.at(-1).stdError, 9);
  expect(absorbed.firstStage[0].robustF).toBeCloseTo(explicit.firstStage[0].robustF, 6);
});

test("the cost table sets one curve for all beside one for each class", async () => {
  const { rows, pooled } = await fitCostTable(simulate(1000), options);
  const slopes = rows
    .filter(({ term }) => term.startsWith("quantity²"))
    .map(({ model, term }) => `${model}: ${term}`);
  expect(slopes).toEqual([
    "pooled: quantity²",
    "by class: quantity² × stars high",
    "by class: quantity² × stars low",
  ]);
  expect(pooled.classes[0].linear).toBe(pooled.classes[1].linear);
  expect(rows.find(({ term }) => term === "Observations").estimate).toBe(1000);
});

test("a class keeps its own curve only as far as it differs from the pooled one beyond noise", async () => {
  const classes = ["low", "high", "unseen"];
  const distinct = await fitShrunkCostCurve(simulate(12_000), { ...options, classes });
  const { pooled, byClass } = await fitCostTable(simulate(12_000), options);
  const [low, , unseen] = distinct.classes;
  const own = byClass.classes[1];
  const shared = pooled.classes[0];
  const gap = Math.max(
    Math.abs(own.linear - shared.linear) / own.linearStdError,
    Math.abs(own.quadratic - shared.quadratic) / own.quadraticStdError,
  );
  expect(low.ownShare).toBeGreaterThan(0.5);
  expect(low.ownShare).toBeCloseTo(1 - (2.394 / gap) ** 2, 4);
  expect(low.linear).toBeCloseTo(shared.linear + low.ownShare * (own.linear - shared.linear), 12);
  expect(unseen).toMatchObject({ rows: 0, ownShare: 0, linear: shared.linear, status: "ok" });

  const alike = simulate(4000)
    .filter(({ stars }) => stars === "high")
    .map((row, index) => ({ ...row, stars: index % 2 ? "low" : "high" }));
  const shares = async (more = {}) =>
    (await fitShrunkCostCurve(alike, { ...options, ...more })).classes.map((one) => one.ownShare);
  expect(await shares()).toEqual([0, 0]);
  expect(await shares({ ownShares: [0.5, 1] })).toEqual([0.5, 1]);
  await expect(shares({ ownShares: [1] })).rejects.toThrow("1 values for 2 classes");
});

test("a shrunk curve that bends down becomes a line, and one without instruments is unidentified", async () => {
  const rows = simulate(2000).map((row) => ({ ...row, cost: row.cost - 0.3 * row.quantity ** 2 }));
  const fit = await fitShrunkCostCurve(rows, options);
  const line = (await fitCostCurve(rows, { ...options, degree: 1, pooled: true })).classes[0];
  expect(fit.straightClasses).toEqual(["high", "low"]);
  for (const curve of fit.classes)
    expect(curve).toMatchObject({ linear: line.linear, quadratic: 0 });
  const bare = await fitShrunkCostCurve(rows, { ...options, instruments: ["copy"] });
  expect(bare.classes[0]).toMatchObject({ status: "unidentified", linear: null });
});

test.each([
  [{ cluster: "hotel", fixedEffects: ["market"] }],
  [{ fixedEffects: ["market", "season"] }],
  [{ standardErrors: "classical" as const, fixedEffects: ["hotel"] }],
])(
  "the curves by class equal one regression with every interaction written out: %j",
  async (errors) => {
    const classes = [0, 1, 2, 3, 4];
    const random = Random.fromSeed(2);
    const rows = simulate(600).map((row, index) => {
      const stars = random.integer(classes.length);
      const other = random.normal();
      return { ...row, stars, other, hotel: index % 40, season: index % 3 };
    });
    const crossed = (name, value, among = classes) =>
      among.map((stars) => {
        rows.forEach(
          (row, index) => (row[`${name}${stars}`] = row.stars === stars ? value(row, index) : 0),
        );
        return `${name}${stars}`;
      });
    const exogenous = [...crossed("is", () => 1, classes.slice(0, -1)), "size"];
    const excluded = ["shifter", "other"].map((name) => crossed(name, (row) => row[name]));
    const column = (name) => Float64Array.from(rows, (row) => row[name]);
    const dummies = errors.fixedEffects.flatMap((name, effect) =>
      [...new Set(column(name))]
        .slice(effect)
        .map((level) => column(name).map((value) => Number(value === level))),
    );
    const first = leastSquares(
      column("quantity"),
      [...dummies, ...[...exogenous, ...excluded.flat()].map(column)],
      [],
    );
    const squares = crossed("fitted", (row, index) => (row.quantity - first.residuals[index]) ** 2);
    const slopes = [1, 2].map((power) => crossed(`q${power}_`, (row) => row.quantity ** power));
    const { coefficients } = await fitTwoStageLeastSquares(rows, {
      ...errors,
      outcome: "cost",
      exogenous,
      endogenous: slopes.flat(),
      instruments: [...excluded.flat(), ...squares],
    });
    const fit = await fitCostCurve(rows, {
      ...options,
      ...errors,
      instruments: ["shifter", "other"],
    });
    const expectTerm = (term, estimate, stdError) => {
      const written = coefficients.find((coefficient) => coefficient.term === term);
      expect(estimate).toBeCloseTo(written.estimate, 8);
      expect(stdError).toBeCloseTo(written.stdError, 8);
    };
    fit.classes.forEach((curve, stars) => {
      expectTerm(slopes[0][stars], curve.linear, curve.linearStdError);
      expectTerm(slopes[1][stars], curve.quadratic, curve.quadraticStdError);
    });
    fit.coefficients
      .slice(0, 5)
      .forEach((one, i) => expectTerm(exogenous[i], one.estimate, one.stdError));
  },
);

test("two hundred classes each get their own slope, with errors that cover it", async () => {
  const random = Random.fromSeed(3);
  const rows = Array.from({ length: 8000 }, (_, row) => {
    const shifter = random.integer(10);
    const shock = random.normal();
    const stars = row % 200;
    const quantity = 15 - shifter - shock;
    return {
      stars,
      shifter,
      quantity,
      market: random.integer(10),
      cost: (stars / 20) * quantity + 3 * shock,
    };
  });
  const { classes } = await fitCostCurve(rows, {
    ...options,
    controls: [],
    instruments: ["shifter"],
    degree: 1,
  });
  const covered = classes.filter(
    (curve, stars) => Math.abs(curve.linear - stars / 20) < 2 * curve.linearStdError,
  );
  expect(covered.length).toBeGreaterThan(180);
  expect(covered.length).toBeLessThan(198);
});

test("classes are matched by their spelling", async () => {
  const rows = simulate(4000).map((row) => ({ ...row, stars: row.stars === "low" ? 1.1 : "1.10" }));
  const fit = await fitShrunkCostCurve(rows, { ...options, classes: ["1.1", "1.10", "1.100"] });
  expect(fit.classes.map(({ rows }) => rows)).toEqual([2000, 2000, 0]);
  expect([...(costCurveOf(fit, ["1.10", "1.1"]).linear as Float64Array)]).toEqual(
    [1, 0].map((index) => fit.classes[index].linear),
  );
});
