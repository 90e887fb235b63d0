import {
  indicesWhere,
  numberColumn,
  takeRows,
  toTable,
  TwosidedError,
  type Table,
  type TableInput,
} from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { requireEvents } from "./layout";

const schema = z
  .strictObject({
    /** The column of times. */
    time: z.string().default("timestamp"),
    /** The time at which the test part starts. */
    at: z.number().optional(),
    /** Instead of `at`: the share of the events to test on. 0.2 by default. */
    testShare: z.number().gt(0).lt(1).optional(),
  })
  .refine(({ at, testShare }) => at === undefined || testShare === undefined, {
    message: "give at or testShare, not both",
  });

export type SplitOptions = z.input<typeof schema>;

/**
 * Parts a log at one moment, so that no training event is later than a test event. A session that
 * spans the moment continues in the test part, and a recommender remembers how it began.
 */
export function splitByTime(
  events: TableInput,
  options?: SplitOptions,
): { train: Table; test: Table; at: number } {
  const { time, testShare = 0.2, ...given } = parseOptions("splitByTime", schema, options);
  const table = toTable(events);
  const times = numberColumn(table, time);
  requireEvents(times.length);
  const at = given.at ?? times.toSorted()[Math.floor((1 - testShare) * times.length)];
  const before = indicesWhere(times.length, (row) => times[row] < at);
  const after = indicesWhere(times.length, (row) => times[row] >= at);
  if (before.length === 0 || after.length === 0) {
    const side = before.length === 0 ? "before" : "at or after";
    throw new TwosidedError("invalid-data", `No event is ${side} the time ${at}.`);
  }
  return { train: takeRows(table, before), test: takeRows(table, after), at };
}
