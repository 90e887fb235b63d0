import { isTwosidedError, quantiles, standardDeviation, TwosidedError } from "@twosided/core-math";
import { parseOptions, studentReach } from "@twosided/core-math/internal";
import { z } from "zod";
import { SURPLUS_CHANGES } from "./breakdowns";
import { ofChoosingMarkets } from "./linear/variance";
import { fewestReplicates, replicateLevelOption } from "./replicates";
import {
  byKey,
  ROW_NUMBERS,
  type SamplingError,
  type WelfareRow,
  type WithIntervals,
} from "./rows";
import type { Tables } from "./tabulate";

/** A replicate's table, or the reason that it has none. */
export type ReplicateTable = Tables | { failure: string };

export interface IntervalSummary {
  method: "linear" | "bootstrap" | "covariance";
  level: number;
  /** The replicates that gave a table. */
  replicates: number;
  failures: { replicate: number; reason: string }[];
}

/** Percentiles at rank p · (n + 1), which keep their level even with few replicates. */
function intervalOf(values: number[], level: number): SamplingError {
  const count = values.length;
  const share = Math.max(0, (((1 - level) / 2) * (count + 1) - 1) / (count - 1));
  const [lower, upper] = quantiles(values, [share, 1 - share]);
  return { lower, upper, stdError: standardDeviation(values) };
}

const LABELS = ["ranker", "pricing", "market", "product", "owner", "group"];

/** The rows with the intervals of their numbers, from the replicates' rows with the same labels. */
function withIntervals<
  Key extends string,
  Row extends Record<Key, number | null> & WithIntervals<Key>,
>(rows: Row[], replicates: Row[][], keys: readonly Key[], level: number): Row[] {
  const labelOf = (row: object): string =>
    JSON.stringify(LABELS.map((label) => (row as Record<string, unknown>)[label]));
  const matches = new Map(rows.map((row) => [labelOf(row), [] as Row[]]));
  for (const row of replicates.flat()) matches.get(labelOf(row))?.push(row);
  return rows.map((row) => {
    const entries = keys.map((key) => {
      const values = (matches.get(labelOf(row)) ?? []).flatMap(
        (match): number | [] => match[key] ?? [],
      );
      return [key, values.length >= fewestReplicates(level) ? intervalOf(values, level) : null];
    });
    return { ...row, intervals: Object.fromEntries(entries) };
  });
}

/** Replicates solve the same markets. So if those are a sample, the error of choosing them is added, in squares. */
function withChoiceOfMarkets(row: WelfareRow, { byMarket }: Tables, level: number): WelfareRow {
  const parts = byMarket.filter((one) => one.ranker === row.ranker && one.pricing === row.pricing);
  const intervals = byKey(ROW_NUMBERS, (key) => {
    const interval = row.intervals?.[key];
    const { variance, degrees } = ofChoosingMarkets(
      parts.map((part) => part[key]),
      parts.map(({ weight }) => weight),
    );
    if (!interval || Number.isNaN(variance)) return null;
    if (variance === 0) return interval;
    const half = (interval.upper - interval.lower) / 2;
    const growth = Math.hypot(half, studentReach(level, degrees) * Math.sqrt(variance)) - half;
    return {
      lower: interval.lower - growth,
      upper: interval.upper + growth,
      stdError: Math.sqrt(interval.stdError ** 2 + variance),
    };
  });
  return { ...row, intervals };
}

/** Above this share of failed or uncertified replicates, an interval cannot be trusted. */
export const TOLERATED_SHARE = 0.1;

/** Runs one replicate. A failure of its fits or equilibria is its result. */
export async function attemptReplicate<Solved = Tables>(
  solve: () => Promise<Solved>,
): Promise<Solved | { failure: string }> {
  try {
    return await solve();
  } catch (error) {
    if (!isTwosidedError(error) || error.code === "worker-failed") throw error;
    return { failure: error.message };
  }
}

const addingSchema = z.strictObject({
  level: replicateLevelOption,
  /** How the replicates were made. It is only recorded. */
  method: z.enum(["bootstrap", "covariance"]).default("bootstrap"),
});

export type AddIntervalsOptions = z.input<typeof addingSchema>;

/**
 * A copy of the table with percentile intervals on every row, from replicates that were solved
 * elsewhere with its options and seed. Failed replicates are listed, not hidden. To spread a
 * bootstrap's refits over workers, solve each in a task of your own, inside {@link attemptReplicate}.
 */
export function addIntervals<Table extends Tables>(
  table: Table,
  replicates: readonly ReplicateTable[],
  options?: AddIntervalsOptions,
): Table & { intervals: IntervalSummary } {
  const { level, method } = parseOptions("addIntervals", addingSchema, options);
  const tables = replicates.filter((one): one is Tables => !("failure" in one));
  const failures = replicates.flatMap((one, replicate) =>
    "failure" in one ? { replicate, reason: one.failure } : [],
  );
  if (tables.length < fewestReplicates(level)) {
    const problem = `${tables.length} of ${replicates.length} replicates gave a table, and this level needs ${fewestReplicates(level)}.`;
    const last = failures.slice(-1).map(({ reason }) => `The last failure: ${reason}`);
    throw new TwosidedError("not-converged", [problem, ...last].join(" "));
  }
  const all = <Part extends keyof Tables>(part: Part): Tables[Part][] =>
    tables.map((one) => one[part]);
  const rows = withIntervals(table.rows, all("rows"), ROW_NUMBERS, level).map((row): WelfareRow => {
    const sound = all("rows")
      .flat()
      .filter(
        ({ ranker, pricing, status }) =>
          ranker === row.ranker && pricing === row.pricing && status === "ok",
      );
    const unsound = replicates.length - sound.length;
    if (unsound <= TOLERATED_SHARE * replicates.length) return row;
    const doubt = `${unsound} of ${replicates.length} replicates failed or are weak`;
    return { ...row, status: "weak", reason: row.reason ? `${row.reason}; ${doubt}` : doubt };
  });
  const isSample = table.byMarket.some(({ weight }) => weight > 1);
  const sellerKeys = ["profit", "profitChange", "rankPayments"] as const;
  const productKeys = ["price", "quantity", "priceChange", "bid", ...sellerKeys] as const;
  return {
    ...table,
    rows: rows.map((row) => withChoiceOfMarkets(row, table, level)),
    byMarket: withIntervals(table.byMarket, all("byMarket"), ROW_NUMBERS, level),
    // A group's total is not kept by market, so the error of choosing markets is unknown for it.
    groups: withIntervals(table.groups, isSample ? [] : all("groups"), SURPLUS_CHANGES, level),
    sellers: withIntervals(table.sellers, all("sellers"), sellerKeys, level),
    products: withIntervals(table.products, all("products"), productKeys, level),
    intervals: { method, level, replicates: tables.length, failures },
  };
}
