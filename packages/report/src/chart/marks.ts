import { loadPlot } from "#plot";
import type * as Plot from "@observablehq/plot";
import { distinct, type Row } from "../rows";
import { isWeak, WEAK_MARK, WEAK_MEANING } from "../status";
import { INK, NEUTRAL } from "./colors";
import type { Settings } from "./options";

/** The key of the panels, under `fx` if they stand side by side and `fy` if they are stacked. */
export type Facet = { fx?: string; fy?: string };

const WEAK_LOOKS = {
  line: "Dashed lines",
  bar: "Pale bars",
  dot: "Hollow dots",
  heatmap: `Cells with ${WEAK_MARK}`,
};

export function weakNote({ kind }: Settings): string {
  return `${WEAK_LOOKS[kind]} are weak: ${WEAK_MEANING} them.`;
}

function dots(rows: Row[], color: string, style: Plot.DotOptions): Plot.Markish[] {
  const { Plot } = loadPlot();
  const sound = rows.filter((row) => !isWeak(row));
  return [
    Plot.dot(sound, { ...style, fill: color }),
    Plot.dot(rows.filter(isWeak), { ...style, fill: "white", stroke: color }),
  ];
}

export function lineMarks(rows: Row[], settings: Settings, facet: Facet): Plot.Markish[] {
  const { Plot } = loadPlot();
  const { x, y, series, lower, upper, panel } = settings;
  const color = series ?? NEUTRAL;
  const lineOf = (row: Row): string => JSON.stringify([row[series ?? ""], row[panel ?? ""]]);
  // One weak point makes its whole line dashed.
  const weakLines = new Set(rows.filter(isWeak).map(lineOf));
  const line = (isDashed: boolean): Plot.Markish =>
    Plot.line(
      rows.filter((row) => weakLines.has(lineOf(row)) === isDashed),
      {
        x,
        y,
        z: series,
        ...facet,
        stroke: color,
        strokeWidth: 1.8,
        strokeDasharray: isDashed ? "4 4" : undefined,
      },
    );
  const band = { x, y1: lower, y2: upper, z: series, fill: color, fillOpacity: 0.15 };
  return [
    lower && upper ? Plot.areaY(rows, { ...band, ...facet }) : null,
    line(false),
    line(true),
    distinct(rows, x).length <= 12 ? dots(rows, color, { x, y, ...facet, r: 2.5 }) : null,
  ];
}

/** Bars and dots. Series stand side by side within a category, by a shift in pixels. */
export function categoryMarks(
  rows: Row[],
  settings: Settings,
  facet: Facet,
  { isHorizontal, band }: { isHorizontal: boolean; band: number },
): Plot.Markish[] {
  const { Plot } = loadPlot();
  const { kind, x, y, series, lower, upper } = settings;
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
    const shift = (index - (groups.length - 1) / 2) * step;
    const place = { ...facet, [isHorizontal ? "dy" : "dx"]: shift };
    const color = series ?? NEUTRAL;
    const whiskers =
      lower && upper
        ? rule(group, lower, upper, {
            ...place,
            stroke: kind === "bar" ? INK : color,
            strokeWidth: 1.5,
          })
        : null;
    if (kind === "dot") return [whiskers, dots(group, color, { x, y, ...place, r: 3.5 })];
    const bars = [false, true].map((isPale) =>
      rule(
        group.filter((row) => isWeak(row) === isPale),
        0,
        isHorizontal ? x : y,
        { ...place, stroke: color, strokeWidth: 0.92 * step, strokeOpacity: isPale ? 0.35 : 1 },
      ),
    );
    return [...bars, whiskers];
  });
}

export function heatmapMarks(
  rows: Row[],
  { x, y, series = "" }: Settings,
  facet: Facet,
): Plot.Markish[] {
  const { Plot } = loadPlot();
  const text = (row: Row): string => {
    const value = row[series];
    if (typeof value !== "number" || Number.isNaN(value)) return "";
    return `${+value.toPrecision(2)}${isWeak(row) ? WEAK_MARK : ""}`;
  };
  return [
    Plot.cell(rows, { x, y, ...facet, fill: series, fillOpacity: 0.65, inset: 1 }),
    Plot.text(rows, { x, y, ...facet, text }),
  ];
}
