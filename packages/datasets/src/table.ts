import { TwosidedError, type Table } from "@twosided/core-math";
import { parseOptions, runOptions, threadsOption } from "@twosided/core-math/internal";
import { z } from "zod";
import { readArrow, readParquet } from "./columnar";
import { readCsv, type CsvOptions } from "./csv/read-csv";
import { findName, selectColumns } from "./names";
import { allBytes, readSource, startsWith, type Bytes, type Source } from "./source";

/** The options that every reader of tables takes. */
export const formatOptions = {
  /** Found from the file by default: comma, semicolon, tab or bar. */
  delimiter: z.string().length(1).optional(),
  /** Found from the file by default. */
  decimal: z.enum([".", ","]).optional(),
  /** For a long CSV file. The result does not depend on it. */
  threads: threadsOption,
  ...runOptions,
};

const schema = z.strictObject({
  /** Read only these columns. The file's names may differ from them in case and spacing. */
  columns: z.array(z.string()).optional(),
  /** Columns of a CSV file to keep as text, even if they hold only numbers. */
  text: z.array(z.string()).default([]),
  /** Gives each column of numbers the narrowest typed array that holds it exactly. */
  compact: z.boolean().default(false),
  ...formatOptions,
});

export type TableOptions = z.input<typeof schema>;

/** Reads a table in any supported format, which its first bytes tell. */
export async function parseTable(bytes: Bytes, options: CsvOptions): Promise<Table> {
  const is = (signature: string): boolean => startsWith(bytes.head, signature);
  if (is("PAR1")) return readParquet(await allBytes(bytes), options);
  if (is("ARROW1") || is("\xff\xff\xff\xff")) return readArrow(await allBytes(bytes), options);
  if (is("PK\x03\x04")) {
    throw new TwosidedError(
      "unsupported",
      "This is a zip archive or a workbook. Save the table as CSV.",
    );
  }
  return readCsv(bytes, options);
}

/**
 * Reads a CSV, TSV, Parquet or Arrow file, under its own column names. A column of numbers or
 * booleans is a Float64Array with NaN for missing; any other is an array of text with null.
 */
export async function readTable(source: Source, options?: TableOptions): Promise<Table> {
  const { columns, text, ...format } = parseOptions("readTable", schema, options);
  return readSource(source, format, async (bytes) => {
    const table = await parseTable(bytes, {
      ...format,
      choose: (names) => columns?.map((name) => findName(names, name)) ?? names,
      chooseText: (names) => text.map((name) => findName(names, name)),
    });
    return columns ? selectColumns(table, columns) : table;
  });
}
