import { loadPlot } from "#plot";
import type * as Plot from "@observablehq/plot";
import type { TableInput } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { INK, PALETTE } from "./chart/colors";
import { layOut, MARGIN_RIGHT, PANEL_PADDING, type Layout } from "./chart/layout";
import { FONT_SIZE, legend, paragraph, stack } from "./chart/lettering";
import { categoryMarks, heatmapMarks, lineMarks, weakNote } from "./chart/marks";
import { chartSchema, type ChartOptions, type Settings } from "./chart/options";
import { escapeHtml, printable } from "./escape";
import { distinct, requireKeys, toRows, type Row } from "./rows";
import { isWeak } from "./status";

const PIXELS_PER_TICK = 75;
const HUGE = 1e9;

function scales(rows: Row[], settings: Settings, layout: Layout): Plot.PlotOptions {
  const { isHorizontal, xIsCategory, isStacked, panels, panelWidth, panelHeight, titleHeight } =
    layout;
  const isHeatmap = settings.kind === "heatmap";
  const categories = (axis: "x" | "y"): Plot.ScaleOptions => ({
    type: isHeatmap ? "band" : "point",
    domain: distinct(rows, settings[axis]),
    padding: isHeatmap ? 0 : 0.5,
    tickFormat: layout.wrap[axis],
    label: null,
  });
  const numbers = (isLog: boolean, ticks: number): Plot.ScaleOptions => ({
    type: isLog ? "log" : "linear",
    grid: true,
    nice: !isLog,
    ticks: Math.max(2, ticks),
    label: null,
    ...(isLog && { tickFormat: ",~g" }),
  });
  // An interval that has blown up would print ticks of twenty digits.
  const ends = isHorizontal ? [settings.x, settings.lower, settings.upper] : [settings.x];
  const isHuge = rows.some((row) =>
    ends.some((key) => key && typeof row[key] === "number" && Math.abs(row[key]) >= HUGE),
  );
  const across = isHuge
    ? { ...numbers(settings.logX, 2), tickFormat: ".3~g", insetRight: 20 }
    : numbers(settings.logX, panelWidth / PIXELS_PER_TICK);
  const facets = { domain: panels, axis: null, round: false, paddingOuter: 0 };
  return {
    x: xIsCategory ? categories("x") : across,
    y: isHorizontal || isHeatmap ? categories("y") : numbers(settings.logY, panelHeight / 40),
    ...(settings.panel &&
      (isStacked
        ? { fy: { ...facets, paddingInner: titleHeight / (titleHeight + panelHeight) } }
        : { fx: { ...facets, paddingInner: PANEL_PADDING } })),
  };
}

function marks(rows: Row[], settings: Settings, layout: Layout): Plot.Markish[] {
  const { Plot } = loadPlot();
  const { kind, panel, reference = kind === "bar" ? 0 : undefined } = settings;
  const direction = layout.isStacked ? "fy" : "fx";
  const facet = { [direction]: panel };
  const titles = layout.panels.map((name) => ({ name }));
  return [
    reference === undefined
      ? null
      : (layout.isHorizontal ? Plot.ruleX : Plot.ruleY)([reference], { stroke: "#555" }),
    panel
      ? Plot.text(titles, {
          [direction]: "name",
          text: ({ name }) => layout.wrap.panel(name),
          frameAnchor: "top",
          lineAnchor: "bottom",
          dy: -8,
        })
      : null,
    kind === "heatmap" ? heatmapMarks(rows, settings, facet) : null,
    kind === "line" ? lineMarks(rows, settings, facet) : null,
    kind === "bar" || kind === "dot" ? categoryMarks(rows, settings, facet, layout) : null,
  ];
}

/**
 * Draws tidy rows, and returns an SVG document on its own white ground. Categories and series keep
 * the order of the rows. A row whose `status` is "weak" is drawn as weak, and the chart says so.
 */
export function drawChart(data: TableInput, options: ChartOptions): string {
  const settings = parseOptions("drawChart", chartSchema, options);
  const { kind, x, y, series, lower, upper, panel, width, caption } = settings;
  const rows = toRows(data);
  requireKeys("drawChart", rows, [x, y, series, lower, upper, panel]);
  const isHeatmap = kind === "heatmap";
  const layout = layOut(rows, settings);
  const { marginLeft, titleHeight, tickHeight, panelHeight } = layout;
  const names = series && !isHeatmap ? distinct(rows, series) : [];
  const chosen = new Map(Object.entries(settings.colors ?? {}));
  const colors = names.map((name, i) => chosen.get(String(name)) ?? PALETTE[i % PALETTE.length]);

  const { xLabel = layout.xIsCategory ? undefined : x } = settings;
  const { yLabel = layout.isHorizontal || isHeatmap ? undefined : y } = settings;
  const above = stack(
    paragraph(caption, width),
    legend(names.map(String), colors, width),
    paragraph(yLabel, width),
  );
  const below = stack(
    paragraph(xLabel, width, (marginLeft + width - MARGIN_RIGHT) / 2),
    paragraph(rows.some(isWeak) ? weakNote(settings) : undefined, width),
  );
  const down = layout.isStacked ? layout.panels.length : 1;
  const height = above.height + down * (titleHeight + panelHeight) + tickHeight + below.height;

  const { Plot, parseHTML } = loadPlot();
  const svg = Plot.plot({
    document: parseHTML("<html></html>").document,
    width,
    height,
    marginLeft,
    marginRight: MARGIN_RIGHT,
    marginTop: above.height + titleHeight,
    marginBottom: tickHeight + below.height,
    ...scales(rows, settings, layout),
    color: isHeatmap
      ? { type: "diverging", scheme: "RdBu" }
      : { type: "categorical", domain: names, range: colors },
    marks: marks(rows, settings, layout),
  });
  // Plot labels its groups, which is not allowed for elements without a role.
  svg.querySelectorAll("[aria-label]").forEach((group) => group.removeAttribute("aria-label"));
  svg.setAttribute("font-size", String(FONT_SIZE));
  svg.setAttribute("color", INK);
  svg.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  const { description = caption ?? `${yLabel ?? y} by ${xLabel ?? x}` } = settings;
  const spoken = rows.some(isWeak) ? `${description} ${weakNote(settings)}` : description;
  const ground = `<rect width="${width}" height="${height}" fill="white"/>`;
  const inner = printable(svg.outerHTML)
    .slice("<svg".length, -"</svg>".length)
    .replace(">", `>${ground}`);
  const lettering = above.draw(0) + below.draw(height - below.height);
  return `<svg role="img" aria-label="${escapeHtml(spoken)}"${inner}${lettering}</svg>`;
}
