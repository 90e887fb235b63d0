import { formatTable, renderPage, type Block, type Section } from "@twosided/report";
import { labelOf, PRICING_LABELS } from "../report/labels";
import { capitalised } from "../report/words";
import { constraintName, signed, withEnds } from "./finding";
import { DESIGNED_RANKER } from "./ranker";
import { DESIGNED, NAIVE, TODAY, TRIAL, type FrontierRow, type RankingDesign } from "./results";

const LABELS = new Map([
  [DESIGNED, "Designed"],
  [NAIVE, "Ignoring repricing"],
  [TODAY, "Today"],
]);

const SIDES = [
  ["consumerSurplus", "Consumer surplus"],
  ["profit", "Sellers' profit"],
  ["platformRevenue", "Platform revenue"],
] as const;
const SIDE_COLUMNS = SIDES.map(([key, label]) => ({ key, label }));
const UNITS =
  "Changes from today. Consumer surplus is a share of revenue, and the others are shares of their own value today.";

function nameOf(ranker: string): string {
  return LABELS.get(ranker) ?? labelOf(ranker);
}

function effectsTable(
  { rows, constraints }: RankingDesign,
  pricing: string,
): Extract<Block, { table: unknown }> {
  const table = rows
    .filter((row) => row.pricing === pricing)
    .map((row) => ({
      ranker: nameOf(row.ranker),
      status: row.status,
      ...Object.fromEntries(
        SIDES.map(([key]) => [key, withEnds(row[key], row.intervals[key], "\n")]),
      ),
      meets: row.meetsConstraints === null ? "unknown" : row.meetsConstraints ? "yes" : "no",
    }));
  return {
    caption: `${PRICING_LABELS[pricing]}. ${UNITS}`,
    table,
    columns: [
      { key: "ranker", label: "Ranker" },
      ...SIDE_COLUMNS,
      ...(constraints.length > 0 ? [{ key: "meets", label: "Meets the constraints" }] : []),
    ],
  };
}

function constraintsSection({ constraints, status }: RankingDesign): Section[] {
  const table = constraints
    .filter(({ ranker }) => ranker === DESIGNED)
    .map((row) => ({
      constraint: capitalised(constraintName(row)),
      status,
      atLeast: signed(row.atLeast),
      change: withEnds(row.estimate, row.interval, "\n"),
      holds: row.holds ? "yes" : "no",
    }));
  const columns = [
    { key: "constraint", label: "Constraint" },
    { key: "atLeast", label: "Least allowed" },
    { key: "change", label: "Change" },
    { key: "holds", label: "Holds" },
  ];
  const caption = "The designed ranker, after repricing.";
  return table.length > 0
    ? [{ heading: "Constraints", blocks: [{ caption, table, columns }] }]
    : [];
}

function seriesOf({ ranker, efficient }: FrontierRow): string {
  if (ranker !== TRIAL) return nameOf(ranker);
  return efficient ? "On the frontier" : "Behind the frontier";
}

function frontierSection({ frontier, ranges }: RankingDesign): Section {
  // Later points are drawn over earlier ones, so the named rankers go last.
  const order = ({ ranker, efficient }: FrontierRow): number =>
    ranker === TRIAL ? +efficient : ranker === DESIGNED ? 3 : 2;
  const points = frontier
    .toSorted((a, b) => order(a) - order(b))
    .map((row) => ({
      series: seriesOf(row),
      status: row.status,
      ...Object.fromEntries(SIDES.map(([key]) => [key, 100 * (row[key] ?? NaN)])),
    }));
  // A side that has nothing today has no change as a share of it.
  const shown = SIDES.slice(1).filter(([key]) => frontier.every((row) => row[key] !== null));
  const charts = shown.map(([key, label]): Block => ({
    chart: points,
    kind: "dot",
    x: "consumerSurplus",
    y: key,
    series: "series",
    colors: { "Behind the frontier": "#d0d3d8", "On the frontier": "#858b94", Today: "#000000" },
    reference: 0,
    xLabel: "Change in consumer surplus, % of revenue",
    yLabel: `${label}, % change`,
    caption: `${label} against consumer surplus, after repricing. Each dot is one ranker.`,
  }));
  const free = Object.keys(ranges);
  const table = frontier
    .filter(({ efficient, values }) => efficient && values)
    .sort((a, b) => (b.consumerSurplus ?? 0) - (a.consumerSurplus ?? 0))
    .map((row, index) => ({
      ranker: row.ranker === TRIAL ? `No. ${index + 1}` : nameOf(row.ranker),
      ...Object.fromEntries(free.map((name) => [`free ${name}`, String(row.values?.[name])])),
      status: row.status,
      ...Object.fromEntries(SIDES.map(([key]) => [key, signed(row[key])])),
    }));
  const columns = [
    { key: "ranker", label: "Ranker" },
    ...SIDE_COLUMNS,
    ...free.map((name) => ({ key: `free ${name}`, label: name })),
  ];
  return {
    heading: "The frontier",
    blocks: [
      "A ranker is on the frontier if no other that was tried is as good for consumers, sellers and the platform, and better for one. These figures are from the markets that chose the design, so they flatter it a little.",
      ...charts,
      ...(table.length > 0 ? [{ caption: `The family's frontier. ${UNITS}`, table, columns }] : []),
    ],
  };
}

/** A design may have been read back from its JSON, so this goes by what the policy saves. */
function rankerSection({ policy }: RankingDesign): Section[] {
  if (!policy) return [];
  const { model, ...rest } = JSON.parse(JSON.stringify(policy));
  const isBuiltIn = model?.format === DESIGNED_RANKER.format;
  const products = isBuiltIn ? Object.keys(model.productScores).length : 0;
  const score = isBuiltIn
    ? [
        products > 0
          ? `The score is this formula, plus a number for each of ${products} products, which the ranker's file holds.`
          : "The score is this formula.",
        { code: model.score },
        "The rest of the policy is:",
      ]
    : [];
  const source = model && !isBuiltIn && { model: typeof model === "string" ? model : "your own" };
  const code = JSON.stringify({ ...source, ...rest }, null, 2);
  return [{ heading: "The ranker", blocks: [...score, { code }] }];
}

/** One HTML page: the finding, the figures behind it, and the frontier. */
export function renderDesignReport(design: RankingDesign): string {
  const { finding, pricing, rows } = design;
  const effects = [pricing, "fixed"].map((one) => effectsTable(design, one));
  return renderPage({
    title: "A ranking designed with sellers' prices in view",
    sections: [
      { heading: "Finding", blocks: finding },
      ...(rows.length > 0 ? [{ heading: "Who gains", blocks: effects }] : []),
      ...constraintsSection(design),
      frontierSection(design),
      ...rankerSection(design),
    ],
  });
}

/** The finding and the table after repricing, for a terminal. */
export function renderDesignText(design: RankingDesign): string {
  const { caption, table, columns } = effectsTable(design, design.pricing);
  const shown = table.length > 0 ? [caption, formatTable(table, { format: "text", columns })] : [];
  return [...design.finding, ...shown].join("\n\n");
}
