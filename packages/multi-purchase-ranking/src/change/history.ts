import { z } from "zod";
import { invalidData } from "../checks";
import { AFTER_PASS, AFTER_PURCHASE, VisitTally } from "../counts";
import type { Visit } from "../feedback";
import { addVisit, closeBlock, emptyNoise, noiseSchema } from "./noise";
import { CONTEXT, FIRST_PRODUCT, SERIES, Tallies, TRIALS } from "./tallies";

/** Each level holds up to this many blocks; then its oldest two become one of the next level. */
const BLOCKS_PER_LEVEL = 3;

/** The outcomes of a stretch of visits. */
export interface Block {
  level: number;
  /** How many visits came before it. */
  start: number;
  visits: number;
  rows: Float64Array;
}

const numbers = z.array(z.number());
const count = z.int().min(0);

export const historySchema = z.object({
  all: numbers,
  latest: numbers,
  latestVisits: count,
  blocks: z.array(z.object({ level: count, start: count, visits: count, rows: numbers })),
  noises: z.array(noiseSchema).length(FIRST_PRODUCT + 1),
});
export type SavedHistory = z.output<typeof historySchema>;

/** When outcomes happened, in blocks that are longer the older they are: about 3 log₂ visits of them. */
export class History {
  /** All that is remembered, but for `latest`. */
  readonly all: Tallies;
  /** Oldest first. What is older still is in `all` alone. */
  blocks: Block[] = [];
  /** The visits that are in no block yet. */
  latestVisits = 0;
  /** For each kind of going on, and for all products together. */
  noises = [emptyNoise(), emptyNoise(), emptyNoise()];
  private readonly latest: Tallies;
  private readonly tally = new VisitTally();
  /** Products whose rows are still to be emptied in the blocks. */
  private readonly dropped = new Set<number>();

  constructor(contextSize: number) {
    this.all = new Tallies(CONTEXT + contextSize);
    this.latest = new Tallies(CONTEXT + contextSize);
  }

  add(visit: Visit): void {
    const { ranking, viewed, bought, context } = visit;
    const { chances, continuations } = this.tally.of(visit, "ignored");
    let purchases = 0;
    for (let slot = 0; slot < viewed; slot++) {
      this.latest.add(FIRST_PRODUCT + ranking[slot], 1, bought[slot], context);
      purchases += bought[slot];
    }
    addVisit(this.noises[FIRST_PRODUCT], viewed, purchases);
    for (let series = AFTER_PASS; series <= AFTER_PURCHASE; series++) {
      if (chances[series] === 0) continue;
      this.latest.add(series, chances[series], continuations[series], context);
      addVisit(this.noises[series], chances[series], continuations[series]);
    }
    this.latestVisits++;
  }

  /** Makes a block of the latest visits. Returns the highest level that gained a block. */
  close(visits: number): number {
    const { blocks, latest, latestVisits } = this;
    this.emptyDropped();
    this.noises.forEach(closeBlock);
    const rows = latest.rows.slice();
    blocks.push({ level: 0, start: visits - latestVisits, visits: latestVisits, rows });
    this.all.addRows(rows);
    latest.clear();
    this.latestVisits = 0;
    let level = 0;
    let oldest = blocks.length - 1 - BLOCKS_PER_LEVEL;
    for (; oldest >= 0 && blocks[oldest].level === level; oldest -= BLOCKS_PER_LEVEL) {
      const block = blocks[oldest];
      const [next] = blocks.splice(oldest + 1, 1);
      block.rows = latest.addRows(block.rows).addRows(next.rows).rows.slice();
      block.visits += next.visits;
      block.level = ++level;
      latest.clear();
    }
    return level;
  }

  drop(product: number): void {
    for (const tallies of [this.all, this.latest]) {
      const at = tallies.find(FIRST_PRODUCT + product);
      if (at >= 0) tallies.values.fill(0, at + TRIALS, at + tallies.width);
    }
    this.dropped.add(FIRST_PRODUCT + product);
  }

  private emptyDropped(): void {
    if (this.dropped.size === 0) return;
    const { width } = this.all;
    for (const { rows } of this.blocks) {
      for (let at = 0; at < rows.length; at += width) {
        if (this.dropped.has(rows[at + SERIES])) rows.fill(0, at + TRIALS, at + width);
      }
    }
    this.dropped.clear();
  }

  save(): SavedHistory {
    this.emptyDropped();
    return {
      all: Array.from(this.all.rows),
      latest: Array.from(this.latest.rows),
      latestVisits: this.latestVisits,
      blocks: this.blocks.map((block) => ({ ...block, rows: Array.from(block.rows) })),
      noises: structuredClone(this.noises),
    };
  }

  load({ all, latest, latestVisits, blocks, noises }: SavedHistory, productCount: number): void {
    const { width } = this.all;
    const isSeries = (value: number): boolean =>
      Number.isInteger(value) && value >= 0 && value < FIRST_PRODUCT + productCount;
    for (const rows of [all, latest, ...blocks.map((block) => block.rows)]) {
      if (rows.length % width > 0 || !rows.every((value, i) => i % width > 0 || isSeries(value))) {
        throw invalidData("The saved learner is damaged: its history does not fit its products.");
      }
    }
    this.all.addRows(all);
    this.latest.addRows(latest);
    this.latestVisits = latestVisits;
    this.blocks = blocks.map((block) => ({ ...block, rows: Float64Array.from(block.rows) }));
    this.noises = noises;
  }
}
