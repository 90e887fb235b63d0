import { groupRows, numberColumn, TwosidedError, type Table } from "@twosided/core-math";
import { cellError } from "@twosided/core-math/internal";
import { sortRange } from "../data/sort";
import type { Settings } from "./options";

/** A policy's chances take a cell for each candidate of a query in each of its slots. */
const MOST_CELLS = 250_000;

/** One query: its shown rows from the top down, and then its other candidates. */
export interface List {
  rows: Int32Array;
  shown: number;
}

export interface SlateLog {
  table: Table;
  rowCount: number;
  lists: List[];
  /** By query. */
  weights: Float64Array;
  /** The distinct slots, ascending. */
  slots: number[];
  /** By row: an index into `slots`, or −1 if it was not shown. */
  slotOf: Int32Array;
  /** By reward and row. A row that was not shown has 0. */
  rewards: Float64Array[];
}

/** A column that has one value in each query. */
export function byQuery(table: Table, lists: List[], name: string): Float64Array {
  const values = numberColumn(table, name);
  return Float64Array.from(lists, ({ rows }) => {
    const other = rows.find((row) => values[row] !== values[rows[0]]);
    if (other === undefined) return values[rows[0]];
    throw cellError(name, other, `it differs from row ${rows[0] + 1} of the same query`);
  });
}

function readLists(table: Table, settings: Settings, slot: Float64Array): List[] {
  const { ids, start, rows: all } = groupRows(table, settings.query);
  const place = slot.map((value) => value || Number.MAX_VALUE);
  return ids.map((id, query) => {
    sortRange(all, start[query], start[query + 1], (a, b) => place[a] - place[b]);
    const rows = all.subarray(start[query], start[query + 1]);
    let shown = 0;
    for (; slot[rows[shown]] > 0; shown++) {
      if (slot[rows[shown]] !== slot[rows[shown - 1]]) continue;
      throw cellError(settings.slot, rows[shown], `query ${id} has this slot twice`);
    }
    if (shown === 0) throw cellError(settings.slot, rows[0], `no row of query ${id} has a slot`);
    if (shown * rows.length <= MOST_CELLS) return { rows, shown };
    throw new TwosidedError(
      "too-large",
      `Query ${id} has ${rows.length} candidates for ${shown} slots, and their product may be at most ${MOST_CELLS}. Leave the lower slots missing.`,
    );
  });
}

function readReward(table: Table, name: string, slotOf: Int32Array): Float64Array {
  return numberColumn(table, name, { allowMissing: true }).map((value, row) => {
    const isShown = slotOf[row] >= 0;
    if (isShown && Number.isNaN(value)) throw cellError(name, row, "the value is missing");
    if (!isShown && value) throw cellError(name, row, `a row without a slot earned ${value}`);
    return value || 0;
  });
}

export function readLog(table: Table, settings: Settings): SlateLog {
  const slot = numberColumn(table, settings.slot, { allowMissing: true });
  const bad = slot.findIndex((value) => value < 1 || value % 1 > 0);
  if (bad >= 0) throw cellError(settings.slot, bad, `${slot[bad]} is not a whole number from 1`);
  const lists = readLists(table, settings, slot);
  if (lists.length < 2) {
    const problem = `An interval needs two queries, and the log has ${lists.length}.`;
    throw new TwosidedError("not-identified", problem);
  }
  const slots = [...new Set(slot)].filter((value) => value > 0).sort((a, b) => a - b);
  const indices = new Map(slots.map((value, index) => [value, index]));
  const slotOf = Int32Array.from(slot, (value) => indices.get(value) ?? -1);

  const { weight } = settings;
  const weights = weight ? byQuery(table, lists, weight) : new Float64Array(lists.length).fill(1);
  const light = weights.findIndex((value) => value <= 0);
  if (weight && light >= 0) throw cellError(weight, lists[light].rows[0], "it must be above 0");
  const rewards = settings.rewards.map((name) => readReward(table, name, slotOf));
  return { table, rowCount: slot.length, lists, weights, slots, slotOf, rewards };
}

/** Visits the shown rows, query by query from the top down. */
export function forEachShown(
  { lists }: SlateLog,
  visit: (row: number, query: number) => void,
): void {
  lists.forEach(({ rows, shown }, query) => {
    for (let place = 0; place < shown; place++) visit(rows[place], query);
  });
}
