import { expect, test } from "vitest";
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
  expect(final("Default")).toBeLessThan(final("Objective perturbation") / 2);
  for (const { policy, epsilonLowerBound } of audits)
    expect(epsilonLowerBound > 1, policy).toBe(/tenth|not private/.test(policy));
});
