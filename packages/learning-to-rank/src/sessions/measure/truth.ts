import {
  isMissing,
  numberColumn,
  toTable,
  TwosidedError,
  type Table,
  type TableInput,
} from "@twosided/core-math";
import { requireColumn } from "@twosided/core-math/internal";
import type { Layout } from "../log/layout";

/** What tells one clickout from another, as the log spells it. */
export interface ClickoutId {
  session: string;
  /** Null if the log does not say. */
  user: string | null;
  time: number;
  step: number | null;
}

/** Reads the id of the clickout in any row. */
export function clickoutIds(table: Table, { columns }: Layout): (row: number) => ClickoutId {
  const sessions = requireColumn(table, columns.session);
  const users = columns.user === undefined ? [] : requireColumn(table, columns.user);
  const times = numberColumn(table, columns.time);
  const steps = columns.step === undefined ? [] : numberColumn(table, columns.step);
  return (row) => ({
    session: String(sessions[row]),
    user: isMissing(users[row]) ? null : String(users[row]),
    time: times[row],
    step: steps[row] ?? null,
  });
}

export function keyOf({ user, session, time, step }: ClickoutId): string {
  return JSON.stringify([user, session, time, step]);
}

/** The items clicked in a table of true clickouts, by key. */
export function readTruth(
  truth: TableInput,
  layout: Layout,
): Map<string, ClickoutId & { item: string }> {
  const table = toTable(truth);
  const idOf = clickoutIds(table, layout);
  const actions = requireColumn(table, layout.columns.action);
  const references = requireColumn(table, layout.columns.reference);
  const answers = new Map<string, ClickoutId & { item: string }>();
  for (let row = 0; row < references.length; row++) {
    if (layout.actions[String(actions[row])] !== "clickout" || isMissing(references[row])) continue;
    const id = idOf(row);
    if (answers.has(keyOf(id))) {
      throw new TwosidedError(
        "invalid-data",
        `Row ${row + 1} of the truth has the user, session, time and step of an earlier clickout.`,
      );
    }
    answers.set(keyOf(id), { ...id, item: String(references[row]).trim() });
  }
  if (answers.size > 0) return answers;
  throw new TwosidedError("invalid-data", "The truth holds no clickout with a reference.");
}
