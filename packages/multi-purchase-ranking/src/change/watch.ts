// The odds that demand changed at a block's start are hazard · the block's visits · the Bayes factor
// of `Comparison`. A change is declared when they exceed 1 for some block.
// Symbols: docs/notation.md#multiple-purchases.
import { z } from "zod";
import { Comparison, type ContextEffect } from "./comparison";
import { discount, type RankingChange } from "./discount";
import { History, historySchema } from "./history";
import { CONTEXT, Tallies } from "./tallies";

/** It looks for a change once this many visits have gathered. */
const BLOCK_VISITS = 128;
/** Before this many visits, a shop's usual swings are unknown and would pass for changes. */
const FIRST_LOOK = 2000;
const LISTED_CHANGES = 1000;
/** The prior chance of a change in a shop's first 100,000 visits, about. It sets the rate of false alarms. */
const FIRST_HAZARD = 0.02;
/** Changes are expected at this share of their past rate: so small that false alarms do not breed. */
const RECURRENCE = 0.05;

/** What a policy must do for its demand to be watched. */
export interface Adaptable {
  /** Whether it has made more lists than it has had feedback on. */
  readonly isAwaitingFeedback: boolean;
  /** Called before each look. */
  contextEffect(): ContextEffect;
  /** Replaces what it has learned of each series by that series' row. */
  relearn(all: Tallies): void;
}

const indices = z.array(z.int().min(0));

export const watchSchema = z.object({
  history: historySchema,
  changes: z.array(
    z.object({
      visit: z.int(),
      since: z.int(),
      direction: z.enum(["up", "down", "mixed"]),
      level: z.number(),
      rose: indices,
      fell: indices,
      continuation: z.boolean(),
    }),
  ),
});
export type SavedWatch = z.output<typeof watchSchema>;

/** Notices changes of demand, by comparing what came since each block's start with all before it. */
export class Watch {
  readonly history: History;
  changes: RankingChange[] = [];
  private readonly recent: Tallies;

  constructor(contextSize: number) {
    this.history = new History(contextSize);
    this.recent = new Tallies(CONTEXT + contextSize);
  }

  get isDue(): boolean {
    return this.history.latestVisits >= BLOCK_VISITS;
  }

  /** Called between batches of feedback, since the order within one says nothing about time. */
  look(visits: number, policy: Adaptable): void {
    const { history, recent } = this;
    const effectOf = policy.contextEffect();
    // An older start gains its evidence more slowly, so it is tried less often.
    const level = history.close(visits);
    if (visits < FIRST_LOOK || this.likeliestStart(visits, level, effectOf).logOdds <= 0) return;
    const { first } = this.likeliestStart(visits, Infinity, effectOf);
    history.blocks = history.blocks.slice(first);
    recent.clear();
    for (const { rows } of history.blocks) recent.addRows(rows);
    const [oldest] = history.blocks;
    const found = discount(
      history.all,
      recent,
      new Comparison(history, recent, oldest.level, effectOf),
    );
    const change = { visit: visits, since: oldest.start, ...found };
    this.changes = [...this.changes.slice(1 - LISTED_CHANGES), change];
    policy.relearn(history.all);
  }

  /** The block whose start has the highest posterior odds of being a change, among those up to a level. */
  private likeliestStart(
    visits: number,
    highestLevel: number,
    effectOf: ContextEffect,
  ): { first: number; logOdds: number } {
    const { history, recent } = this;
    const hazard = this.hazard(visits);
    let best = { first: 0, logOdds: -Infinity };
    recent.clear();
    for (let first = history.blocks.length - 1; first >= 0; first--) {
      const block = history.blocks[first];
      if (block.level > highestLevel) break;
      recent.addRows(block.rows);
      const { logFactor } = new Comparison(history, recent, block.level, effectOf);
      const logOdds = logFactor + Math.log(hazard * block.visits);
      if (logOdds > best.logOdds) best = { first, logOdds };
    }
    return best;
  }

  /** The prior chance of a change at one visit. It is tiny until the shop has been seen to change. */
  private hazard(visits: number): number {
    const { changes } = this;
    const watched = visits - (changes.length === LISTED_CHANGES ? changes[0].visit : 0);
    return FIRST_HAZARD / (visits + 100_000) + (RECURRENCE * changes.length) / (watched + 1000);
  }

  save(): SavedWatch {
    return { history: this.history.save(), changes: structuredClone(this.changes) };
  }

  load({ history, changes }: SavedWatch, productCount: number): void {
    this.history.load(history, productCount);
    this.changes = changes;
  }
}
