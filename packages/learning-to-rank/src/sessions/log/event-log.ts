import { isMissing, rowCount, type Table } from "@twosided/core-math";
import { cellError, compareIds, requireColumn } from "@twosided/core-math/internal";
import { createDiagnostics } from "./diagnostics";
import type { Vocabulary } from "./dictionary";
import { ACTIONS, CLICKOUT, ITEM_ACTIONS, listEntries, OTHER, type Layout } from "./layout";
import { Pages, type Page } from "./pages";
import { readEventIds, repeatTest } from "./repeats";
import { orderByTime, readSteps, readTimes } from "./time";

export const NO_ITEM = -1;
/** The item of a clickout that is still to be predicted. */
export const OPEN = -2;

/** One row of a log, with its ids as numbers. */
export interface SessionEvent {
  row: number;
  /** Null if the log gives it none. */
  id: string | null;
  user: number;
  session: number;
  /** In milliseconds. */
  time: number;
  step: number;
  action: number;
  item: number;
  /** Only a clickout has one. */
  page: Page | undefined;
  /** Where the item stood on the page, from 0; otherwise −1. */
  position: number;
}

export type Clickout = SessionEvent & { page: Page };

export interface LogFormat extends Layout {
  /** Whether items have numbers for ids, so that any other reference is not an item. */
  numericItems: boolean;
}

const DIGITS = /^\d+$/;

/** Whether the ids in every list are numbers. */
export function hasNumericItems(table: Table, { columns, separator }: Layout): boolean {
  const lists = requireColumn(table, columns.impressions);
  for (let row = 0; row < lists.length; row++) {
    const cell = lists[row];
    if (isMissing(cell) || (separator === "|" && /^[\d|]+$/.test(cell as string))) continue;
    if (!listEntries(cell, separator).every((id) => DIGITS.test(id.trim()))) return false;
  }
  return true;
}

/** Turns a column's cells into numbers. Logs repeat a cell in runs, which saves most look-ups. */
function encode(
  table: Table,
  name: string,
  code: (cell: unknown, row: number) => number,
): Int32Array {
  const column = requireColumn(table, name);
  const codes = new Int32Array(column.length);
  for (let row = 0; row < column.length; row++) {
    const cell = column[row];
    codes[row] = row > 0 && cell === column[row - 1] && cell ? codes[row - 1] : code(cell, row);
  }
  return codes;
}

/** A checked log in typed arrays. */
export class EventLog {
  readonly diagnostics = createDiagnostics();
  /** The rows in order of time, step and session id, but for those that repeat another. */
  readonly order: Int32Array;
  /** The rows of the clickouts, in that order. */
  readonly clickouts: Int32Array;
  private readonly ids: (string | null)[] | undefined;
  private readonly sessions: Int32Array;
  private readonly users: Int32Array;
  private readonly times: Float64Array;
  private readonly steps: Int32Array;
  private readonly actions: Uint8Array;
  private readonly items: Int32Array;
  private readonly pageOf: Int32Array;
  private readonly pages: Pages;

  constructor(
    table: Table,
    private readonly format: LogFormat,
    private readonly vocabulary: Vocabulary,
  ) {
    const { columns } = format;
    const count = (this.diagnostics.events = rowCount(table));
    const sessions = (this.sessions = encode(table, columns.session, (cell, row) => {
      if (isMissing(cell)) throw cellError(columns.session, row, "the id is missing");
      return vocabulary.sessions.add(String(cell));
    }));
    const sessionId = (row: number): string => vocabulary.sessions.id(sessions[row]);
    // A visitor without an id is a new user in every session.
    this.users = encode(table, columns.user ?? columns.session, (cell, row) =>
      vocabulary.users.add(isMissing(cell) ? `\0${sessionId(row)}` : String(cell)),
    );
    this.times = readTimes(table, format);
    const steps = (this.steps = readSteps(table, format, count));
    this.actions = this.readActions(table);
    this.pages = new Pages(format, vocabulary, this.diagnostics);
    this.pageOf = new Int32Array(count);
    this.items = new Int32Array(count).fill(NO_ITEM);
    this.readReferences(table);
    this.ids = columns.id === undefined ? undefined : readEventIds(table, columns.id);
    const order = orderByTime(
      this.times,
      (a, b) =>
        steps[a] - steps[b] ||
        (sessions[a] === sessions[b] ? 0 : compareIds(sessionId(a), sessionId(b))),
    );
    this.order = this.dropRepeats(order);
    this.clickouts = this.order.filter((row) => this.actions[row] === CLICKOUT);
    this.diagnostics.clickouts = this.clickouts.length;
    this.countTies();
  }

