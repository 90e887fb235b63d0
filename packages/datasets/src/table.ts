import type { Table } from "@twosided/core-math";
import { parseOptions, runOptions, threadsOption } from "@twosided/core-math/internal";
import { z } from "zod";
import { readAnyFormat } from "./formats/any-format";
import { nameFinder, selectColumns } from "./names";
import type { Kind } from "./request";
import type { Source } from "./source";

/** The options that every reader of tables takes. */
export const formatOptions = {
  /** Found from the file by default: comma, semicolon, tab or bar. */
  delimiter: z.string().length(1).optional(),
  /** By default, each column's numbers show it. */
  decimal: z.enum([".", ","]).optional(),
  /** The path of the table in a zip archive that holds several. */
  member: z.string().optional(),
  /** The name of the sheet in a workbook that has several tables. */
  sheet: z.string().optional(),
  /** For a long CSV file. The result does not depend on it. */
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
  /** Columns that must be numbers or flags, however they are written. */
  numbers: z.array(z.string()).default([]),
  /** Gives each column of numbers the narrowest typed array that holds it exactly. */
  compact: z.boolean().default(false),
  ...formatOptions,
});

export type TableOptions = z.input<typeof schema>;

/**
 * Reads CSV, TSV, JSON Lines, Parquet, Arrow, xlsx, a zip archive of one of these, or a folder of
 * Parquet parts, under the file's own column names. A column of numbers or booleans is a
 * Float64Array with NaN for missing; any other is an array of text with null.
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
