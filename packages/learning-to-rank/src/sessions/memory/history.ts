import { NO_ITEM, type SessionEvent } from "../log/event-log";
import { withRoom } from "../log/grow";
import { PairTable } from "./pair-table";

/** How many of a user's latest acts are recalled. */
export const RECALLED_ACTS = 200;
/** For how many milliseconds the list of a clickout is recalled. */
export const LIST_LIFE = 24 * 3600 * 1000;

/** A clickout, or an unbroken run of one other action on one item, such as leafing through images. */
export interface Act {
  session: number;
  action: number;
  item: number;
  /** The times of its first and last events, and the step of the last. */
  start: number;
  time: number;
  step: number;
  events: number;
  /** The rest describe a clickout. They are −1, NaN and empty otherwise. */
  position: number;
  logPrice: number;
  list: Int32Array;
}

const NO_LIST = new Int32Array(0);
const PREVIOUS = 0;
const SESSION = 1;
const ACTION = 2;
const ITEM = 3;
const STEP = 4;
const EVENTS = 5;
const POSITION = 6;
const LIST_START = 7;
const LIST_END = 8;
const INTEGERS = 9;
const START = 0;
const TIME = 1;
const LOG_PRICE = 2;
const REALS = 3;

/**
 * Each user's acts, as a chain from the latest back, in typed arrays. Acts are numbered from 1. One
 * with a parent continues the parent's chains, and leaves them unchanged.
 */
export class History {
  /** The time of the latest event stored here. */
  clock = -Infinity;
  private readonly latest: PairTable;
  private readonly first: number;
  private size = 0;
  private integers = new Int32Array(0);
  private reals = new Float64Array(0);
  private lists = NO_LIST;
  private listed = 0;

  constructor(private readonly parent?: History) {
    this.latest = new PairTable(1, parent?.latest);
    this.first = 1 + (parent?.size ?? 0);
  }

  get isEmpty(): boolean {
    return this.first + this.size === 1;
  }

  private field(act: number, field: number): number {
    if (this.parent && act < this.first) return this.parent.field(act, field);
    return this.integers[(act - this.first) * INTEGERS + field];
  }

  private read(act: number): Act {
    if (this.parent && act < this.first) return this.parent.read(act);
    const { integers, reals } = this;
    const at = (act - this.first) * INTEGERS;
    const realAt = (act - this.first) * REALS;
    const from = integers[at + LIST_START];
    const to = integers[at + LIST_END];
    const time = reals[realAt + TIME];
    return {
      session: integers[at + SESSION],
      action: integers[at + ACTION],
      item: integers[at + ITEM],
      start: reals[realAt + START],
      time,
      step: integers[at + STEP],
      events: integers[at + EVENTS],
      position: integers[at + POSITION],
      logPrice: reals[realAt + LOG_PRICE],
      list: to > from && time >= this.clock - LIST_LIFE ? this.lists.subarray(from, to) : NO_LIST,
    };
  }

  /** The user's recalled acts, the last to be stored first. */
  recall(user: number): Act[] {
    const acts: Act[] = [];
    let act = this.latest.get(user, 0);
    for (; act > 0 && acts.length < RECALLED_ACTS; act = this.field(act, PREVIOUS)) {
      acts.push(this.read(act));
    }
    return acts;
  }

  /** The item that the session was last at. */
  lastItem({ user, session }: SessionEvent): number {
    let act = this.latest.get(user, 0);
    for (let seen = 0; act > 0 && seen < RECALLED_ACTS; seen++, act = this.field(act, PREVIOUS)) {
      const item = this.field(act, ITEM);
      if (item >= 0 && this.field(act, SESSION) === session) return item;
    }
    return NO_ITEM;
  }

  /** Adds the event to the user's latest act, if it continues that. Returns whether it did. */
  extend({ user, session, action, item, time, step, page }: SessionEvent): boolean {
    let act = this.latest.get(user, 0);
    if (act === 0 || page || this.field(act, ITEM) !== item) return false;
    if (this.field(act, ACTION) !== action || this.field(act, SESSION) !== session) return false;
    if (act < this.first) act = this.store(user, this.read(act), this.field(act, PREVIOUS));
    const at = (act - this.first) * INTEGERS;
    const realAt = (act - this.first) * REALS;
    if (time < this.reals[realAt + TIME]) return false;
    this.integers[at + EVENTS]++;
    this.integers[at + STEP] = step;
    this.reals[realAt + TIME] = time;
    this.clock = Math.max(this.clock, time);
    return true;
  }

  add({ user, session, action, item, time, step, page, position }: SessionEvent): void {
    const logPrice = page && position >= 0 ? page.logPrices[position] : NaN;
    const list = page?.items ?? NO_LIST;
    const events = 1;
    this.store(user, {
      session,
      action,
      item,
      start: time,
      time,
      step,
      events,
      position,
      logPrice,
      list,
    });
  }

  /** Makes the act the user's latest, and returns its number. */
  store(user: number, act: Act, previous = this.latest.get(user, 0)): number {
    const at = this.size * INTEGERS;
    const realAt = this.size * REALS;
    const integers = (this.integers = withRoom(this.integers, at + INTEGERS));
    integers[at + PREVIOUS] = previous;
    integers[at + SESSION] = act.session;
    integers[at + ACTION] = act.action;
    integers[at + ITEM] = act.item;
    integers[at + STEP] = act.step;
    integers[at + EVENTS] = act.events;
    integers[at + POSITION] = act.position;
    if (act.list.length > 0) {
      this.lists = withRoom(this.lists, this.listed + act.list.length);
      this.lists.set(act.list, (integers[at + LIST_START] = this.listed));
      integers[at + LIST_END] = this.listed += act.list.length;
    }
    const reals = (this.reals = withRoom(this.reals, realAt + REALS));
    reals[realAt + START] = act.start;
    reals[realAt + TIME] = act.time;
    reals[realAt + LOG_PRICE] = act.logPrice;
    this.clock = Math.max(this.clock, act.time);
    const head = this.latest.open(user, 0);
    return (this.latest.values[head] = this.first + this.size++);
  }
}
