import type { Table } from "@twosided/core-math";
import { parseOptions, runOptions, threadsOption } from "@twosided/core-math/internal";
import { z } from "zod";
import { readAnyFormat } from "./formats/any-format";
import { nameFinder, selectColumns } from "./names";
import type { Kind } from "./request";
import type { Source } from "./source";

/** The options that every reader of tables takes. */
export const formatOptions = {
  /** By default it is found from the first 100 lines: comma, semicolon, tab or bar. */
  delimiter: z.string().length(1).optional(),
  /** By default, each column's numbers show it. Set it if `1,234` could mean two things. */
  decimal: z.enum([".", ","]).optional(),
  /** The path of the table in a zip archive that holds several. */
  member: z.string().optional(),
  /** The name of the sheet in a workbook that has several tables. */
  sheet: z.string().optional(),
  /**
   * For a CSV file of 128 MB or more, which is parsed on up to eight workers. A gzipped file counts
   * as three times its size. For a stream or a zip archive, workers start after 256 MB. A browser
   * uses one thread. Neither the table nor any error depends on it.
   */
  threads: threadsOption,
  ...runOptions,
};

const schema = z.strictObject({
  /** Read only these columns. The file's names may differ from them in case and spacing. */
  columns: z.array(z.string()).optional(),
  /** Columns to keep as text, even if they hold only numbers. */
  text: z.array(z.string()).default([]),
  /** Ids and categories. They are text, unless each is a number that prints just as it was written. */
  labels: z.array(z.string()).default([]),
  /**
   * Columns that must be numbers or flags, however they are written. A flag is 1 or 0, true or
   * false, t or f, yes or no, or Y or N, in either case. Unless they are named here, the last three
   * pairs stay text until a fit asks for numbers.
   */
  numbers: z.array(z.string()).default([]),
  /**
   * Gives each column of numbers the narrowest typed array that holds it exactly. A number then
   * takes 1 to 8 bytes, and otherwise 8.
   */
  compact: z.boolean().default(false),
  ...formatOptions,
});

export type TableOptions = z.input<typeof schema>;

/**
 * Reads CSV, TSV, JSON Lines, Parquet, Arrow, xlsx, a zip archive of one of these, or a folder of
 * Parquet parts, under the file's own column names. A column of numbers or booleans is a
 * Float64Array with NaN for missing; any other is an array of text with null.
 *
 * - Delimited text: quotes follow RFC 4180, and a TSV file may also have them as plain text. Names
 * are trimmed. An unnamed first column that counts the rows, as pandas and R write, is left out;
 * other unnamed columns are `column1`, `column2` and so on.
 * - Parquet: each part in a folder must have the same columns, and a subfolder such as `market=NA`
 * gives a column.
 * - Arrow and Feather 2: a file or a stream, which may be compressed by LZ4 or Zstandard.
 * - Parquet and Arrow: wide decimals become text, and so do bytes, in hexadecimal unless they are
 * readable. Dates become ISO text, to the millisecond.
 * - JSON: an absent key is missing, and a list becomes text with a bar between its entries.
 * - xlsx and zip: the one sheet or table that has the wanted columns is read, or else `sheet` or
 * `member`.
 *
 * JSON, Parquet and Arrow keep empty text apart from null, though a fit takes both as missing.
 * Errors count rows from 1, below the header and without empty ones.
 */
export async function readTable(source: Source, options?: TableOptions): Promise<Table> {
  const { text, labels, numbers, ...request } = parseOptions("readTable", schema, options);
  const { columns } = request;
  function choose(names: string[]): Map<string, Kind> {
    const find = nameFinder(names);
    const kinds = new Map<string, Kind>((columns?.map(find) ?? names).map((name) => [name, "any"]));
    // Where a column is named twice, the kind that loses less is kept.
    for (const [kind, listed] of Object.entries({ number: numbers, label: labels, text }))
      for (const name of listed.map(find)) if (kinds.has(name)) kinds.set(name, kind as Kind);
    return kinds;
  }
  return readAnyFormat(source, { ...request, choose }, (table) =>
    columns ? selectColumns(table, columns) : table,
  );
}
