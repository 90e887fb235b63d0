import { toTable, TwosidedError, type TableInput } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { learnDesign } from "../design/design";
import { layOut, toStructure, valuesByTerm } from "../design/layout";
import { specificationShape } from "../design/options";
import { groupSearches } from "../design/searches";
import { withScrollCosts } from "../discovery/scroll-costs";
import { tasteRule } from "../likelihood/draws";
import { provenanceOf } from "../provenance";
import { SearchDemand } from "./search-demand";

const defineSchema = z.strictObject({
  ...specificationShape,
  /** A value for every term. */
  coefficients: z.record(z.string(), z.number()),
});

export type DefineOptions = z.input<typeof defineSchema>;

/** Gauss–Hermite nodes for one, two and three random terms. */
const NODES = [[], [21], [12, 7], [9, 5, 5]];

/** A model with stated coefficients. Its levels, fee rates and beliefs are learned from the lists. */
export function defineSearchDemand(lists: TableInput, options: DefineOptions): SearchDemand {
  const settings = parseOptions("defineSearchDemand", defineSchema, options);
  const table = toTable(lists);
  const searches = groupSearches(table, settings);
  const design = learnDesign(table, searches, settings);
  const layout = layOut(design);
  const values = valuesByTerm(layout, settings.coefficients, "coefficients");
  const absent = layout.parameters.flatMap(({ term }, i) =>
    values[i] === values[i] ? [] : [`"${term}"`],
  );
  if (absent.length > 0) {
    throw new TwosidedError("invalid-option", `Option "coefficients" lacks ${absent.join(", ")}.`);
  }
  const nodes = NODES[design.random.length];
  const integration = nodes ? { nodes } : { draws: 500 };
  const structure = toStructure(layout, values);
  return new SearchDemand({
    design: structure ? withScrollCosts({ design, structure, integration }, table) : design,
    outcomes: { clicked: "clicked", purchased: "purchased" },
    coefficients: layout.parameters.map(({ term }, i) => ({
      term,
      estimate: values[i],
      stdError: NaN,
      status: "fixed",
    })),
    covariance: layout.parameters.map(() => layout.parameters.map(() => 0)),
    logLikelihood: NaN,
    converged: true,
    diagnostics: {
      searches: searches.ids.length,
      sampling: "complete",
      ridge: false,
      impliedClickRate: NaN,
      standardErrors: "none",
      iterations: 0,
      setAside: 0,
      starts: [],
      integration,
      draws: tasteRule(integration, design.random.length).count,
      warnings: [],
    },
    provenance: provenanceOf(
      `model of ${design.discovery ? "search and discovery" : "sequential search"}`,
      settings,
    ),
  });
}
