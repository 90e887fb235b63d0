import type { Plugin } from "esbuild";
import { library } from "../../tsup.base";

/** Half of zod is its messages in other languages, which no package uses. */
const englishOnly: Plugin = {
  name: "english-only",
  setup: (build) =>
    build.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({ contents: "" })),
};

const base = library(
  ["src/index.ts", "src/internal.ts", "src/node.ts", "src/zod.ts"],
  ["src/platform/node.ts", "src/platform/browser.ts"],
);

export default {
  ...base,
  noExternal: [/^zod\b/, "ml-matrix"],
  // The CJS entries must share their classes and state, as the ESM ones do.
  splitting: true,
  esbuildPlugins: [...(base.esbuildPlugins ?? []), englishOnly],
};
