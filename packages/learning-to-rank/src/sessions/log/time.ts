import { numberColumn, type Table } from "@twosided/core-math";
import { cellError } from "@twosided/core-math/internal";
import { sortRange } from "../../data/sort";
import { MILLISECONDS, type Layout } from "./layout";

/** The year 5138. A later time was surely given in a smaller unit. */
const LATEST = 1e14;

/** Each event's time in whole milliseconds. */
export function readTimes(table: Table, { columns, timeUnit }: Layout): Float64Array {
  return numberColumn(table, columns.time).map((value, row) => {
    const time = Math.round(value * MILLISECONDS[timeUnit]);
    if (Math.abs(time) < LATEST) return time;
    const problem = `${value} is too large for a time in ${timeUnit}; see the option timeUnit`;
    throw cellError(columns.time, row, problem);
  });
}

export const NO_STEP = -1;

export function readSteps(table: Table, { columns }: Layout, count: number): Int32Array {
  if (columns.step === undefined) return new Int32Array(count).fill(NO_STEP);
  const steps = numberColumn(table, columns.step);
  const row = steps.findIndex((step) => step < 0 || step !== (step | 0));
  if (row < 0) return new Int32Array(steps);
  throw cellError(columns.step, row, `${steps[row]} is not a whole number from 0 to 2³¹ − 1`);
}

/** The rows in order of time, then of `breakTie`, then as they came. */
export function orderByTime(
  times: Float64Array,
  breakTie: (a: number, b: number) => number,
): Int32Array {
  const earliest = times.reduce((a, b) => Math.min(a, b), Infinity);
  const latest = times.reduce((a, b) => Math.max(a, b), -Infinity);
  // Dealing the rows into short spans of time first leaves little to compare.
  const spans = 1 + (times.length >> 2);
  const spanOf = (row: number): number =>
    Math.floor(((times[row] - earliest) / (latest - earliest + 1)) * spans);
  const next = new Int32Array(spans + 1);
  for (let row = 0; row < times.length; row++) next[spanOf(row) + 1]++;
  for (let span = 0; span < spans; span++) next[span + 1] += next[span];
  const order = new Int32Array(times.length);
  for (let row = 0; row < times.length; row++) order[next[spanOf(row)]++] = row;
  const compare = (a: number, b: number): number => times[a] - times[b] || breakTie(a, b);
  for (let span = 0; span < spans; span++) {
    sortRange(order, span === 0 ? 0 : next[span - 1], next[span], compare);
  }
  return order;
}
