import { createRequire } from "node:module";
import type * as browser from "./browser";

const load = createRequire(import.meta.url);

/** Loads the two libraries at the first chart, because they take longer than all else together. */
export const loadPlot: typeof browser.loadPlot = () => ({
  Plot: load("@observablehq/plot"),
  parseHTML: load("linkedom").parseHTML,
});
