// The benchmark suite. docs/performance.md describes it, and docs/timings.md holds what it measures.
import { parseArgs } from "node:util";
import { closeBrowser } from "./harness/browser.js";
import { loadCases, SIZE_NAMES, selectRuns } from "./harness/catalogue.js";
import { measureCase } from "./harness/measure.js";
import { describeResult } from "./harness/page.js";
import { publish } from "./harness/results.js";

const USAGE = `Usage: npm run bench -- [options] [filters...]

Runs the cases whose names contain a filter, or all of them.

  --size <name>  small, usual or large; may be repeated (default: all three)
  --no-peers     time only Twosided, and leave the page as it is
  --no-write     leave the page as it is
  --list         print the cases' names
  --help`;

function refuse(message) {
  console.error(`${message}\n\n${USAGE}`);
  process.exit(2);
}

function readArguments() {
  const flags = ["no-peers", "no-write", "list", "help"].map((name) => [name, { type: "boolean" }]);
  const options = { ...Object.fromEntries(flags), size: { type: "string", multiple: true } };
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    refuse(error.message);
  }
}

const { values, positionals: filters } = readArguments();
const { size: sizes = SIZE_NAMES, list, help } = values;
const peers = !values["no-peers"];
const write = !values["no-write"];
if (help) {
  console.log(USAGE);
  process.exit();
}
if (sizes.some((size) => !SIZE_NAMES.includes(size))) refuse(`There is no such size: ${sizes}.`);

const cases = await loadCases();
if (list) {
  for (const { name, title, onRequest } of cases)
    console.log(`${name.padEnd(32)}${title}${onRequest ? " (only by name)" : ""}`);
  process.exit();
}
const runs = selectRuns(cases, filters, sizes);
if (runs.length === 0) refuse("No case matches. --list prints their names.");

const started = performance.now();
for (const { benchmark, size } of runs) {
  const result = await measureCase(benchmark, size, { withPeers: peers });
  console.log(describeResult(benchmark, result));
  if (result.error || result.peers?.some(({ agrees, error }) => error || agrees === false))
    process.exitCode = 1;
  // A machine that cannot run a case has no figure to replace the page's with.
  if (write && peers && !result.skipped) await publish(cases, result);
}
await closeBrowser();
console.log(`${runs.length} inputs in ${Math.round((performance.now() - started) / 1000)} s.`);
