// Each function here is for tsup's `onSuccess`. A bundler does not follow the imports of a file that
// is named by URL, so both make workers that import nothing.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build, type BuildOptions } from "esbuild";
import { keepLicences } from "./tsup.licences";

const SELF_CONTAINED: BuildOptions = {
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
  logLevel: "error",
};

/** Writes a twin of each built worker, for a page's bundler to copy. */
export async function browserWorkers(names: string[]): Promise<void> {
  await build({
    ...SELF_CONTAINED,
    entryPoints: names.map((name) => `dist/${name}.js`),
    entryNames: "[name].browser",
    outdir: "dist",
    platform: "browser",
    plugins: [keepLicences("THIRD-PARTY-LICENSES.browser.txt")],
  });
}

const EMBEDDED = "dist/workers.embedded.js";

/** A hash of all the built modules of the packages that a bundle draws on. */
function buildHash(inputs: string[]): string {
  const folders = inputs.filter((path) => !path.includes("node_modules")).map(dirname);
  const hash = createHash("sha256");
  for (const folder of [...new Set(folders)].sort()) {
    const names = readdirSync(folder).filter((name) => /^[^.]+\.js$/.test(name));
    for (const name of names.sort()) hash.update(readFileSync(join(folder, name)));
  }
  return hash.digest("hex");
}

async function dataUrl(name: string): Promise<string> {
  const { outputFiles, metafile } = await build({
    ...SELF_CONTAINED,
    entryPoints: [`dist/${name}.js`],
    platform: "node",
    // Checkpoints and error messages name classes.
    keepNames: true,
    banner: {
      js: `import { createRequire as requireFrom } from "node:module"; const require = requireFrom(process.execPath);`,
    },
    write: false,
    metafile: true,
    plugins: [keepLicences(`THIRD-PARTY-LICENSES.${name}.txt`)],
  });
  // The hash lets a worker stand for its package's code in checkpoints. The name keeps stacks short.
  const hash = buildHash(Object.keys(metafile.inputs));
  const source = `${outputFiles[0].text}// ${hash}\n//# sourceURL=twosided-${name}.js`;
  return `data:text/javascript;base64,${Buffer.from(source).toString("base64")}`;
}

/**
 * Writes the module that `#workers` names under the condition "module", which bundlers set and Node
 * does not. It holds the workers as data URLs, so that a bundled Node app needs no other file.
 * @param workers for each built worker, the functions that return its URL. A worker that starts
 * another comes after it.
 */
export async function embedWorkers(workers: Record<string, string[]>): Promise<void> {
  const urls: Record<string, string> = {};
  function write(): void {
    const lines = Object.entries(workers).flatMap(([name, [first, ...others]]) => [
      `export const ${first} = () => new URL("${urls[name] ?? "about:blank"}");`,
      ...others.map((other) => `export const ${other} = ${first};`),
    ]);
    writeFileSync(EMBEDDED, `${lines.join("\n")}\n`);
  }
  write();
  for (const name of Object.keys(workers)) {
    urls[name] = await dataUrl(name);
    write();
  }
}
