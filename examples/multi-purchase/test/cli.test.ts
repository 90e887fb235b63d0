import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";

const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url));

it.each(["--rounds", "--replicates"])("refuses an absurd %s before any work", (flag) => {
  const run = spawnSync(process.execPath, [cli, flag, "1000000000000"], { encoding: "utf8" });
  expect(run.status).toBe(1);
  expect(run.stderr).toMatch(new RegExp(`${flag}.*from 2 to`));
});
