import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

const folder = process.argv[2];
const counts = { passed: 0, failed: 0, skipped: 0 };

for (const line of readFileSync(join(folder, "outcomes"), "utf8").trim().split("\n")) {
  const [name, exitCode] = line.split(" ");
  const isBroken = exitCode !== "0";
  if (isBroken) console.log(`The check "${name}" failed.`);
  const path = join(folder, `${name}.json`);
  if (!existsSync(path)) {
    counts[isBroken ? "failed" : "passed"]++;
    continue;
  }
  const report = JSON.parse(readFileSync(path, "utf8"));
  counts.passed += report.numPassedTests;
  counts.skipped += report.numPendingTests + report.numTodoTests;
  // A run can break without a failing test, as when a file does not load.
  counts.failed += Math.max(report.numFailedTests, Number(isBroken));
}

const skipped = counts.skipped > 0 ? `, ${counts.skipped} skipped` : "";
console.log(`${counts.passed} passed, ${counts.failed} failed${skipped}`);
process.exitCode = counts.failed > 0 ? 1 : 0;
