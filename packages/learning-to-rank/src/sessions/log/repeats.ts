import { isMissing, TwosidedError, type Table } from "@twosided/core-math";
import { cellError, requireColumn } from "@twosided/core-math/internal";
import { MAX_IDS } from "./dictionary";
import { CLICKOUT } from "./layout";
import { NO_STEP } from "./time";

/** What tells one event from another, by row. */
export interface EventColumns {
  /** Null for an event without one. */
  ids: (string | null)[] | undefined;
  sessions: Int32Array;
  times: Float64Array;
  steps: Int32Array;
  actions: Uint8Array;
  items: Int32Array;
}

export function readEventIds(table: Table, column: string): (string | null)[] {
  const cells = requireColumn(table, column);
  if (cells.length > MAX_IDS) {
    const message = `Column "${column}": one call takes at most ${MAX_IDS} events with ids.`;
    throw new TwosidedError("too-large", message);
  }
  return Array.from(cells, (cell) => (isMissing(cell) ? null : String(cell)));
}

/**
 * Returns a test of whether a row repeats one that it was given before. Rows must come in order of
 * time and step. An event is known by its id, or else by its session, time, step, action and item.
 */
export function repeatTest(events: EventColumns, idColumn = ""): (row: number) => boolean {
  const { ids, sessions, times, steps, actions, items } = events;
  const rowOfId = new Map<string, number>();
  const keyOf = (row: number): string => `${sessions[row]} ${actions[row]} ${items[row]}`;
  /** The first row at the present time and step, and the keys there once it has company. */
  let first = -1;
  const tied = new Set<string>();

  function repeatsId(row: number, id: string): boolean {
    const earlier = rowOfId.get(id);
    if (earlier === undefined) rowOfId.set(id, row);
    else if (keyOf(earlier) !== keyOf(row)) {
      throw cellError(idColumn, row, `row ${earlier + 1} has the id "${id}" for another event`);
    }
    return earlier !== undefined;
  }

  return (row) => {
    const id = ids?.[row];
    if (id) return repeatsId(row, id);
    // Without steps, a visitor who leafs through images makes rows that are all alike.
    if (steps[row] === NO_STEP && actions[row] !== CLICKOUT) return false;
    if (times[row] !== times[first] || steps[row] !== steps[first]) {
      first = row;
      if (tied.size > 0) tied.clear();
      return false;
    }
    if (tied.size === 0) tied.add(keyOf(first));
    return tied.size === tied.add(keyOf(row)).size;
  };
}
