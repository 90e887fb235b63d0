import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { median } from "@twosided/core-math";
import { fitMarketplace } from "@twosided/study";
import { afterAll, beforeAll, expect, test } from "vitest";
import { blocksOf, readPages, ROOT } from "./pages";
import { standInsFor } from "./stand-ins";

const page = readPages().find(({ path }) => path === "docs/python-and-r.md");
const root = mkdtempSync(join(tmpdir(), "twosided-languages-"));
afterAll(() => rmSync(root, { recursive: true }));

let files, expected;
beforeAll(async () => {
  files = await standInsFor('"shop.csv" "shop.yaml"');
  for (const [name, text] of Object.entries(files)) writeFileSync(join(root, name), text);
  const config = join(root, "shop.yaml");
  const marketplace = await fitMarketplace(join(root, "shop.csv"), { config, levels: [] });
  const policies = { dearer: { commission: 0.2 } };
  const { rows } = await marketplace.evaluate(policies, { pricing: ["constant-cost"] });
  expected = {
    surplus: rows[1].consumerSurplusChange,
    cost: median(marketplace.costs.flatMap(({ cost }) => cost ?? [])),
    stdError: marketplace.demand.coefficients.find(({ term }) => term === "price").stdError,
  };
});

/** Runs the page's script in a folder where the command is installed, and gives what it printed. */
async function run(program, script) {
  const folder = mkdtempSync(join(root, "project-"));
  mkdirSync(join(folder, "node_modules/.bin"), { recursive: true });
  symlinkSync(join(ROOT, "packages/study/dist/cli.js"), join(folder, "node_modules/.bin/twosided"));
  writeFileSync(join(folder, "shop.csv"), files["shop.csv"]);
  writeFileSync(
    join(folder, script),
    blocksOf(page, "file").find(({ file }) => file === script).code,
  );
  const { stdout } = await promisify(execFile)(program, [script], { cwd: folder });
  return (pattern) => Number(stdout.match(pattern)?.[1]);
}

// The scripts' own readers and writers round the prices' last digits.
function expectLibrarysNumbers(printed) {
  expect(printed(/dearer +constant-cost +\w+ +(\S+)/) / expected.surplus).toBeCloseTo(1, 2);
  expect(printed(/Median cost: (\S+)/) / expected.cost).toBeCloseTo(1, 2);
}

test("the round trip from Python gives the library's numbers", async () => {
  const printed = await run(process.env.PEER_PYTHON ?? "python3", "study.py");
  expectLibrarysNumbers(printed);
  expect(Math.abs(printed(/mine +fixed +\w+ +(\S+)/))).toBeGreaterThan(0);
});

test("the round trip from R gives the library's numbers", async () => {
  const printed = await run(process.env.RSCRIPT ?? "Rscript", "study.R");
  expectLibrarysNumbers(printed);
  expect(printed(/error of price: (\S+)/) / expected.stdError).toBeCloseTo(1, 2);
});
