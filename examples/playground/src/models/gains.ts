import type { WelfareOptions, WelfareRow } from "@twosided/welfare";
import { EFFORTS, type Effort } from "./rules";
import { VISITORS } from "./town";

/** Changes from the reference, in dollars for one search. */
export interface Gains {
  visitors: number;
  hotels: number;
  platform: number;
  taxes: number;
}

/** The reference market has no tax, so all that a row raises is a gain. */
export function gainsOf(row: WelfareRow): Gains {
  return {
    visitors: row.consumerSurplusChange / VISITORS.length,
    hotels: row.profitChange / VISITORS.length,
    platform: row.platformRevenueChange / VISITORS.length,
    taxes: row.taxRevenue / VISITORS.length,
  };
}

/** The options of every table, so that one setting has the same gains on every tab. */
export function tableOptions(effort: Effort): WelfareOptions & { outcomeDraws: number } {
  return { ...EFFORTS[effort], outcomeDraws: 8 * EFFORTS[effort].draws, checkBaseline: false };
}
