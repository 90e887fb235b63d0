import { isMissing, type TableInput } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import Papa from "papaparse";
import { z } from "zod";
import { escapeHtml, escapeLatex, escapeMarkdown, oneLine } from "./escape";
import { requireKeys, toRows } from "./rows";

const column = z.strictObject({
  key: z.string(),
  label: z.string().optional(),
  /** Decimal places. By default, four significant digits. CSV always keeps every digit. */
  digits: z.int().min(0).max(20).optional(),
});

const schema = z.strictObject({
  format: z.enum(["text", "markdown", "latex", "html", "csv"]).default("text"),
  /** Keys, or columns in full. By default, every key that some row has. */
  columns: z.array(z.union([z.string(), column])).optional(),
});

export type FormatTableOptions = z.input<typeof schema>;

interface Grid {
  /** The header, then the rows. */
  lines: string[][];
  isNumeric: boolean[];
}

/** A number with thousands separators, to `digits` decimal places or else four significant digits. */
export function formatNumber(value: number, digits?: number): string {
  const magnitude = Math.abs(value);
  if (digits === undefined && magnitude > 0 && magnitude < 1e-4) return value.toExponential(2);
  const places = digits ?? (magnitude >= 1000 ? 0 : undefined);
  const precision =
    places === undefined
      ? { maximumSignificantDigits: 4 }
      : { minimumFractionDigits: places, maximumFractionDigits: places };
  return value.toLocaleString("en-US", { ...precision, signDisplay: "negative" });
}

function asText({ lines: written, isNumeric }: Grid): string {
  const lines = written.map((line) => line.map(oneLine));
  const widths = isNumeric.map((_, i) =>
    lines.reduce((widest, line) => Math.max(widest, line[i].length), 0),
  );
  const [header, ...rows] = lines.map((line) =>
    line
      .map((cell, i) => (isNumeric[i] ? cell.padStart(widths[i]) : cell.padEnd(widths[i])))
      .join("  ")
      .trimEnd(),
  );
  return [header, widths.map((width) => "-".repeat(width)).join("  "), ...rows].join("\n");
}

function asMarkdown({ lines, isNumeric }: Grid): string {
  const [header, ...rows] = lines.map((line) => line.map(escapeMarkdown));
  const rule = isNumeric.map((numeric) => (numeric ? "---:" : "---"));
  return [header, rule, ...rows].map((line) => `| ${line.join(" | ")} |`).join("\n");
}

/** A minus sign is not a hyphen, and LaTeX would drop an indent. */
function latexCell(cell: string): string {
  return escapeLatex(cell)
    .replace(/^-(?=\d)/, "$$-$$")
    .replace(/^ +/, "\\quad ");
}

function asLatex({ lines, isNumeric }: Grid): string {
  const [header, ...rows] = lines.map((line) => `${line.map(latexCell).join(" & ")} \\\\`);
  const alignment = isNumeric.map((numeric) => (numeric ? "r" : "l")).join("");
  return [
    `\\begin{tabular}{${alignment}}`,
    "\\hline",
    header,
    "\\hline",
    ...rows,
    "\\hline",
    "\\end{tabular}",
  ].join("\n");
}

function asHtml({ lines: [header, ...rows], isNumeric }: Grid): string {
  const row = (kind: string, line: string[]): string => {
    const cells = line.map((cell, i) => {
      // A heading must say something.
      const tag = cell === "" ? "td" : kind;
      return `<${tag}${isNumeric[i] ? ' class="number"' : ""}>${escapeHtml(cell)}</${tag}>`;
    });
    return `<tr>${cells.join("")}</tr>`;
  };
  return `<table><thead>${row("th", header)}</thead><tbody>\n${rows.map((line) => row("td", line)).join("\n")}\n</tbody></table>`;
}

const WRITERS = { text: asText, markdown: asMarkdown, latex: asLatex, html: asHtml };

/** Text that is already a formatted figure, such as "+2.3%", "$1,200" or "(0.04)", lines up like a number. */
const FIGURE = /^[+−-]?\$?[\d.,]+(e[+-]\d+)?%?( ± .*)?$|^\([\d.,]+(e[+-]\d+)?\)$|^–$/;

/** Lays out tidy rows as a table. Text stays text in every format: it is never markup or a formula. */
export function formatTable(data: TableInput, options?: FormatTableOptions): string {
  const { format, columns: chosen } = parseOptions("formatTable", schema, options);
  const rows = toRows(data);
  const columns = (chosen ?? [...new Set(rows.flatMap(Object.keys))]).map(
    (each): z.output<typeof column> => (typeof each === "string" ? { key: each } : each),
  );
  if (rows.length > 0)
    requireKeys(
      "formatTable",
      rows,
      columns.map(({ key }) => key),
    );
  const header = columns.map(({ key, label = key }) => label);
  const values = rows.map((row) => columns.map(({ key }) => row[key]));
  if (format === "csv") {
    const lines = values.map((line) => line.map((value) => (isMissing(value) ? "" : value)));
    return Papa.unparse([header, ...lines], { escapeFormulae: /^[=+\-@\t\r]/, newline: "\n" });
  }
  const cells = values.map((line) =>
    line.map((value, i) => {
      if (value !== "" && isMissing(value)) return "–";
      return typeof value === "number" ? formatNumber(value, columns[i].digits) : String(value);
    }),
  );
  const isNumeric = columns.map((_, i) => {
    const filled = cells.filter((line) => line[i] !== "");
    return 2 * filled.filter((line) => FIGURE.test(line[i])).length > filled.length;
  });
  return WRITERS[format]({ lines: [header, ...cells], isNumeric });
}
