import { isMissing, type TableInput } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import Papa from "papaparse";
import { z } from "zod";
import { escapeMarkdown, oneLine } from "./escape";
import { toRows, type Row } from "./rows";
import { isWeak } from "./status";
import {
  chooseColumns,
  columnsOption,
  columnWidths,
  isWeakAt,
  toGrid,
  valueAt,
  type Column,
  type Grid,
} from "./table/grid";
import { asHtml } from "./table/html";
import { asLatex } from "./table/latex";

const schema = z.strictObject({
  /**
   * `text` by default. LaTeX needs no package, and fits the 345 pt of a plain `article`: a table
   * that has a caption or would not fit is set small and wraps, and one that is still too large
   * becomes several.
   */
  format: z.enum(["text", "markdown", "latex", "html", "csv"]).default("text"),
  /** Keys, or columns in full. By default, every key that some row has. */
  columns: columnsOption,
  /** Stands above the table, except in CSV, which has no place for one. */
  caption: z.string().optional(),
});

export type FormatTableOptions = z.input<typeof schema>;

function asText(grid: Grid, caption?: string): string {
  const lines = grid.lines.map((line) => line.map(oneLine));
  const widths = columnWidths({ ...grid, lines }, (cell) => cell.length);
  const [header, ...rows] = lines.map((line) =>
    line
      .map((cell, i) => (grid.isNumeric[i] ? cell.padStart(widths[i]) : cell.padEnd(widths[i])))
      .join("  ")
      .trimEnd(),
  );
  const rule = widths.map((width) => "-".repeat(width)).join("  ");
  const [above, below] = [caption, grid.note].map((text) => (text ? [oneLine(text)] : []));
  return [...above, header, rule, ...rows, ...below].join("\n");
}

function asMarkdown({ lines, isNumeric, note }: Grid, caption?: string): string {
  const [header, ...rows] = lines.map((line) => line.map(escapeMarkdown));
  const rule = isNumeric.map((numeric) => (numeric ? "---:" : "---"));
  const table = [header, rule, ...rows].map((line) => `| ${line.join(" | ")} |`).join("\n");
  return [caption && `Table: ${escapeMarkdown(caption)}`, table, note].filter(Boolean).join("\n\n");
}

/** Numbers stay numbers, so a further column names the weak ones, unless `status` already says so. */
function asCsv(rows: Row[], columns: Column[]): string {
  const labelOf = ({ key, label = key }: Column): string => label;
  const hasStatus = columns.some(({ key }) => key === "status");
  const weak = rows.map((row) =>
    hasStatus && isWeak(row) ? [] : columns.filter((column) => isWeakAt(row, column)).map(labelOf),
  );
  const header = columns.map(labelOf);
  const lines = rows.map((row) =>
    columns.map((column) => valueAt(row, column)).map((value) => (isMissing(value) ? "" : value)),
  );
  if (weak.some((labels) => labels.length > 0)) {
    header.push("weak");
    lines.forEach((line, i) => line.push(weak[i].join("; ")));
  }
  return Papa.unparse([header, ...lines], { escapeFormulae: /^[=+\-@\t\r]/, newline: "\n" });
}

const WRITERS = { text: asText, markdown: asMarkdown, latex: asLatex, html: asHtml };

/**
 * Lays out tidy rows as a table. Text stays text in every format: it is never markup or a formula.
 * The numbers of a row whose `status` is "weak" are marked, whichever columns are shown. A control
 * character is spelt out, as U+001B, except in CSV. A key that no row has is an error.
 */
export function formatTable(data: TableInput, options?: FormatTableOptions): string {
  const { format, columns: chosen, caption } = parseOptions("formatTable", schema, options);
  const rows = toRows(data);
  const columns = chooseColumns(rows, chosen);
  return format === "csv" ? asCsv(rows, columns) : WRITERS[format](toGrid(rows, columns), caption);
}
