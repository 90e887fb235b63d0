import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { fitMarketplace, loadDesignedRanker, simulateMarketplace } from "../../study/dist/index.js";
import { startNode, startServer, startWorkerProcess, stop, stopAll, until } from "./processes";

const root = mkdtempSync(join(tmpdir(), "twosided-design-"));
afterAll(async () => {
  await stopAll();
  rmSync(root, { recursive: true });
});

const built = (file) => new URL(`../../study/dist/${file}`, import.meta.url);
const read = (...path) => readFileSync(join(root, ...path), "utf8");

it("designs the same ranker when killed and finished on a queue, and writes files that work", async () => {
  const shop = await simulateMarketplace({ searches: 3000, categories: 2, months: 3, products: 4 });
  const options = { config: shop.config, ranking: shop.truth.ranking, levels: [], draws: 100 };
  const marketplace = await fitMarketplace(shop.log, options);
  writeFileSync(join(root, "marketplace.json"), JSON.stringify(marketplace));
  writeFileSync(
    join(root, "goal.yaml"),
    "weights: { utility: 1, price: [-1, 1], noise: [0.5, 2] }",
  );
  const twosided = (...args) => startNode(built("cli.js"), args);
  const begin = (out, ...flags) =>
    twosided(
      "design",
      root,
      join(root, "goal.yaml"),
      "--out",
      join(root, out),
      "--at-least",
      "profit=-0.03",
      "--rounds",
      3,
      ...flags,
    );
  async function finish(child) {
    expect(await child.ended, child.output).toBe(0);
    return child.output;
  }

  expect(await finish(begin("whole", "--no-checkpoints"))).toContain("Trying rankers: 4 of 4");
  const killed = begin("resumed", "--threads", 1);
  await until(() => killed.output.includes("Trying rankers: 2 of 4"));
  await stop(killed);
  const server = await startServer(root);
  await startWorkerProcess(server.url, built("worker.js"), { flags: [] });
  expect(await finish(begin("resumed", "--queue", server.url))).toMatch(/Took \d+ finished steps/);
  expect(await server.statistic("cmdstat_rpush:calls")).toBeGreaterThan(10);
  expect(read("resumed", "design.json")).toBe(read("whole", "design.json"));
  expect(readdirSync(join(root, "resumed")).join()).not.toContain("checkpoint");

  const { goal, rows } = JSON.parse(read("whole", "design.json"));
  expect(goal.atLeast).toEqual({ profit: -0.03 });
  const { consumerSurplus, intervals } = rows.findLast(({ ranker }) => ranker === "designed");
  expect(intervals.consumerSurplus.lower).toBeLessThan(consumerSurplus);
  const policy = join(root, "whole", "policy.json");
  await finish(twosided("evaluate", root, policy, "--intervals", "none", "--pricing", "fixed"));
  const ranker = loadDesignedRanker(read("whole", "ranker.json"));
  const served = await marketplace.evaluate(
    { designed: { model: ranker } },
    { intervals: "none", pricing: ["fixed"] },
  );
  const [, written] = JSON.parse(read("results.json")).welfare;
  expect(written.consumerSurplusChange).not.toBe(0);
  expect(written.consumerSurplusChange).toBe(served.rows[1].consumerSurplusChange);
  const slots = ranker.rank(shop.log);
  expect(Array.from(slots.subarray(0, 4)).sort()).toEqual([1, 2, 3, 4]);
});
