import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  findRoot,
  gaussHermite,
  gaussLegendre,
  halton,
  leastSquares,
  logNormalCdf,
  mean,
  normalCdf,
  normalQuantile,
  quantiles,
  Random,
  standardDeviation,
} from "../src";
import { cholesky, choleskyInverse, crossProducts, dot, softplus } from "../src/internal";

const draws = (count, draw) => Float64Array.from({ length: count }, draw);

describe("random streams", () => {
  it("have the moments of their distributions", () => {
    const random = Random.fromSeed(1);
    for (const [draw, centre, spread] of [
      [() => random.uniform(), 0.5, Math.sqrt(1 / 12)],
      [() => random.normal(), 0, 1],
      [() => random.gumbel(), 0.5772, Math.PI / Math.sqrt(6)],
    ]) {
      const values = draws(250_000, draw);
      expect(Math.abs(mean(values) - centre)).toBeLessThan((4 * spread) / 500);
      expect(standardDeviation(values) / spread).toBeCloseTo(1, 2);
    }
  });

  it("are uncorrelated across neighbouring seeds and labels", () => {
    const first = (seed, label) => Random.fromSeed(seed, label).normal();
    const bySeed = draws(40_000, (_, i) => first(i, 0) * first(i + 1, 0));
    const byLabel = draws(40_000, (_, i) => first(1, i) * first(1, i + 1));
    expect(Math.abs(mean(bySeed))).toBeLessThan(4 / 200);
    expect(Math.abs(mean(byLabel))).toBeLessThan(4 / 200);
  });

  it("resume from their state", () => {
    const random = Random.fromSeed(7, "a");
    random.normal();
    const resumed = Random.fromState(JSON.parse(JSON.stringify(random.state())));
    expect(draws(5, () => resumed.normal())).toEqual(draws(5, () => random.normal()));
  });

  it("shuffle into every order equally often", () => {
    const random = Random.fromSeed(2);
    const counts = {};
    for (let i = 0; i < 60_000; i++) {
      const order = random.shuffle([0, 1, 2]).join("");
      counts[order] = (counts[order] ?? 0) + 1;
    }
    expect(Object.keys(counts)).toHaveLength(6);
    for (const count of Object.values(counts)) expect(Math.abs(count - 10_000)).toBeLessThan(400);
  });
});

describe("quadrature", () => {
  const moment = ({ nodes, weights }, power) =>
    dot(
      weights,
      nodes.map((node) => node ** power),
    );

  it("is exact for polynomials", () => {
    expect(moment(gaussHermite(5), 8)).toBeCloseTo(105, 11);
    expect(moment(gaussLegendre(4), 7)).toBeCloseTo(1 / 8, 14);
  });

  it("gives Halton points", () => {
    expect([halton(6, 0), halton(5, 1), halton(1, 4)]).toEqual([3 / 8, 2 / 3 + 1 / 9, 1 / 11]);
  });
});

it("keeps special functions accurate in their tails", () => {
  // Mills' ratio: log Φ(−x) = −x²/2 − log(x√(2π)) + log(1 − 1/x² + 3/x⁴ − …).
  const series =
    -1250 - Math.log(50 * Math.sqrt(2 * Math.PI)) + Math.log(1 - 50 ** -2 + 3 * 50 ** -4);
  expect(logNormalCdf(-50)).toBeCloseTo(series, 8);
  expect(normalQuantile(0.975)).toBeCloseTo(1.959963984540054, 13);
  expect(normalQuantile(normalCdf(-20))).toBeCloseTo(-20, 10);
  expect([softplus(800), softplus(0)]).toEqual([800, Math.LN2]);
});

it("interpolates quantiles", () => {
  expect(quantiles([10, 1, 4, 2], [0, 0.5, 0.75, 1])).toEqual([1, 3, 5.5, 10]);
  expect(quantiles([1, Infinity, -Infinity], [0.25, 0.5, 1])).toEqual([-Infinity, 1, Infinity]);
  expect(quantiles([], [0.5])).toEqual([NaN]);
});

describe("roots", () => {
  it("are found to full precision", () => {
    const property = fc.property(
      fc.double({ min: -5, max: 5, noNaN: true }),
      fc.constantFrom(1, 3),
      (root, power) => {
        const found = findRoot((x) => Math.sinh(x - root) ** power, { lower: -6, upper: 9 });
        expect(found).toBeCloseTo(root, 13);
      },
    );
    fc.assert(property, { seed: 1 });
  });

  it("must be bracketed", () => {
    expect(() => findRoot((x) => x * x + 1, { lower: -1, upper: 1 })).toThrow(/bracketed/);
  });
});

describe("least squares", () => {
  const random = Random.fromSeed(3);
  const one = draws(200, () => 1);
  const dollars = draws(200, () => 1e5 + 1e3 * random.normal());
  const dummy = draws(200, () => random.integer(2));

  it("recovers coefficients of badly scaled columns", () => {
    const outcome = dollars.map((x, row) => 2 - 0.003 * x + 5 * dummy[row]);
    const { coefficients } = leastSquares(
      outcome,
      [one, dollars, dummy],
      ["one", "dollars", "dummy"],
    );
    [2, -0.003, 5].forEach((truth, term) => expect(coefficients[term] / truth).toBeCloseTo(1, 10));
  });

  it("names collinear terms", () => {
    const columns = [one, dollars, dummy, dummy.map((x) => 1 - x)];
    expect(() => leastSquares(dollars, columns, ["one", "dollars", "yes", "no"])).toThrow(
      '"no" is collinear with "one", "yes"',
    );
  });

  it("inverts by Cholesky, and refuses an indefinite matrix", () => {
    const products = crossProducts([one, dummy]);
    const inverse = choleskyInverse(cholesky(products, 2), 2);
    expect(dot(products.subarray(0, 2), inverse.subarray(0, 2))).toBeCloseTo(1, 12);
    expect(dot(products.subarray(0, 2), inverse.subarray(2))).toBeCloseTo(0, 12);
    expect(cholesky([1, 2, 2, 1], 2)).toBeNull();
  });
});
