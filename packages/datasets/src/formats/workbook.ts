import type { Table } from "@twosided/core-math";
import { TableBuilder } from "../csv/table-builder";
import type { Request } from "../request";
import { named, readOnly } from "./candidates";

/** Excel counts days in a double, so a whole second can come back a millisecond short. */
function spellDate(date: Date): string {
  const time = +date % 1000 === 999 ? +date + 1 : +date;
  return new Date(time).toISOString();
}

/** A sheet has titles, headers and typed text as a CSV file does, so it is read by the same rules. */
function readSheet(rows: unknown[][], request: Request): Table {
  const mark = request.decimal ?? ".";
  const withFractions = new Set<number>();
  const records = rows.map((row) =>
    row.map((value, cell) => {
      if (value instanceof Date) return spellDate(value);
      if (typeof value !== "number") return String(value ?? "");
      if (!Number.isInteger(value)) withFractions.add(cell);
      return String(value).replace(".", mark);
    }),
  );
  const table = new TableBuilder(request);
  table.start({ records, rest: "" }, ",", (cell) =>
    withFractions.has(cell) ? mark : request.decimal,
  );
  return table.finish();
}

export async function readWorkbook(file: ArrayBuffer, request: Request): Promise<Table> {
  const { default: readSheets } = await import("read-excel-file/universal");
  const sheets = (await readSheets(file)).map(({ sheet, data }) => ({
    name: sheet,
    data,
    read: async (asked: Request) => readSheet(data, asked),
  }));
  if (request.sheet !== undefined) return named(sheets, "sheet", request.sheet).read(request);
  // A sheet of notes fills one cell of a row.
  const withRowsOf = (cells: number): typeof sheets =>
    sheets.filter(({ data }) =>
      data.some((row) => row.filter((cell) => cell !== null).length >= cells),
    );
  const tables = withRowsOf(2);
  return readOnly(tables.length > 0 ? tables : withRowsOf(1), "sheet", request);
}
