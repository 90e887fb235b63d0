import type { Options } from "tsup";
import { keepLicences } from "./tsup.licences";

/**
 * Builds the public entries with types, and the internal ones (workers, commands) without.
 * A package's devDependencies are bundled, since Node loads one file far faster than a hundred.
 * All packages share the one bundled zod in core-math, and depend on zod itself only for its types.
 */
export function library(publicEntries: string[], internalEntries: string[] = []): Options {
  return {
    entry: [...publicEntries, ...internalEntries],
    dts: { entry: publicEntries },
    format: ["esm", "cjs"],
    target: "es2023",
    external: [/^#/, "@twosided/core-math"],
    noExternal: [/^zod\b/],
    esbuildPlugins: [
      {
        name: "shared-zod",
        setup: (build) =>
          build.onResolve({ filter: /^zod$/ }, () => ({
            path: "@twosided/core-math/zod",
            external: true,
          })),
      },
      keepLicences("THIRD-PARTY-LICENSES.txt"),
    ],
    // CJS needs the shim for import.meta.url. The one for ESM imports from Node, and breaks browsers.
    shims: true,
    esbuildOptions(options, { format }) {
      if (format === "esm") options.inject = [];
    },
    sourcemap: true,
    clean: true,
  };
}
