import { build } from "esbuild";
import { keepLicences } from "./tsup.licences";

/**
 * For tsup's `onSuccess`. It makes a twin of each built worker that imports nothing: a page's
 * bundler copies a file that is named by URL, but does not follow its imports.
 */
export function browserWorkers(names: string[]): () => Promise<void> {
  return async () => {
    await build({
      entryPoints: names.map((name) => `dist/${name}.js`),
      entryNames: "[name].browser",
      outdir: "dist",
      bundle: true,
      minify: true,
      format: "esm",
      platform: "browser",
      target: "es2023",
      plugins: [keepLicences("THIRD-PARTY-LICENSES.browser.txt")],
      logLevel: "error",
    });
  };
}
