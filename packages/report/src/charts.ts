import { loadPlot } from "#plot";
import type * as Plot from "@observablehq/plot";
import type { TableInput } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { escapeHtml, printable } from "./escape";
import { requireKeys, toRows, type Row } from "./rows";

/** Okabe and Ito's palette, which colour-blind readers can tell apart. */
const PALETTE = [
  "#0072b2",
  "#d55e00",
  "#009e73",
  "#cc79a7",
  "#e69f00",
  "#56b4e9",
  "#333333",
  "#999999",
];
const FONT_SIZE = 12;
const CHARACTER_WIDTH = 7;

const schema = z.strictObject({
  /** `bar` and `dot` put categories on one axis: whichever of x and y holds text. */
  kind: z.enum(["line", "bar", "dot", "heatmap"]),
  x: z.string(),
  y: z.string(),
  /** The key that gives the colour: a category, or in a heatmap the value, shaded around zero. */
  series: z.string().optional(),
  /** The keys of an interval's ends. */
  lower: z.string().optional(),
  upper: z.string().optional(),
  /** The key that splits the chart into panels, side by side. */
  panel: z.string().optional(),
  xLabel: z.string().optional(),
  yLabel: z.string().optional(),
  logX: z.boolean().default(false),
  logY: z.boolean().default(false),
  /** Draws a rule at this value. */
  reference: z.number().optional(),
  /** What a screen reader says. By default, the axes' labels. */
  description: z.string().optional(),
  width: z.number().positive().default(760),
  height: z.number().positive().default(340),
});

export type ChartOptions = z.input<typeof schema>;
type Settings = z.output<typeof schema>;

function distinct(rows: Row[], key: string): unknown[] {
  return [...new Set(rows.map((row) => row[key]))];
}

function lineMarks(
  rows: Row[],
  { x, y, series, lower, upper, panel: fx }: Settings,
): Plot.Markish[] {
  const { Plot } = loadPlot();
  const colour = series ?? PALETTE[0];
  const isSparse = distinct(rows, x).length <= 12;
  return [
    lower && upper
      ? Plot.areaY(rows, {
          x,
          y1: lower,
          y2: upper,
          z: series,
          fx,
          fill: colour,
          fillOpacity: 0.15,
        })
      : null,
    Plot.line(rows, { x, y, z: series, fx, stroke: colour, strokeWidth: 1.8 }),
    isSparse ? Plot.dot(rows, { x, y, fx, fill: colour, r: 2.5 }) : null,
  ];
}

/** Bars and dots. Series stand side by side within a category, by a shift in pixels. */
function categoryMarks(
  rows: Row[],
  settings: Settings,
  isHorizontal: boolean,
  band: number,
): Plot.Markish[] {
  const { Plot } = loadPlot();
  const { kind, x, y, series, lower, upper, panel: fx } = settings;
  const groups = series
    ? distinct(rows, series).map((name) => rows.filter((row) => row[series] === name))
    : [rows];
  const step = Math.min((0.8 * band) / groups.length, kind === "bar" ? 48 : 10);
  const rule = (
    group: Row[],
    from: string | number,
    to: string,
    style: Plot.MarkOptions,
  ): Plot.Markish =>
    isHorizontal
      ? Plot.ruleY(group, { y, x1: from, x2: to, ...style })
      : Plot.ruleX(group, { x, y1: from, y2: to, ...style });
  return groups.flatMap((group, index) => {
    const place = { fx, [isHorizontal ? "dy" : "dx"]: (index - (groups.length - 1) / 2) * step };
    const colour = series ?? PALETTE[0];
    return [
      kind === "bar"
        ? rule(group, 0, isHorizontal ? x : y, {
            ...place,
            stroke: colour,
            strokeWidth: 0.92 * step,
          })
        : Plot.dot(group, { x, y, ...place, fill: colour, r: 3.5 }),
      lower && upper
        ? rule(group, lower, upper, {
            ...place,
            stroke: kind === "bar" ? "#222" : colour,
            strokeWidth: 1.5,
          })
        : null,
    ];
  });
}

function heatmapMarks(rows: Row[], { x, y, series = "", panel: fx }: Settings): Plot.Markish[] {
  const { Plot } = loadPlot();
  const text = (row: Row): string =>
    typeof row[series] === "number" ? String(+row[series].toPrecision(2)) : "";
  return [
    Plot.cell(rows, { x, y, fx, fill: series, fillOpacity: 0.65, inset: 1 }),
    Plot.text(rows, { x, y, fx, text }),
  ];
}

