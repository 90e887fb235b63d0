import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { startNode, startServer, startWorkerProcess, stop, stopAll, until } from "./processes";

const root = mkdtempSync(join(tmpdir(), "twosided-"));
afterAll(async () => {
  await stopAll();
  rmSync(root, { recursive: true });
});

const built = (name, file) => new URL(`../../../examples/${name}/dist/${file}`, import.meta.url);
const COMMANDS = {
  "multi-purchase": { small: ["--rounds", 500, "--replicates", 2] },
  "private-pricing": { small: ["--customers", 300, "--trials", 20] },
  "hotel-study": { script: new URL("small-hotel-study.js", import.meta.url) },
};

const keptCount = (out) =>
  readdirSync(out, { recursive: true }).filter((name) => /[0-9a-f]{64}$/.test(name)).length;

it.each(Object.keys(COMMANDS))(
  "%s, killed on one thread, interrupted on two and finished on a queue, gives the same results",
  async (name) => {
    const { script = built(name, "cli.js"), small = [] } = COMMANDS[name];
    const begin = (out, ...flags) => startNode(script, [...small, "--out", out, ...flags]);
    async function finish(out, ...flags) {
      const child = begin(out, ...flags);
      expect(await child.ended, child.output).toBe(0);
      expect(readdirSync(out).join()).not.toContain("checkpoint");
      return { log: child.output, results: readFileSync(join(out, "results.json"), "utf8") };
    }
    const [whole, out] = [1, 2].map(() => mkdtempSync(join(root, "out-")));
    const expected = await finish(whole, "--threads", 2, "--no-checkpoints");

    for (const [signal, threads] of Object.entries({ SIGKILL: 1, SIGINT: 2 })) {
      const before = keptCount(out);
      const child = begin(out, "--threads", threads);
      await until(() => keptCount(out) > before + 1);
      expect(await stop(child, signal)).toBe(signal);
    }

    const server = await startServer(root, ["--requirepass", "s3cret"]);
    const queue = server.url.replace("//", "//:s3cret@");
    await Promise.all(
      [1, 2].map(() => startWorkerProcess(queue, built(name, "worker.js"), { flags: [] })),
    );
    const { log, results } = await finish(out, "--queue", queue);
    expect(results).toBe(expected.results);
    expect(log).toMatch(/(Reused|Took) \d+/);
    expect(log).not.toContain("s3cret");
    expect(await server.statistic("cmdstat_rpush:calls")).toBeGreaterThan(10);
    await stopAll();
  },
);
