import { realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { entriesOf, published, ROOT } from "../../scripts/workspaces.js";
import {
  expectCommands,
  expectStudyByCommand,
  expectStudyByImport,
  installInto,
  run,
  temporaryFolder,
} from "./project.js";

const folder = temporaryFolder();
const project = join(folder, "project");

beforeAll(async () => {
  // A repository of the working tree, so that changes are tested before they are committed.
  const repository = join(folder, "twosided.git");
  const git = (...args) =>
    run(ROOT, "git", [`--git-dir=${repository}`, `--work-tree=${ROOT}`, ...args]);
  await run(folder, "git", ["init", "--bare", repository]);
  await git("add", "--all");
  await git(
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@localhost",
    "commit",
    "--no-gpg-sign",
    "-m",
    "Test",
  );
  // The checkout's own build came from the same sources, and is not made a second time.
  const env = {
    TURBO_CACHE_DIR: process.env.TURBO_CACHE_DIR ?? realpathSync(join(ROOT, ".turbo/cache")),
  };
  await installInto(project, [`git+${pathToFileURL(repository)}`], env);
});

test("the git URL gives every package, from ESM and CJS", async () => {
  const program = `for (const entry of ${JSON.stringify(published.flatMap(entriesOf))}) {
    import(entry).then((library) => console.log(Object.keys(library).every((key) => key in require(entry))));
  }`;
  writeFileSync(join(project, "load.cjs"), program);
  const printed = await run(project, process.execPath, ["load.cjs"]);
  expect(printed).toBe("true\n".repeat(published.flatMap(entriesOf).length));
});

test("each command starts", () => expectCommands(project));

test("it runs the study by command", () => expectStudyByCommand(project));

test("it runs the study by import", () => expectStudyByImport(project, process.execPath));
