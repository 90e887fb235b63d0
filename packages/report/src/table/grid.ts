import { isMissing } from "@twosided/core-math";
import { z } from "zod";
import { requireKeys, type Row } from "../rows";
import { isMarkedCell, isWeak, WEAK_MARK, WEAK_NOTE } from "../status";
import { formatNumber } from "./number";

const column = z.strictObject({
  key: z.string(),
  label: z.string().optional(),
  /** Decimal places. By default, four significant digits. CSV always keeps every digit. */
  digits: z.int().min(0).max(20).optional(),
  /** A name, a setting or a count, which is not marked when its row is weak. */
  exact: z.boolean().optional(),
});

export const columnsOption = z.array(z.union([z.string(), column])).optional();

export type Column = z.output<typeof column>;

/** A table as text, ready for any format. */
export interface Grid {
  /** The header, then the rows. */
  lines: string[][];
  isNumeric: boolean[];
  /** What the marks in its cells mean, if it has any. */
  note?: string;
}

/** Text that is already a formatted figure, such as "+2.3%", "$1,200" or "(0.04)", lines up like a number. */
const FIGURE =
  /^[+−±-]?\p{Sc}?[\d.,]+(e[+-]\d+)?%?(\s(± .*|to [−-]?[\d.,]+|\(.* to .*\)))?$|^\([\d.,]+(e[+-]\d+)?\)$|^–$/u;
/** Brackets, signs and a currency may come first, in any order, as in "[-2, 3]", "€-5" and "< .01". */
const STARTS_WITH_NUMBER = /^[([\s.\p{Sm}\p{Sc}-]*[\d∞]/u;

export function chooseColumns(rows: Row[], chosen: z.output<typeof columnsOption>): Column[] {
  const columns = (chosen ?? [...new Set(rows.flatMap(Object.keys))]).map((each): Column =>
    typeof each === "string" ? { key: each } : each,
  );
  const keys = columns.map(({ key }) => key);
  if (rows.length > 0) requireKeys("formatTable", rows, keys);
  return columns;
}

export function valueAt(row: Row, { key }: Column): unknown {
  const cell = row[key];
  return isMarkedCell(cell) ? cell.value : cell;
}

export function isWeakAt(row: Row, { key, exact }: Column): boolean {
  const cell = row[key];
  return (isMarkedCell(cell) && isWeak(cell)) || (!exact && isWeak(row));
}

function textAt(row: Row, column: Column): string {
  const value = valueAt(row, column);
  if (value !== "" && isMissing(value)) return "–";
  return typeof value === "number" ? formatNumber(value, column.digits) : String(value);
}

export function toGrid(rows: Row[], columns: Column[]): Grid {
  const cells = rows.map((row) => columns.map((column) => textAt(row, column)));
  const isNumeric = columns.map((_, i) => {
    const filled = cells.filter((line) => line[i] !== "");
    return 2 * filled.filter((line) => FIGURE.test(line[i])).length > filled.length;
  });
  let note: string | undefined;
  const marked = cells.map((line, r) =>
    line.map((cell, i) => {
      if (!isWeakAt(rows[r], columns[i]) || !STARTS_WITH_NUMBER.test(cell)) return cell;
      note = WEAK_NOTE;
      // The mark follows the estimate, and not its interval.
      return cell.replace(/(?=\s[(±])|$/, WEAK_MARK);
    }),
  );
  return { lines: [columns.map(({ key, label = key }) => label), ...marked], isNumeric, note };
}

/** The widest of some measure of each column's cells, the header's included. */
export function columnWidths(
  { lines, isNumeric }: Grid,
  measure: (cell: string) => number,
): number[] {
  return isNumeric.map((_, i) =>
    lines.reduce((widest, line) => Math.max(widest, measure(line[i])), 0),
  );
}

/**
 * Cuts a table that is too wide into several, each of which repeats the columns that name the rows.
 * @param widths the least that each column needs
 */
export function splitColumns(grid: Grid, widths: number[], room: number): Grid[] {
  const all = widths.map((_, i) => i);
  const total = (columns: number[]): number => columns.reduce((sum, i) => sum + widths[i], 0);
  if (total(all) <= room || all.length < 3) return [grid];
  let naming = Math.max(1, grid.isNumeric.indexOf(true));
  const widest = Math.max(...widths.slice(naming));
  while (naming > 1 && total(all.slice(0, naming)) + widest > room) naming--;
  const names = all.slice(0, naming);
  const fill = (limit: number): number[][] => {
    const parts = [[...names]];
    for (const i of all.slice(naming)) {
      const last = parts[parts.length - 1];
      if (last.length > naming && total([...last, i]) > limit) parts.push([...names, i]);
      else last.push(i);
    }
    return parts;
  };
  // As few parts as fit, and as even as they can be.
  const fewest = fill(room).length;
  const limit = [0.7, 0.8, 0.9].map((share) => share * room).find((x) => fill(x).length === fewest);
  return fill(limit ?? room).map((part) => ({
    lines: grid.lines.map((line) => part.map((i) => line[i])),
    isNumeric: part.map((i) => grid.isNumeric[i]),
    note: grid.note,
  }));
}