/** Plot's own legend is HTML. This one is part of the SVG, so that the chart stands alone. */
function drawLegend(names: unknown[], width: number): { markup: string; height: number } {
  let [left, line] = [0, 0];
  const entries = names.map((name, index) => {
    const length = CHARACTER_WIDTH * printable(String(name)).length + 36;
    if (left > 0 && left + length > width) [left, line] = [0, line + 1];
    const place = `x="${left + 4}" y="${18 * line + 14}" text-anchor="start"`;
    left += length;
    return `<text ${place}><tspan fill="${PALETTE[index % PALETTE.length]}">■</tspan> ${escapeHtml(String(name))}</text>`;
  });
  return { markup: entries.join(""), height: names.length > 0 ? 18 * (line + 1) : 0 };
}

/** Draws tidy rows, and returns an SVG document. Categories and series keep the order of the rows. */
export function drawChart(data: TableInput, options: ChartOptions): string {
  const settings = parseOptions("drawChart", schema, options);
  const { kind, x, y, series, lower, upper, panel, reference, width, height } = settings;
  const rows = toRows(data);
  requireKeys("drawChart", rows, [x, y, series, lower, upper, panel]);
  const isHeatmap = kind === "heatmap";
  const holdsText = (key: string): boolean => rows.some((row) => typeof row[key] === "string");
  const isHorizontal = !isHeatmap && holdsText(y);
  const xIsCategory = isHeatmap || holdsText(x) || (kind === "bar" && !isHorizontal);
  const panels = panel ? distinct(rows, panel) : [];
  const names = series && !isHeatmap ? distinct(rows, series) : [];
  const legend = drawLegend(names, width);
  const longestLabel =
    isHorizontal || isHeatmap
      ? Math.max(...distinct(rows, y).map((label) => printable(String(label)).length))
      : 0;
  const marginLeft = Math.min(
    Math.max(60, CHARACTER_WIDTH * longestLabel + (settings.yLabel ? 36 : 16)),
    width / 2,
  );
  const marginTop = legend.height + (panel ? 34 : 14);
  const band = isHorizontal
    ? (height - marginTop - 44) / distinct(rows, y).length
    : (width - marginLeft - 24) / Math.max(panels.length, 1) / distinct(rows, x).length;

  const axis = (
    key: string,
    label: string | undefined,
    isCategory: boolean,
    isLog: boolean,
  ): Plot.ScaleOptions =>
    isCategory
      ? {
          type: isHeatmap ? "band" : "point",
          domain: distinct(rows, key),
          label: label ?? null,
          padding: isHeatmap ? 0 : 0.5,
        }
      : {
          type: isLog ? "log" : "linear",
          label: label ?? key,
          grid: true,
          nice: !isLog,
          ...(isLog && { tickFormat: ",~g" }),
        };
  const baseline = reference ?? (kind === "bar" ? 0 : undefined);
  const { Plot, parseHTML } = loadPlot();
  const svg = Plot.plot({
    document: parseHTML("<html></html>").document,
    width,
    height,
    marginLeft,
    marginTop,
    marginRight: 24,
    marginBottom: 44,
    x: {
      ...axis(x, settings.xLabel, xIsCategory, settings.logX),
      labelAnchor: "center",
      labelArrow: "none",
      ticks: xIsCategory ? undefined : 8 / Math.max(panels.length, 1),
    },
    y: {
      ...axis(y, settings.yLabel, isHorizontal || isHeatmap, settings.logY),
      labelAnchor: "center",
      labelArrow: "none",
    },
    ...(panel && { fx: { domain: panels, label: null, padding: 0.12 } }),
    color: isHeatmap
      ? { type: "diverging", scheme: "RdBu" }
      : { type: "categorical", domain: names, range: PALETTE },
    marks: [
      baseline === undefined
        ? null
        : (isHorizontal ? Plot.ruleX : Plot.ruleY)([baseline], { stroke: "#555" }),
      isHeatmap ? heatmapMarks(rows, settings) : null,
      kind === "line" ? lineMarks(rows, settings) : null,
      kind === "bar" || kind === "dot"
        ? categoryMarks(rows, settings, isHorizontal, isHorizontal || xIsCategory ? band : 0)
        : null,
    ],
  });
  // Plot labels its groups, which is not allowed for elements without a role.
  svg.querySelectorAll("[aria-label]").forEach((group) => group.removeAttribute("aria-label"));
  const { description = `${settings.yLabel ?? y} by ${settings.xLabel ?? x}` } = settings;
  svg.setAttribute("font-size", String(FONT_SIZE));
  svg.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  const inner = printable(svg.outerHTML).slice("<svg".length, -"</svg>".length);
  return `<svg role="img" aria-label="${escapeHtml(description)}"${inner}${legend.markup}</svg>`;
}
