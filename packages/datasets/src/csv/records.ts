import { TwosidedError } from "@twosided/core-math";
import Papa from "papaparse";
import { MAX_LINE_LENGTH } from "../limits";
import { refuseHiddenRows, withPlainQuoting } from "./quotes";

const DELIMITERS = [",", ";", "\t", "|"];
const SNIFFED_LINES = 100;

export function isBlank(record: string[]): boolean {
  return record.every((cell) => cell.trim() === "");
}

/** The commonest number of cells in a record, and how many records have it. Ties go to the wider. */
export function usualWidth(records: string[][]): { width: number; count: number } {
  const counts = new Map<number, number>();
  for (const { length } of records) counts.set(length, (counts.get(length) ?? 0) + 1);
  const [[width, count] = [0, 0]] = [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0]);
  return { width, count };
}

/** Papa's own guess is thrown by title rows and decimal commas, so this counts agreeing records. */
export function sniffDelimiter(text: string): string {
  const start = text.trimStart().split("\n", SNIFFED_LINES).join("\n");
  const candidates = DELIMITERS.map((delimiter) => {
    const { data } = Papa.parse<string[]>(withPlainQuoting(start, delimiter, true), {
      delimiter,
      newline: "\n",
    });
    return { delimiter, ...usualWidth(data.filter((record) => record.length > 1)) };
  });
  return candidates.sort((a, b) => b.count - a.count || b.width - a.width)[0].delimiter;
}

export interface Records {
  /** Blank ones are kept, so that lines can be counted. */
  records: string[][];
  /** The start of a record that the text does not finish. */
  rest: string;
}

export function splitRecords(
  written: string,
  delimiter: string,
  isLast: boolean,
  linesBefore: number,
): Records {
  const hasQuotes = written.includes('"');
  const text = hasQuotes ? withPlainQuoting(written, delimiter, isLast) : written;
  const parser = new Papa.Parser({ delimiter, newline: "\n" });
  const { data, errors, meta } = parser.parse(text, 0, !isLast) as Papa.ParseResult<string[]>;
  const broken = errors.find(({ row = 0 }) => isLast || row < data.length);
  if (broken) {
    const line = linesBefore + (broken.row ?? 0) + 1;
    throw new TwosidedError("invalid-data", `Line ${line} has a stray or unclosed quote.`);
  }
  if (hasQuotes) refuseHiddenRows(data, delimiter, linesBefore);
  const rest = text.slice(meta.cursor);
  if (rest.length > MAX_LINE_LENGTH) {
    throw new TwosidedError(
      "too-large",
      `Line ${linesBefore + data.length + 1} is longer than ${MAX_LINE_LENGTH} characters, or has an unclosed quote.`,
    );
  }
  return { records: data, rest };
}
