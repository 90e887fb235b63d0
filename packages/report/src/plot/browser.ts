import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";

export function loadPlot(): { Plot: typeof Plot; parseHTML: typeof parseHTML } {
  return { Plot, parseHTML };
}
