import { expect, test } from "vitest";
import { readTable } from "@twosided/datasets";
import { fitSales } from "../src/markets";
import { runStudy } from "../src/study";

test("on cracker purchases the default beats objective perturbation, and the audit tells private from not", async () => {
  const { regret, audits } = await runStudy({
    sales: "../shared/data/pricing/Cracker.csv",
    demand: "choice",
    bought: ["nabisco"],
    price: "price.nabisco",
    features: ["feat.nabisco"],
    customer: "id",
    customers: 20_000,
    replicates: 1,
  });
  const final = (name) =>
    regret.findLast(({ policy, epsilon }) => policy === name && epsilon === 1).regret;
  expect(final("Default")).toBeLessThan(final("Objective perturbation"));
  const caught = audits.filter(
    (row) => (row.gaussianEpsilonLowerBound ?? row.epsilonLowerBound) > 1,
  );
  expect(new Set(caught.map(({ policy }) => policy))).toEqual(
    new Set(["Default, half the noise", "Optimistic, not private"]),
  );
});

test("loan offers at randomised rates give the slope of a logit with the experiment's controls", async () => {
  const categories = ["risk", "wave"];
  const offers = await readTable("../shared/data/pricing/loan-offers.csv.gz", {
    labels: categories,
  });
  const { fits } = await fitSales(
    offers,
    { demand: "applied", price: "offer4", features: [], categories },
    1,
  );
  const slope = (name) => fits.find(({ fit, term }) => fit === name && term === "offer4");
  expect(slope("not private").estimate).toBeCloseTo(-0.044, 3);
  expect(slope("not private").stdError).toBeCloseTo(0.007, 3);
  const { estimate, stdError } = slope("ε = 1");
  expect(Math.abs(estimate + 0.044)).toBeLessThan(2 * stdError);
});
