import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, expect, it } from "vitest";
import { loadCases } from "../harness/catalogue.js";

const folder = mkdtempSync(join(tmpdir(), "twosided-bench-"));
afterAll(() => rmSync(folder, { recursive: true }));

function bench(args, env = {}) {
  const script = fileURLToPath(new URL("../run.js", import.meta.url));
  const flags = ["--no-write", "--size", "small"];
  return spawnSync(process.execPath, [script, ...flags, ...args], {
    encoding: "utf8",
    env: { ...process.env, ...env },
  });
}

it("runs cases in Node, in Python and in Chromium, and says which peers are missing", () => {
  const { status, stdout } = bench(["ranking/score-dense", "welfare/two-stage", "browser/chart"], {
    PEER_RSCRIPT: join(folder, "no-R"),
  });
  expect(stdout).toMatch(/LightGBM: .*(same values|values within)/);
  expect(stdout).toMatch(/XGBoost: .*values within/);
  expect(stdout).toContain("AER: not installed");
  expect(stdout).toMatch(/browser\/chart 20 rows: [\d.]+ m?s/);
  expect(status).toBe(0);
});

it("refuses a filter that matches nothing", () => {
  expect(bench(["no-such-case"]).status).toBe(2);
});

const SLOW = /search\/(fit-(tastes|real)|refits)|welfare\/(frontier|table)|study\/(?!check)/;
const cases = (await loadCases()).filter(
  ({ name, prepare, measure, onRequest }) => prepare && !measure && !onRequest && !SLOW.test(name),
);

it.each(cases.map((one) => [one.name, one]))("%s still fits the library", async (_, benchmark) => {
  const [size] = benchmark.sizes;
  const tables = await benchmark.tables?.(size);
  const context = { size, threads: 1, folder, load: (name) => tables[name] };
  await benchmark.files?.(context);
  const result = await (await benchmark.prepare(context))();
  expect(result).toBeDefined();
  await benchmark.answer?.(result, context);
});
