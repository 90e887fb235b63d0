import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkPackage, createPackageFromTarballData } from "@arethetypeswrong/core";
import { publint } from "publint";
import ts from "typescript";
import { beforeAll, describe, expect, test } from "vitest";
import { entriesOf, published, ROOT } from "../../scripts/workspaces.js";
import {
  expectCommands,
  expectStudyByCommand,
  expectStudyByImport,
  expectToWork,
  installByPnpm,
  installInto,
  run,
  temporaryFolder,
} from "./project.js";

const NODES = { "this Node": process.execPath, "the current LTS": process.env.LTS_NODE };
const folder = temporaryFolder();
const packs = {};

beforeAll(async () => {
  const names = published.map(({ name }) => `--workspace=${name}`);
  const listed = await run(ROOT, "npm", [
    "pack",
    "--json",
    `--pack-destination=${folder}`,
    ...names,
  ]);
  for (const pack of JSON.parse(listed)) packs[pack.name] = pack;
});

const tarballOf = (name) => join(folder, packs[name].filename);

function withSiblings(name) {
  const { dependencies = {} } = published.find((workspace) => workspace.name === name);
  return [
    name,
    ...Object.keys(dependencies)
      .filter((other) => other in packs)
      .flatMap(withSiblings),
  ];
}

/** What a strict project finds wrong with its imports of `entries`, and within their declarations. */
function typeErrors(project, entries) {
  const imports = entries.map((entry, at) => `export * as entry${at} from "${entry}";`);
  const mistake = `import { cite } from "${entries[0]}";\n// @ts-expect-error\nconst n: number = cite({}).bibtex;`;
  const files = ["types.mts", "types.cts"].map((name) => join(project, name));
  for (const file of files) writeFileSync(file, [...imports, mistake].join("\n"));
  const program = ts.createProgram(files, {
    strict: true,
    module: ts.ModuleKind.Node16,
    target: ts.ScriptTarget.ES2022,
    types: [],
  });
  return program
    .getSourceFiles()
    .filter(({ fileName }) => files.includes(fileName) || /@twosided\/[^/]+\/dist/.test(fileName))
    .flatMap((file) => program.getSemanticDiagnostics(file))
    .map(
      ({ file, messageText }) =>
        `${file.fileName}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`,
    );
}

describe.for(published)("$name", (workspace) => {
  const { name } = workspace;
  const project = join(folder, name.split("/")[1]);

  beforeAll(async () => {
    await installInto(project, [...new Set(withSiblings(name))].map(tarballOf));
  });

  test("holds its licence and README, and the licences of what it bundles", () => {
    const files = packs[name].files.map(({ path }) => path);
    expect(files).toEqual(expect.arrayContaining(["LICENSE", "README.md"]));
    const read = (path) => readFileSync(join(project, "node_modules", name, path), "utf8");
    expect(read("LICENSE")).toBe(readFileSync(join(ROOT, "LICENSE"), "utf8"));
    const bundled = files
      .filter((path) => path.endsWith(".js"))
      .flatMap(
        (path) =>
          read(path).match(
            /(?<=^\/\/ \S*node_modules\/)(@[^/]+\/)?[^/]+(?!\S*node_modules)(?=\/)/gm,
          ) ?? [],
      );
    for (const library of new Set(bundled))
      expect(read("dist/THIRD-PARTY-LICENSES.txt").split("\n")).toContain(library);
  });

  test("passes publint and attw", async () => {
    const bytes = new Uint8Array(readFileSync(tarballOf(name)));
    const { messages } = await publint({ pack: { tarball: bytes.buffer }, level: "warning" });
    expect(messages).toEqual([]);
    expect((await checkPackage(createPackageFromTarballData(bytes))).problems).toEqual([]);
  });

  test("has its types, from ESM and CJS", () => {
    expect(typeErrors(project, entriesOf(workspace))).toEqual([]);
  });

  describe.for(Object.entries(NODES))("on %s", ([, node]) => {
    test.for(["import", "require"])("works alone by %s", async (system) => {
      expect(node, "Set LTS_NODE to the path of that Node").toBeDefined();
      await expectToWork(project, node, name, system);
    });
  });

  if (name === "@twosided/learning-to-rank") {
    test("trains a network once the library that it names is installed", async () => {
      await run(project, "npm", ["install", "--prefer-offline", "--no-audit", "@jax-js/jax@0.1"]);
      for (const system of ["import", "require"])
        await expectToWork(project, process.execPath, name, system, { HAS_NETWORK_LIBRARY: "1" });
    });
  }

  if (name === "@twosided/hotel-study") {
    test("runs the study by command", () => expectStudyByCommand(project));
    test("runs the study by import, on the current LTS", () =>
      expectStudyByImport(project, NODES["the current LTS"]));
  }
});

describe("installed by pnpm", () => {
  const project = join(folder, "pnpm");
  beforeAll(() =>
    installByPnpm(
      project,
      Object.fromEntries(published.map(({ name }) => [name, tarballOf(name)])),
    ),
  );

  test.for(published)("$name works", ({ name }) =>
    expectToWork(project, process.execPath, name, "import"),
  );

  test("each command starts", () => expectCommands(project));
});
