import { indicesWhere, numberColumn, TwosidedError, type Table } from "@twosided/core-math";
import type { Term } from "../design/options";
import type { Searches } from "../design/searches";

export type Ranges = Record<string, (number | null)[]>;

/** A value is extreme if it lies this many widths of the middle 95% beyond that middle. */
const WIDTHS = 6;
const TAIL = 0.025;
const PROBED_ROWS = 10_000;
const GOLDEN_SECTION = (Math.sqrt(5) - 1) / 2;

/** The rows of the searches that have no value out of range. Missing values are in range. */
export function rowsInRange(
  table: Table,
  { rows, start, ids }: Searches,
  ranges: Ranges,
): Int32Array {
  const isOut = new Uint8Array(rows.length);
  for (const [name, [low, high]] of Object.entries(ranges)) {
    const values = numberColumn(table, name, { allowMissing: true, allowInfinite: true });
    ids.forEach((_, search) => {
      const own = rows.subarray(start[search], start[search + 1]);
      if (!own.some((row) => values[row] < (low ?? -Infinity) || values[row] > (high ?? Infinity)))
        return;
      for (const row of own) isOut[row] = 1;
    });
  }
  if (!isOut.includes(0))
    throw new TwosidedError("invalid-option", 'Option "range" leaves no search.');
  return indicesWhere(rows.length, (row) => !isOut[row]);
}

function checkColumn(name: string, values: Float64Array, missingCode: unknown): void {
  const isKnown = (x: number): boolean => x === x && x !== missingCode;
  // An even stride could fall on the same slot of every list.
  const probed =
    values.length <= PROBED_ROWS
      ? values
      : new Float64Array(PROBED_ROWS).map(
          (_, i) => values[Math.floor(((i * GOLDEN_SECTION) % 1) * values.length)],
        );
  const sorted = probed.filter(isKnown).sort();
  const cut = Math.floor(Math.max(TAIL * sorted.length, Math.min(5, sorted.length / 10)));
  const [low, middle, high] = [cut, sorted.length >> 1, sorted.length - 1 - cut].map(
    (i) => sorted[i],
  );
  if (!(high > low)) return;
  const reach = WIDTHS * (high - low);
  const extremes = [];
  let ordinary = 0;
  let extreme = 0;
  for (let row = 0; row < values.length; row++) {
    if (!isKnown(values[row])) continue;
    const square = (values[row] - middle) ** 2;
    if (values[row] >= low - reach && values[row] <= high + reach) ordinary += square;
    else {
      extreme += square;
      extremes.push(row);
    }
  }
  if (extreme <= ordinary) return;
  extremes.sort((a, b) => Math.abs(values[b] - middle) - Math.abs(values[a] - middle));
  const listed = extremes.slice(0, 8).map((row) => `row ${row + 1} (${values[row]})`);
  const more =
    extremes.length > listed.length ? ` and ${extremes.length - listed.length} more` : "";
  throw new TwosidedError(
    "invalid-data",
    `Extreme values would decide the coefficient of "${name}": ${listed.join(", ")}${more}. Most values lie between ${low} and ${high}. Set searches aside with range: { ${JSON.stringify(name)}: [low, high] }, or pass extremeValues: "accept".`,
  );
}

/** Throws if a few far values hold most of the variance of a numeric term that has no range, among the given rows. */
export function refuseExtremes(
  table: Table,
  terms: Term[],
  ranges: Ranges,
  rowNumbers?: Int32Array,
): void {
  for (const term of terms) {
    const { column, categorical, missing } = typeof term === "string" ? { column: term } : term;
    if (categorical || Object.hasOwn(ranges, column)) continue;
    let values = numberColumn(table, column, { allowMissing: true });
    if (rowNumbers) {
      const kept = values.map(() => NaN);
      for (const row of rowNumbers) kept[row] = values[row];
      values = kept;
    }
    checkColumn(column, values, missing);
  }
}
