import { TwosidedError, type Table } from "@twosided/core-math";
import { requireColumn } from "@twosided/core-math/internal";
import type { Kind, Request } from "./request";

/** The spelling under which a column is looked up: "Srch ID" is srch_id. */
export function standardName(name: string): string {
  return name
    .trim()
    .normalize()
    .toLowerCase()
    .replace(/[\s.-]+/g, "_");
}

/** Gives the name among a file's that is the wanted one: exactly, or else in all but case and spacing. */
export function nameFinder(names: string[]): (wanted: string) => string {
  const exact = new Set(names);
  const alike = new Map<string, string[]>();
  for (const name of names) {
    const standard = standardName(name);
    alike.set(standard, [alike.get(standard)?.[0] ?? [], name].flat());
  }
  return (wanted) => {
    if (exact.has(wanted)) return wanted;
    const [found, other] = alike.get(standardName(wanted)) ?? [];
    if (found === undefined)
      requireColumn(Object.fromEntries(names.map((name) => [name, []])), wanted);
    if (other === undefined) return found;
    throw new TwosidedError(
      "invalid-data",
      `Column "${wanted}" could be "${found}" or "${other}".`,
    );
  };
}

export function requireDistinct(names: string[]): string[] {
  const seen = new Set<string>();
  const repeated = names.find((name) => seen.size === seen.add(name).size);
  if (repeated === undefined) return names;
  throw new TwosidedError("invalid-data", `The header names "${repeated}" twice.`);
}

/** The named columns, under those names. The table's own may differ in case and spacing. */
export function selectColumns(table: Table, wanted: readonly string[]): Table {
  const find = nameFinder(Object.keys(table));
  return Object.fromEntries(wanted.map((name) => [name, table[find(name)]]));
}

/** Renames the columns that are among the `known` ones in all but case and spacing. */
export function withStandardNames(table: Table, known: readonly string[]): Table {
  const names = Object.keys(table).map((name) =>
    known.includes(standardName(name)) ? standardName(name) : name,
  );
  const columns = Object.values(table);
  return Object.fromEntries(requireDistinct(names).map((name, i) => [name, columns[i]]));
}

/** Chooses every column of a known format, of which those that are `required` must be there. */
export function knownColumns(
  required: string[],
  kinds: Partial<Record<Kind, string[]>>,
): Request["choose"] {
  const kindOf = new Map(
    Object.entries(kinds).flatMap(([kind, names]) => names.map((name) => [name, kind as Kind])),
  );
  return (names) => {
    required.forEach(nameFinder(names));
    return new Map(names.map((name) => [name, kindOf.get(standardName(name)) ?? "any"]));
  };
}
