import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, expect, it } from "vitest";

const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "shop-cli-"));
const env = { ...process.env, TMPDIR: folder };
const run = (...args) =>
  spawnSync(process.execPath, [cli, ...args], { cwd: folder, env, encoding: "utf8" });
const read = (name) => readFileSync(join(folder, "out/shop", name), "utf8");
afterAll(() => rmSync(folder, { recursive: true }));

it("loses no outcome and counts none twice, although a server and the learner are killed", () => {
  expect(run("--visitors", "6000", "--epsilon", "5")).toMatchObject({ status: 0 });
  const { sales, learner, events, periods, cold, change } = JSON.parse(read("results.json"));
  expect(sales.baskets).toBe(6000);
  expect(learner).toMatchObject(sales);
  expect(learner.repeats).toBeGreaterThan(100);
  expect(events.filter(({ event }) => event.includes("killed"))).toHaveLength(2);

  const noticed = learner.rankingChanges.filter(({ visit }) => visit > change);
  expect(noticed[0].fell.filter((product) => cold.includes(product))).not.toEqual([]);
  const last = periods.at(-1);
  expect(last.goods / last.bestGoods).toBeGreaterThan(0.9);
  for (const { goods, bestGoods, pass, bestPass } of periods) {
    expect(Math.max(goods / bestGoods, pass / bestPass)).toBeLessThan(1 + 1e-6);
  }
  expect(read("report.html")).toContain("Best possible");
  expect(readdirSync(folder)).toEqual(["out"]);
});

it("refuses an absurd number of visitors at once", () => {
  expect(run("--visitors", "1e12")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/--visitors.*100000/),
  });
});
