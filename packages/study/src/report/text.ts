import { formatTable, type Section } from "@twosided/report";
import type { LogCheck } from "../check";
import type { Estimates } from "../fit/estimates";
import type { MarketplaceResults } from "../results";
import { describeData, describeSetAside } from "./data-section";
import { count, PRICING_LABELS } from "./labels";
import { restingOn } from "./statuses";
import { layOutWelfare } from "./welfare-tables";

function wrap(paragraph: string): string {
  return paragraph.replace(/(.{1,99})(?: +|$)/g, "$1\n").trimEnd();
}

/** The welfare tables and the finding, for a terminal. */
export function renderText(
  { welfare, truth, finding, data }: MarketplaceResults,
  sections: Section[] = [],
): string {
  const pricings = [...new Set(welfare.map(({ pricing }) => pricing))];
  const tables = layOutWelfare(welfare, data.words, truth?.welfare).map(
    ({ caption, table, columns, reasons }, index) => {
      const pricing = pricings[index];
      const isEmpty = welfare.every(
        (row) => row.pricing !== pricing || row.status === "unidentified",
      );
      return isEmpty && index > 0
        ? wrap(`${PRICING_LABELS[pricing]}: unidentified. ${reasons[0]}`)
        : formatTable(table, { columns, caption });
    },
  );
  const further = sections.map(({ heading, blocks }) => {
    const parts = blocks.flatMap((block) => {
      if (typeof block === "string") return wrap(block);
      if (!("table" in block)) return [];
      const table = formatTable(block.table, { columns: block.columns });
      return block.caption ? [wrap(block.caption), table] : table;
    });
    return [heading, ...parts].join("\n");
  });
  return [...further, ...tables, `Finding\n${finding.map(wrap).join("\n")}`].join("\n\n");
}

const STEP_HEADINGS = {
  demand: "Search demand",
  platform: "The default ranking",
  costs: "Marginal costs",
  rankers: "New rankers",
  welfare: "Welfare",
};
const OUTLOOKS = { ok: "ready", weak: "will be weak", unidentified: "cannot be computed" };

/** What `checkMarketplace` found, for a terminal. */
export function renderCheck({ data, absent, steps }: LogCheck): string {
  const indented = (line: string): string => wrap(line).replace(/^/gm, "  ");
  return [
    [describeData(data), ...describeSetAside(data), ...absent].map(wrap).join("\n"),
    ...steps.map(({ step, status, reason, searches, notes }) =>
      [
        `${STEP_HEADINGS[step]}: ${OUTLOOKS[status]}, with ${count(searches)} searches`,
        ...[...notes, ...(reason ? [`Why: ${reason}`] : [])].map(indented),
      ].join("\n"),
    ),
    "The log and its config are valid. Nothing was fitted.",
  ].join("\n\n");
}

/** What a fit found, and how far to trust each step, for a terminal. */
export function renderEstimates(estimates: Estimates): string {
  const { data, demand, platform, costs, rankers } = estimates;
  const steps = Object.entries({ demand, platform, costs, rankers }).map(
    ([step, { status, reason }]) =>
      wrap(`${STEP_HEADINGS[step as keyof typeof STEP_HEADINGS]}: ${status}. ${reason ?? ""}`),
  );
  return [
    [describeData(data), ...describeSetAside(data)].map(wrap).join("\n"),
    ...(demand.coefficients
      ? [
          formatTable(restingOn(demand, demand.coefficients), {
            columns: [{ key: "term", exact: true }, "estimate", "stdError"],
          }),
        ]
      : []),
    steps.join("\n"),
  ].join("\n\n");
}
