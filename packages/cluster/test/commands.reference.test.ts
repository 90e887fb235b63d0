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

const SMALL = {
  "multi-purchase": ["--rounds", 500, "--replicates", 2],
  "private-pricing": ["--customers", 300, "--trials", 20],
};

const keptCount = (out) =>
  readdirSync(out, { recursive: true }).filter((name) => /[0-9a-f]{64}$/.test(name)).length;

it.each(Object.keys(SMALL))(
  "%s gives the same files after a kill and a Ctrl-C, on threads, and on a queue",
  async (name) => {
    const built = (file) => new URL(`../../../examples/${name}/dist/${file}`, import.meta.url);
    const newFolder = () => mkdtempSync(join(root, "out-"));
    const begin = (out, ...flags) =>
      startNode(built("cli.js"), [...SMALL[name], "--out", out, ...flags]);
    async function finish(out, ...flags) {
      const child = begin(out, ...flags);
      expect(await child.ended, child.output).toBe(0);
      expect(readdirSync(out)).toEqual(["report.html", "results.json"]);
      return { log: child.output, results: readFileSync(join(out, "results.json"), "utf8") };
    }
    const { results } = await finish(newFolder(), "--threads", 1, "--no-checkpoints");

    const out = newFolder();
    for (const [signal, threads] of [
      ["SIGKILL", 1],
      ["SIGINT", 2],
    ]) {
      const [before, child] = [keptCount(out), begin(out, "--threads", threads)];
      await until(() => keptCount(out) > before);
      expect(await stop(child, signal)).toBe(signal);
    }
    expect(await finish(out, "--threads", 2)).toEqual({
      log: expect.stringMatching(/Reused \d+/),
      results,
    });

    const { url } = await startServer(root, ["--requirepass", "s3cret"]);
    const queue = url.replace("//", "//:s3cret@");
    await Promise.all([1, 2].map(() => startWorkerProcess(queue, built("worker.js"))));
    expect(await finish(newFolder(), "--queue", queue)).toEqual({
      log: expect.not.stringContaining("s3cret"),
      results,
    });
    await stopAll();
  },
);
