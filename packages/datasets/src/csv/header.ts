import { TwosidedError } from "@twosided/core-math";
import { requireDistinct } from "../names";
import { isBlank, usualWidth } from "./records";

export interface Header {
  /** The index of the header among the records. What stands above it is a title. */
  index: number;
  /** One for each cell of a row; empty where the column has no name. */
  names: string[];
}

const NUMERIC = /^[+-]?[\d.,]+$/;

function extent(record: string[]): number {
  return record.findLastIndex((cell) => cell.trim() !== "") + 1;
}

/** A title fills the first cell or a few; a header reaches across the table. */
function skipTitles(records: string[][], width: number): number {
  const wide = [...records.keys()].filter((index) => 2 * extent(records[index]) > width);
  const isTitle = (index: number, next: number): boolean =>
    records[next].every((cell) => !NUMERIC.test(cell.trim())) &&
    // A title with commas in it looks wide, but is narrower than the names below, or set apart.
    (extent(records[next]) > extent(records[index]) ||
      (next > index + 1 && wide.some((row) => records[row].some((cell) => NUMERIC.test(cell)))));
  return wide.find((index, i) => i + 1 === wide.length || !isTitle(index, wide[i + 1])) as number;
}

export function findHeader(records: string[][]): Header {
  const filled = records.filter((record) => !isBlank(record));
  if (filled.length === 0) throw new TwosidedError("invalid-data", "The file is empty.");
  const { width } = usualWidth(filled);
  const usedWidth = filled.reduce(
    (widest, record) => Math.max(widest, Math.min(extent(record), width)),
    0,
  );
  const index = skipTitles(records, usedWidth);
  const names = records[index].map((name) => name.trim());

  if (
    names.every((name) => name === "" || NUMERIC.test(name)) &&
    names.some((name, i) => name !== `${i}` && name !== "")
  ) {
    throw new TwosidedError(
      "invalid-data",
      `The file has no header: line ${index + 1} holds only numbers.`,
    );
  }
  requireDistinct(names.filter(Boolean));
  // R writes row names without a cell for them in the header. A delimiter that ends each row is not that.
  if (names.length === width - 1 && usedWidth === width) names.unshift("");
  return { index, names };
}
