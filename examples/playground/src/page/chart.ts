import { plot, type PlotOptions } from "@observablehq/plot";
import { element, find } from "./dom";

export interface Chart extends PlotOptions {
  /** What a screen reader says in its place. */
  description: string;
  /** For each series, its colour's name in the style sheet. */
  colours?: Record<string, string>;
}

const charts = new Map<Element, Chart>();

const colour = (name: string): string => `var(--${name})`;

function legend(colours: Record<string, string>): HTMLElement {
  const entries = Object.entries(colours).map(([series, name]) => {
    const swatch = element("span", { className: "swatch" });
    swatch.style.background = colour(name);
    return element("li", {}, swatch, series);
  });
  return element("ul", { className: "legend" }, ...entries);
}

function draw(holder: Element): void {
  const chart = charts.get(holder);
  if (!chart || holder.clientWidth === 0) return;
  const { description, colours, ...options } = chart;
  const svg = plot({
    width: holder.clientWidth,
    style: { fontSize: "12.5px", fontFamily: "inherit", overflow: "visible" },
    ...(colours && {
      color: { domain: Object.keys(colours), range: Object.values(colours).map(colour) },
    }),
    ...options,
  });
  svg.ariaHidden = "true";
  const picture = element("div", { role: "img", ariaLabel: description }, svg);
  holder.replaceChildren(...(colours ? [legend(colours)] : []), picture);
}

const resizes = new ResizeObserver((entries) => entries.forEach(({ target }) => draw(target)));

/** Draws at the holder's width, now and whenever that changes, so that text keeps its size. */
export function showChart(selector: string, chart: Chart): void {
  const holder = find(selector);
  charts.set(holder, chart);
  draw(holder);
  resizes.observe(holder);
}
