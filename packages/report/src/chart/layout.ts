import { distinct, type Row } from "../rows";
import { LINE_HEIGHT, pixelsOf, wrapTo } from "./lettering";
import type { Settings } from "./options";

/** Under this width, panels are stacked. */
const NARROW = 480;
export const MARGIN_RIGHT = 20;
export const PANEL_PADDING = 0.12;
const TICK_ROOM = 14;

/** Where a chart's parts go, in pixels. Its caption, legend and axes' labels are outside all this. */
export interface Layout {
  isHorizontal: boolean;
  xIsCategory: boolean;
  isStacked: boolean;
  panels: unknown[];
  marginLeft: number;
  panelWidth: number;
  panelHeight: number;
  /** The room above each panel, for its title, and under the last, for the ticks. */
  titleHeight: number;
  tickHeight: number;
  /** The room that one category has along its axis. */
  band: number;
  /** A category's or a panel's name, wrapped to its room. */
  wrap: Record<"x" | "y" | "panel", (name: unknown) => string>;
}

export function layOut(
  rows: Row[],
  { kind, x, y, series, panel, width, height }: Settings,
): Layout {
  const isHeatmap = kind === "heatmap";
  const holdsText = (key: string): boolean => rows.some((row) => typeof row[key] === "string");
  const isHorizontal = !isHeatmap && holdsText(y);
  const xIsCategory = isHeatmap || holdsText(x) || (kind === "bar" && !isHorizontal);
  const panels = panel ? distinct(rows, panel) : [];
  const isStacked = panels.length > 1 && width < NARROW;
  const xs = xIsCategory ? distinct(rows, x) : [];
  const ys = isHorizontal || isHeatmap ? distinct(rows, y) : [];

  const longest = ys.reduce((most: number, name) => Math.max(most, pixelsOf(String(name))), 0);
  const marginLeft = Math.ceil(Math.min(Math.max(60, longest + TICK_ROOM), 0.36 * width));
  const across = isStacked ? 1 : Math.max(panels.length, 1);
  const panelWidth =
    ((width - marginLeft - MARGIN_RIGHT) * (1 - PANEL_PADDING)) / (across - PANEL_PADDING);
  const to = (pixels: number) => (name: unknown) => wrapTo(String(name), pixels).join("\n");
  const wrap = {
    x: (name: unknown) => (holdsText(x) ? to(panelWidth / xs.length)(name) : String(name)),
    y: to(marginLeft - TICK_ROOM),
    panel: to(panelWidth),
  };
  const heightOf = (names: unknown[], wrapped: (name: unknown) => string): number =>
    LINE_HEIGHT *
    names.reduce((most: number, name) => Math.max(most, wrapped(name).split("\n").length), 1);

  const titleHeight = panel ? heightOf(panels, wrap.panel) + 12 : 10;
  const tickHeight = heightOf(xs, wrap.x) + 10;
  const seriesCount = series && !isHeatmap ? distinct(rows, series).length : 1;
  const needed = ys.length * Math.max(heightOf(ys, wrap.y) + 4, 9 * seriesCount + 6);
  const asked = isStacked ? (ys.length > 0 ? 0 : 150) : height - titleHeight - tickHeight - 40;
  const panelHeight = Math.max(needed, asked, 40);
  const band = isHorizontal ? panelHeight / ys.length : xIsCategory ? panelWidth / xs.length : 0;
  return {
    isHorizontal,
    xIsCategory,
    isStacked,
    panels,
    marginLeft,
    panelWidth,
    panelHeight,
    titleHeight,
    tickHeight,
    band,
    wrap,
  };
}
