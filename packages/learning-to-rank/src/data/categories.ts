import { isMissing, type Id, type Table } from "@twosided/core-math";
import { cellError, compareIds, requireColumn } from "@twosided/core-math/internal";
import { LabelCodes, spell, toCell, toLabel, type Label } from "./labels";

/** Whole numbers under this are their own codes. LightGBM stores a bit for every code up to the largest. */
const OWN_CODE_LIMIT = 2 ** 20;

function isOwnCode(value: unknown): boolean {
  return Number.isInteger(value) && (value as number) >= 0 && (value as number) < OWN_CODE_LIMIT;
}

function distinctLabels(table: Table, name: string): Label[] {
  const column = requireColumn(table, name);
  const found = new Set<unknown>();
  for (let row = 0; row < column.length; row++) {
    const value = column[row];
    if (isMissing(value)) continue;
    if (typeof value === "object")
      throw cellError(name, row, "a category must be text or a number");
    found.add(value);
  }
  const idOf = (label: Label): Id => (typeof label === "number" ? label : spell(label));
  const sorted = Array.from(found, toLabel).sort((a, b) => compareIds(idOf(a), idOf(b)));
  // The number 7 and the text 7 are one label.
  return [...new Map(sorted.map((label) => [spell(label), label])).values()];
}

/**
 * For each feature, the labels whose places are its codes, or null where it is not categorical.
 * If every category is a small whole number, all are null: the numbers serve as codes.
 * @param known the labels of a model that is being continued, which keep their codes
 */
export function listLabels(
  table: Table,
  features: string[],
  categorical: string[],
  known?: (Label[] | null)[],
): (Label[] | null)[] {
  const found = features.map((name) =>
    categorical.includes(name) ? distinctLabels(table, name) : null,
  );
  const needsLabels = found.some((values) => values && !values.every(isOwnCode));
  return found.map((values, feature) => {
    const kept = known?.[feature];
    if (!values || !(known ? kept : needsLabels)) return kept ?? null;
    const codes = new LabelCodes(kept ?? []);
    return [
      ...(kept ?? []),
      ...values.filter((label) => codes.codeOf(toCell(label)) === undefined),
    ];
  });
}

/** Bins the commonest codes, and returns them by bin − 1. The rest join the missing values in bin 0. */
export function binCategories(
  codes: ArrayLike<number>,
  maxBins: number,
  bins: Uint8Array,
): number[] {
  const counts = new Map<number, number>();
  for (let row = 0; row < codes.length; row++) {
    if (codes[row] >= 0)
      counts.set(Math.trunc(codes[row]), (counts.get(Math.trunc(codes[row])) ?? 0) + 1);
  }
  const kept = [...counts]
    .sort((a, b) => b[1] - a[1] || a[0] - b[0])
    .slice(0, maxBins)
    .map(([code]) => code);
  const binOf = new Map(kept.map((code, index) => [code, index + 1]));
  for (let row = 0; row < codes.length; row++) bins[row] = binOf.get(Math.trunc(codes[row])) ?? 0;
  return kept;
}
