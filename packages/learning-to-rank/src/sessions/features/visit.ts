import { median } from "@twosided/core-math";
import type { Clickout } from "../log/event-log";
import { ACTIONS, CLICKOUT, ITEM_ACTIONS } from "../log/layout";
import { UNIT, type Page } from "../log/pages";
import { ITEM, type Counts } from "../memory/counts";
import { LIST_LIFE, type Act } from "../memory/history";
import type { Memory } from "../memory/memory";

/** What the visitor has had to do with one item of the list. Times are in seconds. */
export class Candidate {
  /** This session's events on it, by kind of action. */
  readonly events = ITEM_ACTIONS.map(() => 0);
  /** The time since the latest of each kind. */
  readonly since = ITEM_ACTIONS.map(() => Infinity);
  /** How many acts on items have followed the session's latest on it. */
  actsSince = Infinity;
  /** The time from this session's acts on it to the next act. */
  dwell = 0;
  earlierClickouts = 0;
  earlierActs = 0;
  /** The time since an earlier session's latest act on it. */
  sinceEarlier = Infinity;
  /** The user's recent lists that held it, and those where a lower item was chosen. */
  shown = 0;
  passedOver = 0;
  /** Its place in the user's previous list. */
  previousPosition = NaN;

  constructor(
    /** From 0. */
    readonly position: number,
    readonly item: number,
    readonly logPrice: number,
    /** Its row of the counts. */
    readonly totals: Float64Array,
    readonly factors: Int16Array | undefined,
  ) {}
}

/** The transitions that a user made from one item, by destination. */
export function ownTransitions(acts: Act[], from: number): number[] {
  const destinations: number[] = [];
  const next = new Map<number, number>();
  for (const { session, item } of acts) {
    if (item < 0) continue;
    if (item === from && next.has(session)) destinations.push(next.get(session) as number);
    next.set(session, item);
  }
  return destinations;
}

/**
 * The user's own row of the transition matrix, shrunk to everyone's by one transition's weight:
 * (n_u(l, i) + a_li) / (n_u(l) + 1). Symbols: docs/notation.md#sessions.
 */
export function personalTransition(own: number[], to: number, shared: number): number {
  let count = 0;
  for (const destination of own) count += +(destination === to);
  return (count + shared) / (own.length + 1);
}

/** A clickout's list, and a digest of all that came before it. It never reads what was clicked. */
export class Visit {
  readonly page: Page;
  readonly counts: Counts;
  readonly candidates: Candidate[];
  /** The user's acts, latest first: all, this session's, and this session's on items. */
  readonly acts: Act[];
  readonly sessionActs: Act[];
  readonly itemActs: Act[];
  /** The user's clickouts on a listed item, in any session, latest first. */
  readonly choices: Act[];
  /** The items that the session has been at, latest first, each once. */
  readonly trail: number[];
  /** Where those stand in the list; NaN if they are not in it. */
  readonly trailPositions: number[];
  /** The user's latest item, in any session, and where the user has gone from it before. */
  readonly lastItem: number;
  readonly ownTransitions: number[];
  readonly previousList: Act | undefined;
  readonly medianLogPrice: number;
  readonly listClickouts: number;
  private readonly time: number;
  private readonly byItem = new Map<number, Candidate>();

  constructor(
    clickout: Clickout,
    private readonly memory: Memory,
  ) {
    const { page, session, time } = clickout;
    this.page = page;
    this.time = time;
    this.counts = memory.counts;
    this.candidates = Array.from(page.items, (item, position) => {
      const logPrice = page.logPrices[position] / UNIT;
      const totals = memory.counts.item(item);
      const candidate = new Candidate(position, item, logPrice, totals, this.factorsOf(item));
      this.byItem.set(item, candidate);
      return candidate;
    });
    this.medianLogPrice = median(page.logPrices.filter((price) => !Number.isNaN(price))) / UNIT;
    this.listClickouts = this.candidates.reduce(
      (sum, { totals }) => sum + totals[ITEM.clickouts],
      0,
    );
    this.acts = memory.actsBefore(clickout);
    this.sessionActs = this.acts.filter((act) => act.session === session);
    this.itemActs = this.sessionActs.filter((act) => act.item >= 0);
    this.choices = this.acts.filter((act) => act.position >= 0);
    this.trail = [...new Set(this.itemActs.map((act) => act.item))];
    this.trailPositions = this.trail.map((item) => this.positionOf(item));
    this.lastItem = this.acts.find((act) => act.item >= 0)?.item ?? -1;
    this.ownTransitions = ownTransitions(this.acts, this.lastItem);
    const lists = this.acts.filter((act) => act.list.length > 0 && act.time >= time - LIST_LIFE);
    this.previousList = lists[0];
    this.traceSession();
    this.traceEarlierSessions(session);
    this.traceLists(lists);
  }

  positionOf(item: number | undefined): number {
    return this.byItem.get(item ?? -1)?.position ?? NaN;
  }

  factorsOf(item: number): Int16Array | undefined {
    const { width, factors } = this.memory.catalogue;
    if (item < 0 || item * width >= factors.length) return undefined;
    return factors.subarray(item * width, (item + 1) * width);
  }

  /** Infinite if there is no such act. */
  secondsSince(act: Act | undefined): number {
    return act ? (this.time - act.time) / 1000 : Infinity;
  }

  latest(action: (typeof ACTIONS)[number]): Act | undefined {
    const code = ACTIONS.indexOf(action);
    return this.sessionActs.find((act) => act.action === code);
  }

  private traceSession(): void {
    let nextStart = this.time;
    let actsSince = 0;
    for (const act of this.sessionActs) {
      const candidate = this.byItem.get(act.item);
      if (candidate) {
        candidate.events[act.action] += act.events;
        candidate.since[act.action] = Math.min(candidate.since[act.action], this.secondsSince(act));
        candidate.actsSince = Math.min(candidate.actsSince, actsSince);
        candidate.dwell += Math.max(0, nextStart - act.start) / 1000;
      }
      nextStart = act.start;
      actsSince += +(act.item >= 0);
    }
  }

  private traceEarlierSessions(session: number): void {
    for (const act of this.acts) {
      const candidate = act.session !== session && this.byItem.get(act.item);
      if (!candidate) continue;
      candidate.earlierActs++;
      candidate.earlierClickouts += +(act.action === CLICKOUT);
      candidate.sinceEarlier = Math.min(candidate.sinceEarlier, this.secondsSince(act));
    }
  }

  private traceLists(lists: Act[]): void {
    for (const act of lists) {
      act.list.forEach((item, position) => {
        const candidate = this.byItem.get(item);
        if (!candidate) return;
        candidate.shown++;
        candidate.passedOver += +(position < act.position);
        if (act === lists[0]) candidate.previousPosition = position;
      });
    }
  }
}
