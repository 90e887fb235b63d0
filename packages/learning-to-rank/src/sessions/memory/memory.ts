import type { Table } from "@twosided/core-math";
import { SeenIds } from "@twosided/core-math/internal";
import { createVocabulary, type Vocabulary } from "../log/dictionary";
import { EventLog, OPEN, type Clickout, type LogFormat, type SessionEvent } from "../log/event-log";
import { NO_STEP } from "../log/time";
import { Counts } from "./counts";
import { History, RECALLED_ACTS, type Act } from "./history";

/** The factors of the first items in the vocabulary, a row each, in thousandths. */
export interface Catalogue {
  width: number;
  factors: Int16Array;
}

function isAmong(acts: Act[], event: SessionEvent): boolean {
  if (acts.length === RECALLED_ACTS && acts.every((act) => event.time < act.start)) return true;
  return acts.some(
    (act) =>
      act.session === event.session &&
      act.action === event.action &&
      (act.item === event.item || event.item === OPEN) &&
      act.start <= event.time &&
      (event.time < act.time || (event.time === act.time && event.step <= act.step)),
  );
}

function isBefore(act: Act, event: SessionEvent): boolean {
  if (act.time !== event.time) return act.time < event.time;
  return act.session !== event.session || event.step === NO_STEP || act.step < event.step;
}

/** All that is known of past events. Features read nothing else. */
export class Memory {
  readonly vocabulary: Vocabulary;
  readonly counts: Counts;
  readonly history: History;
  /** Those of the events learnt. A fork reads its parent's, and adds none. */
  ids: SeenIds;

  constructor(
    readonly format: LogFormat,
    readonly catalogue: Catalogue,
    private readonly parent?: Memory,
  ) {
    this.vocabulary = createVocabulary(parent?.vocabulary);
    this.counts = new Counts(parent?.counts);
    this.history = new History(parent?.history);
    this.ids = parent?.ids ?? new SeenIds();
  }

  /** A memory that starts as this one, in constant time, and learns without changing it. */
  fork(): Memory {
    return new Memory(this.format, this.catalogue, this);
  }

  /** The memory as it was before the fork. */
  get base(): Memory {
    return this.parent ?? this;
  }

  encode(table: Table): EventLog {
    return new EventLog(table, this.format, this.vocabulary);
  }

  /** What the user did before the event, latest first. */
  actsBefore(event: SessionEvent): Act[] {
    const acts = this.history.recall(event.user).filter((act) => isBefore(act, event));
    // Events may have arrived late.
    return acts.sort((a, b) => b.time - a.time);
  }

  /** Learns the events in order of time, and pauses at each clickout just before learning it. */
  *replay(log: EventLog): Generator<{ clickout: Clickout; isLearnt: boolean }> {
    const { history, counts } = this;
    const couldRepeat = !history.isEmpty;
    const learntBefore = new Map<number, Act[]>();
    for (let at = 0; at < log.order.length; at++) {
      const event = log.event(log.order[at]);
      let isLearnt = false;
      if (event.id !== null) isLearnt = this.ids.has(event.id);
      else if (couldRepeat) {
        const acts = learntBefore.get(event.user) ?? history.recall(event.user);
        learntBefore.set(event.user, acts);
        isLearnt = isAmong(acts, event);
      }
      if (event.page) yield { clickout: event as Clickout, isLearnt };
      if (event.item === OPEN) continue;
      if (event.id !== null && !this.parent) this.ids.add(event.id);
      if (isLearnt) log.diagnostics.alreadyLearnt++;
      else if (!history.extend(event)) {
        counts.add(event, history.lastItem(event));
        history.add(event);
      }
    }
  }
}
