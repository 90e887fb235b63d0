import { TwosidedError, type Table } from "@twosided/core-math";
import { requireColumn } from "@twosided/core-math/internal";

/** The spelling under which a column is looked up: "Srch ID" is srch_id. */
export function standardName(name: string): string {
  return name
    .trim()
    .toLowerCase()
    .replace(/[\s.-]+/g, "_");
}

/** The name among a file's that is `wanted`: exactly, or else in all but case and spacing. */
export function findName(names: string[], wanted: string): string {
  if (names.includes(wanted)) return wanted;
  const found = names.filter((name) => standardName(name) === standardName(wanted));
  if (found.length === 0)
    requireColumn(Object.fromEntries(names.map((name) => [name, []])), wanted);
  if (found.length === 1) return found[0];
  throw new TwosidedError(
    "invalid-data",
    `Column "${wanted}" could be "${found[0]}" or "${found[1]}".`,
  );
}

/** The named columns, under those names. The table's own may differ in case and spacing. */
export function selectColumns(table: Table, wanted: readonly string[]): Table {
  const names = Object.keys(table);
  return Object.fromEntries(wanted.map((name) => [name, table[findName(names, name)]]));
}

/** Renames the columns that are among the `known` ones in all but case and spacing. */
export function withStandardNames(table: Table, known: readonly string[]): Table {
  const renamed = new Map<string, Table[string]>();
  for (const [name, column] of Object.entries(table)) {
    const standard = known.includes(standardName(name)) ? standardName(name) : name;
    if (renamed.has(standard))
      throw new TwosidedError("invalid-data", `The header names "${standard}" twice.`);
    renamed.set(standard, column);
  }
  return Object.fromEntries(renamed);
}
