import { sum } from "@twosided/core-math";
import { escapeLatex, oneLine } from "../escape";
import { emsOf, LONGEST_WORD, narrowestEms } from "../text-width";
import { columnWidths, splitColumns, type Grid } from "./grid";

/** The text of the class `article` at 10 pt, in points. */
const PAGE = { width: 345, lines: 40 };
/** Points to the em, and between two columns. */
const NORMAL = { em: 10, gap: 12 };
const SMALL = { em: 8.5, gap: 8 };

/** A minus sign is not a hyphen, and is twice as wide. */
function withMinusSigns(cell: string): string {
  return cell.replace(/(?<=^|[\s(])-(?=\d)/g, "−");
}

/** LaTeX would drop an indent. */
function latexCell(cell: string): string {
  return escapeLatex(cell).replace(/^ +/, "\\quad ");
}

/** Text that may wrap, even within a long word. */
function breakable(text: string): string {
  const pieces = oneLine(text).replace(new RegExp(`\\S{${LONGEST_WORD}}(?=\\S)`, "gu"), "$&\n");
  return pieces.split("\n").map(latexCell).join("\\allowbreak{}");
}

function tabular([header, ...rows]: string[][], isNumeric: boolean[]): string {
  const line = (cells: string[]): string => `${cells.join(" & ")} \\\\`;
  return [
    `\\begin{tabular}{${isNumeric.map((numeric) => (numeric ? "r" : "l")).join("")}}`,
    "\\hline",
    line(header),
    "\\hline",
    ...rows.map(line),
    "\\hline",
    "\\end{tabular}",
  ].join("\n");
}

function fullEms(cell: string): number {
  return emsOf(cell) + (cell.startsWith(" ") ? 1 : 0);
}

/** Each column's width in ems. Spare room goes first to the rows' cells, and then to the header. */
function shareWidth(grid: Grid): number[] {
  const room = (PAGE.width - SMALL.gap * grid.isNumeric.length) / SMALL.em;
  const body = columnWidths({ ...grid, lines: grid.lines.slice(1) }, fullEms);
  return [body, columnWidths(grid, fullEms)].reduce(
    (widths, wanted) => {
      const lacking = widths.map((width, i) => Math.max(0, wanted[i] - width));
      const share = Math.min(1, Math.max(0, room - sum(widths)) / (sum(lacking) || 1));
      return widths.map((width, i) => width + share * lacking[i]);
    },
    columnWidths(grid, narrowestEms),
  );
}

/** Wraps the cells that are too wide, and starts another tabular when one would fill a page. */
function fitted(grid: Grid): string[] {
  const widths = shareWidth(grid);
  const cellsOf = (line: string[], anchor: string): string[] =>
    line.map((cell, i) => {
      if (fullEms(cell) <= widths[i] + 1e-9) return latexCell(cell);
      const side = grid.isNumeric[i] ? "\\raggedleft" : "\\raggedright";
      return `\\parbox[${anchor}]{${widths[i].toFixed(2)}em}{${side}\\strut ${breakable(cell)}\\strut}`;
    });
  const [header, ...rows] = grid.lines;
  const pages: string[][][] = [[]];
  let used = 0;
  for (const row of rows) {
    const height = Math.max(1, ...row.map((cell, i) => Math.ceil(fullEms(cell) / widths[i] || 0)));
    if (used > 0 && used + height > PAGE.lines) {
      pages.push([]);
      used = 0;
    }
    pages[pages.length - 1].push(cellsOf(row, "t"));
    used += height;
  }
  return pages.map((page) => tabular([cellsOf(header, "b"), ...page], grid.isNumeric));
}

/** A table that fits an article's page. It needs no package, and is no float, so it may go inside one. */
export function asLatex(written: Grid, caption?: string): string {
  const grid = { ...written, lines: written.lines.map((line) => line.map(withMinusSigns)) };
  const { lines, isNumeric, note } = grid;
  const natural = sum(columnWidths(grid, fullEms).map((ems) => NORMAL.em * ems + NORMAL.gap));
  if (!caption && !note && natural <= PAGE.width && lines.length <= PAGE.lines)
    return tabular(
      lines.map((line) => line.map(latexCell)),
      isNumeric,
    );
  const least = columnWidths(grid, narrowestEms).map((ems) => SMALL.em * ems + SMALL.gap);
  return [
    `\\par\\begingroup\\footnotesize\\raggedright\\interlinepenalty=10000\\setlength{\\tabcolsep}{${SMALL.gap / 2}pt}`,
    ...(caption ? [`${breakable(caption)}\\par\\nopagebreak\\smallskip`] : []),
    splitColumns(grid, least, PAGE.width).flatMap(fitted).join("\\par\\medskip\n"),
    ...(note ? [`\\par\\nopagebreak\\smallskip ${latexCell(note)}`] : []),
    "\\par\\endgroup",
  ].join("\n");
}
