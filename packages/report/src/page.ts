import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import {
  chartDrawer,
  type Block,
  type ChartBlock,
  type DrawBlock,
  type Page,
  type Section,
  type TableBlock,
} from "./blocks";
import { escapeHtml } from "./escape";
import type { Row } from "./rows";
import { ROOMS, STYLE } from "./style";
import { chooseColumns, columnsOption, toGrid } from "./table/grid";
import { fitHtml } from "./table/html";

/** A page with more sections lists them after its first. */
const FEW_SECTIONS = 7;

const tableSchema = z.object({ columns: columnsOption });

/** The page has no scripts, so a figure is laid out for both widths, and the style sheet shows one. */
function figure(wide: string, narrow: string, caption: string | undefined): string {
  const content =
    wide === narrow ? wide : `<div class="wide">${wide}</div><div class="narrow">${narrow}</div>`;
  return `<figure tabindex="0">${caption ? `<figcaption>${escapeHtml(caption)}</figcaption>` : ""}${content}</figure>`;
}

function tableFigure(block: TableBlock): string {
  const rows = block.table as Row[];
  const { columns } = parseOptions("renderPage", tableSchema, block);
  const grid = toGrid(rows, chooseColumns(rows, columns));
  return figure(fitHtml(grid, ROOMS.wide), fitHtml(grid, ROOMS.narrow), block.caption);
}

function chartFigure(block: ChartBlock, draw: DrawBlock): string {
  const { caption, description = caption, width = Infinity } = block;
  const at = (size: { width?: number }): string =>
    block.chart.length > 0
      ? draw(block, { caption: undefined, description, ...size })
      : "<p>There is nothing to draw.</p>";
  return figure(at({}), at({ width: Math.min(width, ROOMS.narrow.width) }), caption);
}

function renderBlock(block: Block, draw: DrawBlock): string {
  if (typeof block === "string") return `<p>${escapeHtml(block)}</p>`;
  if ("lead" in block) return `<p class="lead">${escapeHtml(block.lead)}</p>`;
  if ("topic" in block)
    return `<p><strong>${escapeHtml(block.topic)}.</strong> ${escapeHtml(block.text)}</p>`;
  if ("list" in block)
    return `<ul>${block.list.map((item) => `<li>${escapeHtml(item)}</li>`).join("")}</ul>`;
  if ("code" in block) return `<pre>${escapeHtml(block.code)}</pre>`;
  return "table" in block ? tableFigure(block) : chartFigure(block, draw);
}

function contents(sections: Section[]): string {
  const items = sections.map(
    ({ heading }, i) => `<li><a href="#section-${i}">${escapeHtml(heading)}</a></li>`,
  );
  return `<nav><h2>The detail</h2><ol>${items.slice(1).join("")}</ol></nav>`;
}

/**
 * One HTML file, with no scripts and no links to other files. It fits a phone, a desktop and paper.
 *
 * Each chart is drawn for a desktop and for a phone of 390 px, and a table too wide for either is
 * cut into several. In print, a figure stays on one sheet with its caption if it fits. A series
 * keeps one of twelve colours throughout. A page of more than seven sections lists the others after
 * its first.
 */
export function renderPage(page: Page): string {
  const { title, sections } = page;
  const draw = chartDrawer(page);
  const body = sections.map(
    ({ heading, blocks }, i) =>
      `<section id="section-${i}"><h2>${escapeHtml(heading)}</h2>\n${blocks.map((block) => renderBlock(block, draw)).join("\n")}</section>`,
  );
  if (sections.length > FEW_SECTIONS) body.splice(1, 0, contents(sections));
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)}</title>
<style>${STYLE}</style>
</head>
<body><main><h1>${escapeHtml(title)}</h1>
${body.join("\n")}
</main></body>
</html>
`;
}
