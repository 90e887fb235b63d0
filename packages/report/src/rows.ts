import { rowCount, toTable, TwosidedError, type TableInput } from "@twosided/core-math";

export type Row = Record<string, unknown>;

export function toRows(data: TableInput): Row[] {
  if (Array.isArray(data)) return data;
  const table = toTable(data);
  return Array.from({ length: rowCount(table) }, (_, row) =>
    Object.fromEntries(Object.entries(table).map(([name, column]) => [name, column[row]])),
  );
}

export function requireKeys(caller: string, rows: Row[], keys: (string | undefined)[]): void {
  const absent = keys.find((key) => key !== undefined && !rows.some((row) => key in row));
  if (absent !== undefined)
    throw new TwosidedError("missing-column", `${caller}: no row has the key "${absent}".`);
}

export function distinct(rows: readonly Row[], key: string): unknown[] {
  return [...new Set(rows.map((row) => row[key]))];
}
