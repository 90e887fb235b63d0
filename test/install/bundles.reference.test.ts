// Bundles one app that uses every package, and runs it where no package is installed.
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { build } from "esbuild";
import { beforeAll, describe, expect, test } from "vitest";
import webpack from "webpack";
import { entriesOf, published, ROOT } from "../../scripts/workspaces.js";
import { OWN_WORKERS, run, temporaryFolder } from "./project.js";

const folder = temporaryFolder();
const source = join(folder, "source");
const entries = published.flatMap(entriesOf);
const USE = JSON.stringify(join(ROOT, "test/install/use.js"));

beforeAll(() => {
  mkdirSync(source);
  symlinkSync(join(ROOT, "node_modules"), join(source, "node_modules"));
  const start = (modules) => `const modules = { ${modules.join(", ")} };
    use(process.argv[2], (entry) => modules[entry]);`;
  const imports = entries.map((entry, at) => `import * as entry${at} from "${entry}";`);
  writeFileSync(
    join(source, "app.mjs"),
    `import { use } from ${USE}; ${imports.join("")}
    ${start(entries.map((entry, at) => `"${entry}": entry${at}`))}`,
  );
  writeFileSync(
    join(source, "app.cjs"),
    `const { use } = require(${USE});
    ${start(entries.map((entry) => `"${entry}": require("${entry}")`))}`,
  );
});

/** What the manual asks of an ESM bundle that uses a queue. */
const QUEUE_BANNER = {
  js: 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);',
};

const byEsbuild = (entry, format, outfile, banner) =>
  build({
    banner,
    entryPoints: [entry],
    outfile,
    format,
    bundle: true,
    minify: true,
    platform: "node",
    logLevel: "error",
  });

async function byWebpack(entry, path) {
  const stats = await promisify(webpack)({
    entry,
    target: "node20",
    mode: "production",
    optimization: { minimize: false },
    output: { path, filename: "app.cjs", chunkFilename: "[id].cjs" },
  });
  expect(stats.toJson({ all: false, errors: true }).errors).toEqual([]);
  // Webpack would keep the path of a worker in the checkout, which is gone once the app is deployed.
  expect(readFileSync(join(path, "app.cjs"), "utf8")).not.toContain(pathToFileURL(ROOT).href);
}

const bundlers = [
  [
    "esbuild, as ESM",
    "app.mjs",
    async (to) => {
      await byEsbuild(join(source, "app.mjs"), "esm", join(to, "app.mjs"));
      await byEsbuild(join(source, "app.mjs"), "esm", join(to, "queue.mjs"), QUEUE_BANNER);
    },
    "queue.mjs",
  ],
  [
    "esbuild, as CJS",
    "app.cjs",
    (to) => byEsbuild(join(source, "app.mjs"), "cjs", join(to, "app.cjs")),
  ],
  [
    "esbuild, from CJS",
    "app.cjs",
    (to) => byEsbuild(join(source, "app.cjs"), "cjs", join(to, "app.cjs")),
  ],
  ["webpack", "app.cjs", (to) => byWebpack(join(source, "app.mjs"), to)],
];

describe.for(bundlers)("bundled by %s", ([, app, bundle, queueApp = app]) => {
  const deployed = join(folder, "deployed");

  beforeAll(async () => {
    rmSync(deployed, { recursive: true, force: true });
    await bundle(deployed);
    for (const name of OWN_WORKERS)
      await byEsbuild(join(ROOT, `test/install/${name}.js`), "esm", join(deployed, `${name}.mjs`));
  });

  test.for(published)("$name works, on threads if it has any", async ({ name }) => {
    const file = name === "@twosided/cluster" ? queueApp : app;
    const printed = await run(deployed, process.execPath, [file, name], {
      HAS_NETWORK_LIBRARY: "1",
    });
    expect(printed).toMatch(/^works\n$/m);
  });
});
