import { escapeHtml } from "../escape";
import { LONGEST_WORD, narrowestEms, SANS_FACTOR } from "../text-width";
import { columnWidths, splitColumns, type Grid } from "./grid";

/** Lets a browser break a long name, and no ordinary word. */
function breakable(cell: string): string {
  const pieces = cell.split(new RegExp(`(?<=(?:^|\\s)(?:\\S{${LONGEST_WORD}})+)(?=\\S)`, "u"));
  return pieces.map(escapeHtml).join("<wbr>");
}

export function asHtml(
  { lines: [header, ...rows], isNumeric, note }: Grid,
  caption?: string,
  escape = escapeHtml,
): string {
  const row = (kind: string, line: string[]): string => {
    const cells = line.map((cell, i) => {
      // A heading must say something.
      const tag = cell === "" ? "td" : kind;
      return `<${tag}${isNumeric[i] ? ' class="number"' : ""}>${escape(cell)}</${tag}>`;
    });
    return `<tr>${cells.join("")}</tr>`;
  };
  return [
    `<table>${caption ? `<caption>${escapeHtml(caption)}</caption>` : ""}<thead>${row("th", header)}</thead><tbody>`,
    ...rows.map((line) => row("td", line)),
    `</tbody>${note ? `<tfoot><tr><td colspan="${header.length}">${note}</td></tr></tfoot>` : ""}</table>`,
  ].join("\n");
}

/** A table's room on a page, its font's size and the padding of a column, in pixels. */
export interface TableRoom {
  width: number;
  font: number;
  gap: number;
}

/** One table, or several if its columns would run off the page. */
export function fitHtml(grid: Grid, { width, font, gap }: TableRoom): string {
  // Headings are bold, and so wider.
  const widths = columnWidths(grid, narrowestEms).map((ems, i) => {
    const widest = Math.max(ems, 1.15 * narrowestEms(grid.lines[0][i]));
    return SANS_FACTOR * font * widest + gap;
  });
  return splitColumns(grid, widths, width)
    .map((part) => asHtml(part, undefined, breakable))
    .join("\n");
}
