import {
  flagColumn,
  numberColumn,
  sharedArray,
  sharedCopy,
  toTable,
  type Table,
  type TableInput,
} from "@twosided/core-math";
import { cellError, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { outcomeShape, specificationShape, type OutcomeRoles } from "./options";
import { groupSearches, positiveBySearch, type Searches } from "./searches";

/** What was done in each search. Rows are places in {@link Searches}. */
export interface Actions {
  /** Search s clicked `clicks[clickStart[s]]` to `clicks[clickStart[s + 1] − 1]`, in order if known. */
  clickStart: Int32Array;
  clicks: Int32Array;
  /** −1 for no purchase. */
  bought: Int32Array;
  isOrdered: boolean;
  weight: Float64Array;
}

export function readActions(table: Table, searches: Searches, roles: OutcomeRoles): Actions {
  const { ids, start, rows } = searches;
  const clicked = flagColumn(table, roles.clicked);
  const purchased = flagColumn(table, roles.purchased);
  const order = roles.clickOrder && numberColumn(table, roles.clickOrder, { allowMissing: true });
  const clickStart = sharedArray(Int32Array, ids.length + 1);
  const bought = sharedArray(Int32Array, ids.length).fill(-1);
  const clicks: number[] = [];
  ids.forEach((id, search) => {
    const own: number[] = [];
    for (let at = start[search]; at < start[search + 1]; at++) {
      const row = rows[at];
      if (clicked[row]) own.push(at);
      else if (order && order[row]) {
        const problem = `search ${id} gives an order to a row that was not clicked`;
        throw cellError(roles.clickOrder as string, row, problem);
      }
      if (!purchased[row]) continue;
      if (!clicked[row]) {
        throw cellError(roles.purchased, row, `search ${id} has a booking without a click`);
      }
      if (bought[search] >= 0) {
        const [first, second] = [rows[bought[search]], row].sort((a, b) => a - b);
        const problem = `search ${id} has two bookings, here and in row ${first + 1}`;
        throw cellError(roles.purchased, second, problem);
      }
      bought[search] = at;
    }
    if (order) {
      own.sort((a, b) => order[rows[a]] - order[rows[b]]);
      const wrong = own.find((at, k) => order[rows[at]] !== k + 1);
      if (wrong !== undefined) {
        const problem = `the clicks of search ${id} must be numbered 1 to ${own.length}, once each`;
        throw cellError(roles.clickOrder as string, rows[wrong], problem);
      }
    }
    clickStart[search + 1] = clicks.push(...own);
  });
  const weight = positiveBySearch(table, searches, roles.weight);
  return { clickStart, clicks: sharedCopy(Int32Array, clicks), bought, isOrdered: !!order, weight };
}

const rolesSchema = z.strictObject({
  search: specificationShape.search,
  slot: specificationShape.slot.default(null),
  ...outcomeShape,
});

/**
 * Throws an error that names the search and the row if a log is empty, or has two bookings in a
 * search, a booking without a click, a bad slot or a bad click order. A fit makes the same checks.
 */
export function checkSearchLog(log: TableInput, roles?: z.input<typeof rolesSchema>): void {
  const parsed = parseOptions("checkSearchLog", rolesSchema, roles);
  const table = toTable(log);
  readActions(table, groupSearches(table, parsed), parsed);
}
