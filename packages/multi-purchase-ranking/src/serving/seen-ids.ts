import { z } from "zod";

/** A generation holds this many entries; then the one before it is forgotten. */
const GENERATION = 1_000_000;
/** An id's closing counter, without leading zeros, so that the split keeps every spelling apart. */
const COUNTER = /(?:[1-9]\d{0,8}|0)$/;
const BITS = 30;

const generationSchema = z.array(z.tuple([z.string(), z.int()]));
export const seenIdsSchema = z.tuple([generationSchema, generationSchema]);
export type SavedIds = z.output<typeof seenIdsSchema>;

/** The ids of the feedback that has been learned. Those that differ in a counter share an entry, a bit each. */
export class SeenIds {
  private older: Map<string, number>;
  private newer: Map<string, number>;

  constructor(
    [older, newer]: SavedIds = [[], []],
    private readonly generation = GENERATION,
  ) {
    this.older = new Map(older);
    this.newer = new Map(newer);
  }

  /** Returns whether the id is new. */
  add(id: string): boolean {
    const counter = COUNTER.exec(id)?.[0] ?? "";
    const word = counter && Math.floor(Number(counter) / BITS);
    const key = `${id.slice(0, id.length - counter.length)} ${word}`;
    const bit = 1 << (Number(counter) % BITS);
    const bits = this.newer.get(key) ?? this.older.get(key) ?? 0;
    if (bits & bit) return false;
    this.newer.set(key, bits | bit);
    if (this.newer.size >= this.generation) [this.older, this.newer] = [this.newer, new Map()];
    return true;
  }

  save(): SavedIds {
    return [[...this.older], [...this.newer]];
  }
}
