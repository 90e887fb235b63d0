import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { simulateSessions } from "@twosided/learning-to-rank/sessions";
import { afterAll, expect, it } from "vitest";
import { chartTexts } from "../../../packages/report/test/figures.js";

const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "ladder-"));
const run = (...args) =>
  spawnSync(process.execPath, [cli, ...args, "--out", "."], { cwd: folder, encoding: "utf8" });
const read = (name) => readFileSync(join(folder, name), "utf8");
afterAll(() => rmSync(folder, { recursive: true }));

it("scores the ladder on a user's log, and answers the test file", () => {
  const log = simulateSessions({ sessions: 40 });
  const lines = log.session_id.map((_, row) => Object.values(log).map((column) => column[row]));
  writeFileSync(join(folder, "log.csv"), [Object.keys(log), ...lines].join("\n"));
  const test = [
    "u,s,1600000000,1,interaction item info,7,,,,,,",
    "u,s,1600000005,2,clickout item,,,,,,8|7,",
  ];
  writeFileSync(join(folder, "test.csv"), [Object.keys(log), ...test].join("\n"));

  const { status, stdout } = run("log.csv", "--test", "test.csv", "--threads", "1");
  expect(status).toBe(0);
  expect(stdout).toMatch(/Ensemble +0\.\d{3}/);
  expect(JSON.parse(read("results.json")).evaluation.metrics).toHaveLength(30);
  expect(read("report.html")).toMatch(
    /"lead">The ensemble is .* the order that was shown: its MRR/,
  );
  expect(chartTexts(read("report.html"), "Higher is better")).toEqual(
    expect.arrayContaining(["Displayed order", "Ensemble", "MRR"]),
  );
  expect(read("submission.csv").split("\n")[1]).toMatch(/^u,s,1600000005,2,(7 8|8 7)$/);
});

it("refuses an option that it would ignore", () => {
  expect(run("--truth", "truth.csv")).toMatchObject({
    status: 1,
    stderr: "Error: --truth needs a log file.\n",
  });
});
