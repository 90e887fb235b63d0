import {
  flagColumn,
  groupRows,
  numberColumn,
  rowCount,
  rowsOfGroup,
  type Groups,
  type Table,
} from "@twosided/core-math";
import { cellError } from "@twosided/core-math/internal";
import { z } from "zod";
import { invalidData } from "./checks";
import type { Feedback } from "./feedback";
import type { RankingDecision } from "./serving/decision";

/** The columns of a log, which has a row for each product shown in each visit. */
export const logRoles = {
  /** The column of visit ids: "visit" by default. Rows may come in any order. */
  visit: z.string().default("visit"),
  /**
   * The column of product ids: "product" by default. Ids match by spelling, so 7 is "7" and not
   * "07".
   */
  product: z.string().default("product"),
  /**
   * The column of slots: "slot" by default. Only their order matters, so they may start anywhere
   * and have gaps.
   */
  slot: z.string().default("slot"),
  /** The column that marks purchases: "purchased" by default. */
  purchased: z.string().default("purchased"),
  /** How many products the visit viewed, repeated on each of its rows; null if that is not known. */
  viewed: z.string().nullable(),
};

export type LogRoles = z.output<z.ZodObject<typeof logRoles>>;

/** A log in list order. Visit v has the places from `start[v]` up to `start[v + 1]`. */
export interface Lists {
  start: Int32Array;
  /** By place, the row of the table. */
  rows: Int32Array;
  /** By place. */
  bought: Uint8Array;
  /** By visit, how many products it is known to have viewed. */
  surelyViewed: Int32Array;
  /** Whether those are all that it viewed. */
  hasViews: boolean;
}

export function readLists(table: Table, roles: LogRoles): Lists {
  if (rowCount(table) === 0) throw invalidData("The log has no rows.");
  const visits = groupRows(table, roles.visit);
  const slots = numberColumn(table, roles.slot);
  const purchased = flagColumn(table, roles.purchased);
  const viewed = roles.viewed === null ? null : numberColumn(table, roles.viewed);
  const bought = new Uint8Array(slots.length);
  const surelyViewed = new Int32Array(visits.ids.length);
  visits.ids.forEach((id, visit) => {
    const rows = rowsOfGroup(visits, visit);
    if (rows.some((row, i) => i > 0 && slots[row] < slots[rows[i - 1]])) {
      rows.sort((a, b) => slots[a] - slots[b] || a - b);
    }
    const count = viewed ? viewed[rows[0]] : 1;
    const refuseCount = (row: number, problem: string): Error =>
      cellError(roles.viewed as string, row, `visit ${id} ${problem}`);
    if (!Number.isInteger(count) || count < 1 || count > rows.length) {
      throw refuseCount(
        rows[0],
        `viewed ${count}, not a count from 1 to its ${rows.length} products`,
      );
    }
    surelyViewed[visit] = count;
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      if (i > 0 && slots[row] === slots[rows[i - 1]]) {
        throw cellError(roles.slot, row, `visit ${id} has slot ${slots[row]} twice`);
      }
      if (viewed && viewed[row] !== count) {
        throw refuseCount(row, `has both ${count} and ${viewed[row]}; give its count on every row`);
      }
      if (!purchased[row]) continue;
      if (viewed && i >= count) {
        throw cellError(roles.purchased, row, `visit ${id} bought beyond the ${count} it viewed`);
      }
      bought[visits.start[visit] + i] = 1;
      surelyViewed[visit] = Math.max(count, i + 1);
    }
  });
  return {
    start: visits.start,
    rows: visits.rows,
    bought,
    surelyViewed,
    hasViews: viewed !== null,
  };
}

/** Groups the rows by product, and refuses a visit that lists one twice. */
export function readProducts(table: Table, column: string, { start, rows }: Lists): Groups {
  const products = groupRows(table, column);
  const lastVisit = new Int32Array(products.ids.length).fill(-1);
  for (let visit = 0; visit + 1 < start.length; visit++) {
    for (let place = start[visit]; place < start[visit + 1]; place++) {
      const product = products.groupOf[rows[place]];
      if (lastVisit[product] === visit) {
        throw cellError(column, rows[place], `its visit lists ${products.ids[product]} twice`);
      }
      lastVisit[product] = visit;
    }
  }
  return products;
}

type Log = Record<"visit" | "product" | "slot" | "purchased" | "viewed", Float64Array>;
type Decided = Feedback & Pick<RankingDecision, "propensities">;

/**
 * Lays feedback out as a log, with the columns visit, product, slot (from 1), purchased and viewed;
 * and propensity, if the feedback was made from decisions. An id's repeats are left out.
 */
export function toLog(feedback: readonly Decided[]): Log & { propensity: Float64Array };
export function toLog(feedback: readonly Feedback[]): Log;
export function toLog(
  given: readonly (Feedback & Partial<Decided>)[],
): Log & { propensity?: Float64Array } {
  const ids = new Set<string>();
  const feedback = given.filter(
    ({ id }) => id === undefined || ids.size < ids.add(String(id)).size,
  );
  const size = feedback.reduce((total, { ranking }) => total + ranking.length, 0);
  const [visit, product, slot, purchased, viewed] = [0, 1, 2, 3, 4].map(
    () => new Float64Array(size),
  );
  const propensity = feedback.some((one) => one.propensities) ? new Float64Array(size) : undefined;
  let row = 0;
  feedback.forEach((one, index) => {
    const unplaced = new Set(Array.from(one.purchased));
    for (let i = 0; i < one.ranking.length; i++, row++) {
      visit[row] = index;
      product[row] = one.ranking[i];
      slot[row] = i + 1;
      purchased[row] = Number(unplaced.delete(one.ranking[i]));
      viewed[row] = one.viewed;
      if (propensity) propensity[row] = one.propensities?.[i] ?? NaN;
    }
    if (unplaced.size > 0) {
      throw invalidData(
        `Feedback ${given.indexOf(one) + 1} bought ${[...unplaced]}, which it was not shown.`,
      );
    }
  });
  return { visit, product, slot, purchased, viewed, ...(propensity && { propensity }) };
}
