import { execFile } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, expect } from "vitest";
import { published, readJson, ROOT } from "../../scripts/workspaces.js";

/** A user's environment has none of the settings that npm and vitest give to their scripts. */
const USER_ENV = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^(npm_(?!config_(registry|cache|userconfig)$)|INIT_CWD|NODE_PATH|VITEST)/.test(name),
  ),
);

export async function run(cwd, command, args, env = {}) {
  const options = { cwd, env: { ...USER_ENV, ...env }, maxBuffer: 2 ** 26, timeout: 550_000 };
  return (await promisify(execFile)(command, args, options)).stdout;
}

/** A folder outside the checkout, which lasts as long as the test file. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "twosided-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function installInto(folder, specs, env) {
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), "{}");
  await run(
    folder,
    "npm",
    ["install", "--prefer-offline", "--no-audit", "--no-fund", ...specs],
    env,
  );
}

/** pnpm links only what a package declares. It asks the registry for siblings, unless overridden. */
export async function installByPnpm(folder, tarballs) {
  const links = Object.entries(tarballs).map(([name, path]) => [name, `file:${path}`]);
  const dependencies = Object.fromEntries(links);
  mkdirSync(folder);
  const manifest = { dependencies, pnpm: { overrides: dependencies } };
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));
  const flags = ["--prefer-offline", "--no-frozen-lockfile", "--config.hoist=false"];
  await run(folder, join(ROOT, "node_modules/.bin/pnpm"), ["install", ...flags]);
}

/** The worker modules that use.js brings, as an application would. */
export const OWN_WORKERS = ["welfare-worker", "square-worker"];

/** Runs a package's part of use.js in a project that has installed it. */
export async function expectToWork(folder, node, name, system, env) {
  for (const file of ["use", ...OWN_WORKERS])
    copyFileSync(new URL(`${file}.js`, import.meta.url), join(folder, `${file}.mjs`));
  const program = `
    import { createRequire } from "node:module";
    import { use } from "./use.mjs";
    const loaders = { import: (entry) => import(entry), require: createRequire(import.meta.url) };
    await use("${name}", loaders.${system});`;
  writeFileSync(join(folder, "main.mjs"), program);
  expect(await run(folder, node, ["main.mjs"], env)).toMatch(/^works\n$/m);
}

/** Every published command is linked in the project, and states its package's version. */
export async function expectCommands(folder) {
  for (const { bin = {}, version } of published) {
    for (const command of Object.keys(bin)) {
      const path = join(folder, "node_modules/.bin", command);
      expect(await run(folder, path, ["--version"])).toBe(`${version}\n`);
    }
  }
}

function expectWelfareTable({ welfare, provenance }) {
  const computed = welfare.filter(({ consumerSurplusChange }) =>
    Number.isFinite(consumerSurplusChange),
  );
  expect(new Set(computed.map(({ ranker }) => ranker)).size).toBe(5);
  expect(provenance.uses.map((method) => method.algorithm)).toContain("welfare table");
}

async function runModule(folder, node, source) {
  const program = `
    import * as study from "@twosided/hotel-study";
    const simulation = { market: "price-war", searches: 1500, destinations: 2, hotels: 8 };
    const { log } = await study.simulateMarket({ simulation });
    ${source}`;
  writeFileSync(join(folder, "study.mjs"), program);
  return run(folder, node, ["study.mjs"]);
}

/** The command reads its market from a file, because the one that it simulates is far larger. */
export async function expectStudyByCommand(folder) {
  const writeLog = `
    import { formatTable } from "@twosided/report";
    const names = Object.keys(log).filter((name) => /_|position/.test(name));
    const rows = Array.from(log.price, (_, row) => Object.fromEntries(names.map((name) => [name, log[name][row]])));
    process.stdout.write(formatTable(rows, { format: "csv" }));`;
  writeFileSync(join(folder, "log.csv"), await runModule(folder, process.execPath, writeLog));
  const flags = ["--destinations=1", "--draws=100"];
  await run(folder, "npm", ["exec", "--no", "--", "hotel-study", "log.csv", ...flags]);
  expect(readdirSync(join(folder, "out"))).toContain("report.html");
  expectWelfareTable(readJson(folder, "out/results.json"));
}

export async function expectStudyByImport(folder, node) {
  const source =
    "console.log(JSON.stringify(await study.runStudy(log, { destinations: [1], draws: 100 })));";
  expectWelfareTable(JSON.parse(await runModule(folder, node, source)));
}
