import { expect, it } from "vitest";
import { renderReport } from "../src/report";
import { syntheticShops } from "../src/shops";
import { compareLearners } from "../src/study";

it("follows six learners, whose regret grows and varies from run to run", async () => {
  const shops = syntheticShops();
  const regret = await compareLearners([shops[0], shops.at(-1)], { rounds: 300, replicates: 3 });
  expect(regret.filter(({ round }) => round === 300)).toHaveLength(12);
  regret.forEach((row, i) => {
    if (row.round === 300) expect(row.upper / row.lower).toBeGreaterThan(1.001);
    if (row.round > 1) expect(row.regret).toBeGreaterThanOrEqual(regret[i - 1].regret);
  });
  expect(renderReport({ rounds: 300, replicates: 3, regret })).toContain("50 products, contextual");
});
