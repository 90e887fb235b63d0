import type { Block } from "@twosided/report";
import { labelOf, percent, PRICING_LABELS } from "@twosided/study/internal";
import type { MapCell, ParadoxMap } from "../policies/paradox-map";

const PRICINGS = { fixed: PRICING_LABELS.fixed, repriced: PRICING_LABELS["cost-curve"] };
const WEIGHT = "Weight on price, against the default's";

/** Results that were saved with a map of whole markets have its axes, and no boundary. */
type SavedMap = Partial<ParadoxMap> & { rows: (MapCell & { heterogeneity?: number })[] };

export function mapIntroduction({ boundary }: SavedMap): string {
  return boundary
    ? "Each trained ranker is given other weights on price, and replaces the default. The market is simulated and calibrated to Kaye's result, so this shows what decides the sign, and is no evidence for his claim."
    : "Each cell is a simulated market of its own, in which the most personalised ranker replaces the default. Both axes multiply the standard simulation's values.";
}

function boundaryBlock(boundary: ParadoxMap["boundary"], cells: MapCell[]): Block {
  // The first line has every level, and so sets their order.
  const lines = {
    trained: "As trained",
    repriced: "Below this, a loss after repricing",
    fixed: "Below this, a gain at fixed prices",
  };
  return {
    name: "paradox-boundary",
    chart: Object.entries(lines).flatMap(([key, line]) =>
      boundary.flatMap((row) => {
        const weight = row[key as keyof typeof lines];
        const isSound = cells.every(({ level, status }) => level !== row.level || status === "ok");
        return weight === null
          ? []
          : { level: labelOf(row.level), line, weight, status: isSound ? "ok" : "weak" };
      }),
    ),
    kind: "line",
    x: "level",
    y: "weight",
    series: "line",
    xLabel: "What the ranker sees",
    yLabel: WEIGHT,
    caption:
      "The paradox's boundary. It holds where a gain at fixed prices and a loss after repricing meet. A line is missing where it lies off the map.",
  };
}

function answerOf({ fixed, repriced, isUnclear }: MapCell): string {
  if (isUnclear) return "unclear";
  return (fixed ?? 0) > 0 && (repriced ?? 0) < 0 ? "yes" : "no";
}

export function mapBlocks({ rows, boundary }: SavedMap): Block[] {
  const [weight, taste] = boundary
    ? [WEIGHT, "What the ranker sees"]
    : ["The default ranking's weight on price", "Spread of tastes"];
  const cells = (rows as SavedMap["rows"][number][]).map((row) => ({
    ...row,
    taste: row.heterogeneity ?? labelOf(row.level),
  }));
  const shown = (change: number | null): string | null =>
    change === null ? null : percent(change);
  return [
    {
      name: "paradox-map",
      chart: (["fixed", "repriced"] as const).flatMap((key) =>
        cells
          .toReversed()
          .map(({ taste, status, ...row }) => ({
            taste,
            priceWeight: row.priceWeight,
            pricing: PRICINGS[key],
            change: status === "ok" ? 100 * Number(row[key]) : NaN,
          }))
          .sort((a, b) => a.priceWeight - b.priceWeight),
      ),
      kind: "heatmap",
      x: "priceWeight",
      y: "taste",
      series: "change",
      panel: "pricing",
      xLabel: weight,
      yLabel: taste,
      caption:
        "Change in consumer surplus, % of revenue. The paradox holds where a cell is above zero (blue) at fixed prices, and below zero (red) at new ones. A cell that the data do not support is empty.",
    },
    ...(boundary ? [boundaryBlock(boundary, rows)] : []),
    {
      name: "paradox-map",
      table: cells.map((cell) => ({
        [taste]: cell.taste,
        [weight]: cell.priceWeight,
        [PRICINGS.fixed]: { value: shown(cell.fixed), status: cell.status },
        [PRICINGS.repriced]: { value: shown(cell.repriced), status: cell.status },
        Paradox: answerOf(cell),
        Status: cell.status,
      })),
      caption: "Change in consumer surplus, as a share of revenue, in each cell of the map.",
    },
  ];
}
