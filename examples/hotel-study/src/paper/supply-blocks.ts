// The distribution of marginal costs, and Table 7.5.
import type { Block } from "@twosided/report";
import type { StudyResults } from "../study";
import { figure, grid, HUNDRED } from "./blocks";
import { FEWEST_COSTS } from "./estimates";

const CLASSES = ["2 or fewer", "3", "4", "5"];
const HEADER = ["Variable", "Pooled", "Two-star", "Three-star", "Four-star", "Five-star"];
const SLOPES = { q: "quantity", "q²": "quantity²" };
/** Each with its decimal places. */
const STATISTICS = {
  Observations: 0,
  "Degrees of freedom": 0,
  RMSE: 3,
  "R²": 3,
  "Adjusted R²": 3,
  "Least first-stage F": 0,
};

const KAYE = [
  ["Intercept", "-0.307", "0.527", "1.022", "1.484", "3.685"],
  ["", "(0.503)", "(0.614)", "(0.124)", "(0.114)", "(0.134)"],
  ["q", "-0.198", "-0.091", "-0.036", "-0.091", "-1.287"],
  ["", "(0.037)", "(0.072)", "(0.094)", "(0.092)", "(0.149)"],
  ["q²", "0.033", "-0.016", "0.033", "0.026", "0.199"],
  ["", "(0.008)", "(0.012)", "(0.032)", "(0.028)", "(0.051)"],
  ["Two/three-star", "0.577"],
  ["", "(0.088)"],
  ["Four-star", "1.010"],
  ["", "(0.086)"],
  ["Five-star", "2.688"],
  ["", "(0.111)"],
  ["Observations", "3,492", "3,492"],
  ["Degrees of freedom", "3,437", "3,429"],
  ["RMSE", "0.783", "0.761"],
  ["R²", "0.638", "0.660"],
  ["Adjusted R²", "0.632", "0.654"],
  ["First-stage F", "103", "103"],
];

function ourLines({ table = [], status }: StudyResults["costCurve"]): string[][] {
  const find = (model: string, term: string): (typeof table)[number] | undefined =>
    table.find((row) => row.model === model && row.term === term);
  const ofClass = (term: string, name: string): string => `${term} × costClass ${name}`;
  const money = (value?: number | null): string => figure((value ?? NaN) / HUNDRED, 3);
  // Slopes shrink as markets grow, so they keep significant digits.
  const slope = (value?: number | null): string =>
    figure(+((value ?? NaN) / HUNDRED).toPrecision(3));
  // The markets' effects take the place of one class's intercept, which is then 0.
  const intercept = (model: string, name: string): number =>
    find("by class", ofClass("quantity", name))
      ? (find(model, ofClass("intercept", name))?.estimate ?? 0)
      : NaN;
  const overLowest = (model: string, name: string): string =>
    money(intercept(model, name) - intercept(model, CLASSES[0]));
  return [
    ["Intercept", "–", ...CLASSES.map((name) => overLowest("by class", name))],
    ...Object.entries(SLOPES).flatMap(([label, term]) => {
      const byClass = CLASSES.map((name) => find("by class", ofClass(term, name)));
      const rows = [find("pooled", term), ...byClass];
      return [
        [label, ...rows.map((row) => slope(row?.estimate))],
        ["", ...rows.map((row) => (row?.stdError ? `(${slope(row.stdError)})` : ""))],
      ];
    }),
    ...CLASSES.slice(1).map((name, i) => [HEADER[i + 3], overLowest("pooled", name)]),
    ...Object.entries(STATISTICS).map(([term, digits]) => [
      term,
      ...["pooled", "by class"].map((model) =>
        term === "RMSE"
          ? money(find(model, term)?.estimate)
          : figure(find(model, term)?.estimate, digits),
      ),
    ]),
    ["Status", ...HEADER.slice(1).map(() => status)],
  ];
}

export function costTables({ costCurve }: StudyResults): Block[] {
  const ours =
    "Ours: marginal cost in $100s a room-night, with q in room-nights of one sub-period of the log. Each market has its own effect, so intercepts are measured from that of two stars. The four classes are one regression. Standard errors, in brackets, ignore the first two stages.";
  return [
    grid("table-7-5", ours, HEADER, ourLines(costCurve)),
    grid("table-7-5-kaye", "Kaye's. The slides do not give the unit of q.", HEADER, KAYE),
  ];
}

export function costChart({ paper, costs }: StudyResults): Block {
  return {
    name: "paper-cost-distribution",
    chart: (paper?.costDensity ?? []).map(({ costClass, cost, density }) => ({
      status: costs.status,
      stars: `${costClass} stars`,
      cost: cost / HUNDRED,
      density: density * HUNDRED,
    })),
    kind: "line",
    x: "cost",
    y: "density",
    series: "stars",
    xLabel: "Marginal cost ($100s a room-night)",
    yLabel: "Density",
    reference: 0,
    caption: `Marginal costs by star rating, for the classes with at least ${FEWEST_COSTS} costs. Each series is cut at its 5th and 95th percentiles.`,
  };
}
