import { logistic, mean, Random } from "@twosided/core-math";
import { expect, test } from "vitest";
import { fitDemand, fitPrivateDemand } from "../src";

const draws = {
  logistic: (index, random) => Number(random.uniform() < logistic(index)),
  linear: (index, random) => 10 + index + random.normal(),
  poisson(index, random) {
    let count = 0;
    for (
      let product = random.uniform();
      product > Math.exp(-Math.exp(index));
      product *= random.uniform()
    )
      count++;
    return count;
  },
};

function sales(link, count, seed = 1) {
  const random = Random.fromSeed(seed);
  return Array.from({ length: count }, () => {
    const price = 20 + 80 * random.uniform();
    const age = 20 + 40 * random.uniform();
    return { price, age, bought: draws[link](1 - 0.03 * price + 0.02 * age, random) };
  });
}

const told = (link, epsilon, insecureSeed = 1) => ({
  demand: "bought",
  features: { price: [0, 120], age: [18, 90] },
  customer: null,
  link,
  demandRange: link === "logistic" ? undefined : [0, 40],
  epsilon,
  delta: 1e-8,
  insecureSeed,
});

test("a Poisson fit of two groups gives their log means and known errors", async () => {
  const fit = await fitDemand(
    { y: [1, 3, 6, 10], x: [0, 0, 1, 1] },
    { demand: "y", features: ["x"], link: "poisson" },
  );
  expect(fit.coefficients[1].estimate).toBeCloseTo(Math.log(4), 9);
  expect(fit.coefficients[1].stdError).toBeCloseTo(Math.sqrt(1 / 4 + 1 / 16), 7);
  expect(fit.logLikelihood).toBeCloseTo(
    4 * Math.log(2) + 16 * Math.log(8) - 20 - Math.log(6 * 720 * 3628800),
    9,
  );
});

test.each(Object.keys(draws))(
  "with a large budget the private %s fit is the ordinary one",
  async (link) => {
    const rows = sales(link, 3000);
    const plain = await fitDemand(rows, { demand: "bought", features: ["price", "age"], link });
    const fit = await fitPrivateDemand(rows, told(link, 1e4));
    expect(fit.converged).toBe(true);
    plain.coefficients.forEach(({ term, estimate, stdError }, i) => {
      expect(fit.coefficients[i].term).toBe(term);
      expect(Math.abs(fit.coefficients[i].estimate - estimate)).toBeLessThan(0.4 * stdError);
      expect(Math.abs(fit.coefficients[i].stdError / stdError - 1)).toBeLessThan(0.25);
    });
  },
);

test.each(Object.keys(draws))("private %s standard errors match the real errors", async (link) => {
  const squares = [];
  for (let seed = 0; seed < 20; seed++) {
    const { coefficients } = await fitPrivateDemand(sales(link, 4000, seed), told(link, 2, seed));
    squares.push(
      ...[-0.03, 0.02].map(
        (truth, i) => ((coefficients[i + 1].estimate - truth) / coefficients[i + 1].stdError) ** 2,
      ),
    );
  }
  expect(mean(squares)).toBeGreaterThan(0.3);
  expect(mean(squares)).toBeLessThan(1.7);
});

test("a customer with a thousand rows counts as one", async () => {
  const rows = sales("logistic", 2000).map((row, who) => ({ ...row, who }));
  const options = { ...told("logistic", 1e4), customer: "who" };
  const once = await fitPrivateDemand(rows, options);
  const often = await fitPrivateDemand([...rows, ...Array(1000).fill(rows[0])], options);
  expect(often.coefficients[1].estimate).toBeCloseTo(once.coefficients[1].estimate, 3);
});

test("too small a budget is flagged, and bad data are refused by row", async () => {
  const rows = sales("logistic", 200);
  const options = told("logistic", 0.1);
  expect((await fitPrivateDemand(rows, options)).converged).toBe(false);
  await expect(fitPrivateDemand(rows.with(4, { ...rows[4], age: 91 }), options)).rejects.toThrow(
    /"age", row 5/,
  );
  await expect(fitPrivateDemand(rows, { ...options, customer: undefined })).rejects.toThrow(
    /"customer" must be given/,
  );
  await expect(fitPrivateDemand(rows, { ...options, signal: AbortSignal.abort() })).rejects.toThrow(
    /abort/,
  );
  await expect(
    fitDemand({ y: [0, 0, 1, 1], x: [1, 2, 3, 4] }, { demand: "y", features: ["x"] }),
  ).rejects.toThrow(/perfectly/);
});
