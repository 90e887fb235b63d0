import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, expect, test } from "vitest";

const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "marketplace-"));
afterAll(() => rmSync(folder, { recursive: true }));

const command = (out, threads) => [
  cli,
  "--days",
  "4",
  "--replicates",
  "4",
  "--epsilons",
  "1",
  "--threads",
  threads,
  "--out",
  join(folder, out),
];
const results = (out) => readFileSync(join(folder, out, "results.json"), "utf8");

test("a killed study resumes on two threads, to the bits of an unbroken one on one", async () => {
  expect(spawnSync(process.execPath, command("whole", "1")).status).toBe(0);

  const killed = spawn(process.execPath, command("broken", "1"));
  killed.stderr.on("data", (text) => /markets: 2 of/.test(text) && killed.kill("SIGKILL"));
  await once(killed, "exit");
  expect(readdirSync(join(folder, "broken"))).not.toContain("results.json");

  const resumed = spawnSync(process.execPath, command("broken", "2"), { encoding: "utf8" });
  expect(resumed.stderr).toMatch(/^\[.*\] Simulating markets: [23] of 4/);
  expect(results("broken")).toBe(results("whole"));
  expect(readdirSync(join(folder, "broken"))).toEqual([
    ".twosided.json",
    "report.html",
    "results.json",
  ]);
});

test("a bad option is named", () => {
  const args = [cli, "--epsilons", "1,none", "--out", folder];
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  expect(status).toBe(1);
  expect(stderr).toMatch(/--epsilons .* must be a number/);
});