  private readActions(table: Table): Uint8Array {
    const { columns, actions } = this.format;
    const UNKNOWN = -1;
    const codes = encode(table, columns.action, (cell, row) => {
      if (isMissing(cell)) throw cellError(columns.action, row, "the action is missing");
      const name = String(cell);
      return Object.hasOwn(actions, name) ? ACTIONS.indexOf(actions[name]) : UNKNOWN;
    });
    const unknown = new Map<string, number>();
    codes.forEach((code, row) => {
      if (code !== UNKNOWN) return;
      const name = String(table[columns.action][row]);
      unknown.set(name, (unknown.get(name) ?? 0) + 1);
      codes[row] = OTHER;
    });
    this.diagnostics.unknownActions = Object.fromEntries(unknown);
    return new Uint8Array(codes);
  }

  private readReferences(table: Table): void {
    const { diagnostics, items, actions } = this;
    const known = this.vocabulary.items;
    const references = requireColumn(table, this.format.columns.reference);
    let [lastCell, lastItem]: [unknown, number] = [undefined, OPEN];
    for (let row = 0; row < items.length; row++) {
      if (actions[row] >= ITEM_ACTIONS.length) continue;
      if (references[row] !== lastCell) lastItem = this.itemOf((lastCell = references[row]));
      let item = lastItem;
      if (actions[row] !== CLICKOUT) item = Math.max(item, NO_ITEM);
      else {
        const listed = this.pages.get((this.pageOf[row] = this.pages.read(table, row))).items;
        const named = item === NO_ITEM ? known.find(String(references[row]).trim()) : item;
        if (listed.includes(named)) item = named;
        else if (item === OPEN) diagnostics.openClickouts++;
        else diagnostics.clickedItemNotListed++;
      }
      if (item === NO_ITEM) diagnostics.referencesNotItems++;
      items[row] = item;
    }
  }

  private itemOf(reference: unknown): number {
    if (isMissing(reference)) return OPEN;
    const id = String(reference).trim();
    const isItem = this.format.numericItems ? DIGITS.test(id) : id !== "unknown";
    return isItem ? this.vocabulary.items.add(id) : NO_ITEM;
  }

  /** An open clickout is a question, and each is answered. */
  private dropRepeats(order: Int32Array): Int32Array {
    const { ids, sessions, times, steps, actions, items, format } = this;
    const isRepeat = repeatTest({ ids, sessions, times, steps, actions, items }, format.columns.id);
    const kept = order.filter((row) => items[row] === OPEN || !isRepeat(row));
    this.diagnostics.repeatedEvents = order.length - kept.length;
    return kept;
  }

  private countTies(): void {
    const atThisTime = new Set<number>();
    let time = NaN;
    for (const row of this.order) {
      if (this.times[row] !== time) atThisTime.clear();
      time = this.times[row];
      if (atThisTime.has(this.sessions[row])) this.diagnostics.tiedTimestamps++;
      else atThisTime.add(this.sessions[row]);
    }
  }

  event(row: number): SessionEvent {
    const action = this.actions[row];
    const item = this.items[row];
    const page = action === CLICKOUT ? this.pages.get(this.pageOf[row]) : undefined;
    return {
      row,
      id: this.ids?.[row] ?? null,
      user: this.users[row],
      session: this.sessions[row],
      time: this.times[row],
      step: this.steps[row],
      action,
      item,
      page,
      position: page ? page.items.indexOf(item) : -1,
    };
  }

  clickout(row: number): Clickout {
    return this.event(row) as Clickout;
  }

  /** How many items the lists of these clickouts hold. */
  countImpressions(rows: Int32Array): number {
    return rows.reduce((total, row) => total + this.clickout(row).page.items.length, 0);
  }

  /** The rows, in order of time, of all clickouts, of each session's last, or of the open ones. */
  select(which: "all" | "last" | "open"): Int32Array {
    if (which === "all") return this.clickouts;
    if (which === "open") return this.clickouts.filter((row) => this.items[row] === OPEN);
    const last = new Map<number, number>();
    for (const row of this.clickouts) last.set(this.sessions[row], row);
    return this.clickouts.filter((row) => last.get(this.sessions[row]) === row);
  }
}
