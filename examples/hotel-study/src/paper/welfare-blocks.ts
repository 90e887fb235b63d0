// Table 5, its two variants, and the chart of its surplus.
import type { Block } from "@twosided/report";
import type { StudyRow } from "@twosided/study";
import { LEVELS, PRICING_LABELS, rowAt, sentencesOf } from "@twosided/study/internal";
import { figure, grid, HUNDRED } from "./blocks";

const RANKERS = ["baseline", ...LEVELS];
const HEADER = ["Outcomes", "Baseline", "Features", "Query", "Personalized", "Most personalized"];
const LABELS = {
  quantity: "Quantity",
  revenue: "Gross booking revenue ($100s)",
  profit: "Hotel profits ($100s)",
  platformRevenue: "Approx. platform revenue ($100s)",
  consumerSurplusChange: "Δ Consumer surplus ($100s)",
  choiceUtilityChange: "Δ Choice utility ($100s)",
  searchCostChange: "Δ Search cost ($100s)",
};
type Measure = keyof typeof LABELS;

/** By ranker, with money in hundreds of dollars. */
type Outcomes = Record<Measure, number[]>;

const KAYE: Outcomes = {
  quantity: [517.6, 495.2, 494.8, 494.2, 494.3],
  revenue: [1830.09, 1825.62, 1829.0, 1827.9, 1829.79],
  profit: [974.02, 1020.0, 1021.2, 1021.32, 1022.03],
  platformRevenue: [183.01, 182.56, 182.9, 182.79, 182.98],
  consumerSurplusChange: [0, -27.37, -62.97, -66.19, -92.02],
  choiceUtilityChange: [0, -75.16, -124.19, -118.06, -158.5],
  searchCostChange: [0, 47.79, 61.22, 51.88, 66.48],
};
const MEASURES = Object.keys(LABELS) as Measure[];

const CAPTIONS = {
  "cost-curve": "with star-level economies of scale and soft capacity constraints",
  "constant-cost": "with new prices and a fixed marginal cost",
  fixed: "with fixed prices",
};

function outcomesAt(rows: StudyRow[], pricing: string): Outcomes {
  const of = (measure: Measure): number[] =>
    RANKERS.map((ranker) => {
      const value = rowAt(rows, ranker, pricing)?.[measure] ?? NaN;
      return measure === "quantity" ? value : value / HUNDRED;
    });
  return Object.fromEntries(MEASURES.map((measure) => [measure, of(measure)])) as Outcomes;
}

function surplusPercent({ consumerSurplusChange, revenue }: Outcomes): number[] {
  return consumerSurplusChange.map((change) => (100 * change) / revenue[0]);
}

function linesOf(outcomes: Outcomes): string[][] {
  const change = (values: number[]): number[] => values.map((x) => 100 * (x / values[0] - 1));
  const line = (label: string, values: number[], digits: number): string[] => [
    label,
    ...values.map((value) => figure(value, digits)),
  ];
  return [
    ...MEASURES.map((key) => line(LABELS[key], outcomes[key], key === "quantity" ? 1 : 2)),
    line("Δ Quantity (%)", change(outcomes.quantity), 1),
    line("Δ Hotel profits (%)", change(outcomes.profit), 1),
    line("Δ Surplus (% of revenue)", surplusPercent(outcomes), 1),
  ];
}

/** One end of the interval of a row's change in surplus, in percent of the baseline's revenue. */
function surplusEnd(
  row: StudyRow | undefined,
  end: "lower" | "upper",
  { revenue }: Outcomes,
): number {
  return (row?.intervals?.consumerSurplusChange?.[end] ?? NaN) / revenue[0];
}

function ourTable(rows: StudyRow[], pricing: keyof typeof CAPTIONS): Block {
  const own = RANKERS.map((ranker) => rowAt(rows, ranker, pricing));
  const outcomes = outcomesAt(rows, pricing);
  const ends = (["lower", "upper"] as const).map((end) => [
    `  90% interval, ${end} end`,
    ...own.map((row) => figure(surplusEnd(row, end, outcomes), 1)),
  ]);
  return grid(`table-5-${pricing}`, `Ours, ${CAPTIONS[pricing]}`, HEADER, [
    ...linesOf(outcomes),
    ...(own.some((row) => row?.intervals) ? ends : []),
    ["Status", ...own.map((row) => row?.status ?? "")],
  ]);
}

function surplusChart(rows: StudyRow[]): Block {
  const bars = (series: string, outcomes: Outcomes, pricing?: string): object[] =>
    surplusPercent(outcomes)
      .map((change, i) => {
        const row = pricing ? rowAt(rows, RANKERS[i], pricing) : undefined;
        return {
          series,
          ranker: HEADER[i + 1],
          change,
          lower: surplusEnd(row, "lower", outcomes),
          upper: surplusEnd(row, "upper", outcomes),
          status: row?.status,
        };
      })
      .filter(({ change }, i) => i > 0 && Number.isFinite(change));
  return {
    name: "paper-surplus",
    chart: [
      ...Object.entries(PRICING_LABELS).flatMap(([pricing, label]) =>
        bars(label, outcomesAt(rows, pricing), pricing),
      ),
      ...bars("Kaye: new prices, cost curve", KAYE),
    ],
    kind: "bar",
    x: "ranker",
    y: "change",
    lower: "lower",
    upper: "upper",
    series: "series",
    yLabel: "Δ Surplus (% of revenue)",
    caption: `The change in consumer surplus, by level of personalisation.${rows.some(({ intervals }) => intervals) ? " Whiskers are our 90% intervals." : ""}`,
  };
}

export function welfareBlocks(rows: StudyRow[]): Block[] {
  const reasons = rows.flatMap(({ ranker, reason }) => (RANKERS.includes(ranker) && reason) || []);
  // Rows share most of their reasons, and each is said once.
  const sentences = [...new Set(reasons.flatMap(sentencesOf))];
  return [
    "Baseline is today's ranking. The Features ranker learns from hotels' features alone. The next three add, in turn, the search, the consumer and her past purchases. Economies of scale and soft capacity constraints are Kaye's terms for the cost curve, by which a hotel's marginal cost varies with its sales.",
    "Totals depend on which markets are counted, so compare the rows in percent, which the slides do not have. A positive change in search cost is a saving.",
    ...(sentences.length > 0
      ? [`Why some columns are weak or unidentified: ${sentences.join(" ")}`]
      : []),
    ourTable(rows, "cost-curve"),
    grid("table-5-kaye", `Kaye's, ${CAPTIONS["cost-curve"]}`, HEADER, linesOf(KAYE)),
    surplusChart(rows),
    "At fixed prices, the slides' text gives a gain in surplus of 2.3% of revenue. At a fixed marginal cost it gives only a smaller loss.",
    ourTable(rows, "fixed"),
    ourTable(rows, "constant-cost"),
  ];
}
