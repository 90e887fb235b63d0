import { z } from "zod";

/** A generation holds this many entries; then the one before it is forgotten. */
const GENERATION = 1_000_000;
/** An id's closing counter, without leading zeros, so that the split keeps every spelling apart. */
const COUNTER = /(?:[1-9]\d{0,8}|0)$/;
const BITS = 30;

type Generation = [key: string, bits: number][];
export type SavedIds = [older: Generation, newer: Generation];

export function seenIdsSchema(): z.ZodType<SavedIds> {
  const generation = z.array(z.tuple([z.string(), z.int()]));
  return z.tuple([generation, generation]);
}

function placeOf(id: string): { key: string; bit: number } {
  const counter = COUNTER.exec(id)?.[0] ?? "";
  const word = counter && Math.floor(Number(counter) / BITS);
  return {
    key: `${id.slice(0, id.length - counter.length)} ${word}`,
    bit: 1 << (Number(counter) % BITS),
  };
}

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

  has(id: string): boolean {
    const { key, bit } = placeOf(id);
    return (this.bitsAt(key) & bit) > 0;
  }

  /** Returns whether the id is new. */
  add(id: string): boolean {
    const { key, bit } = placeOf(id);
    const bits = this.bitsAt(key);
    if (bits & bit) return false;
    this.newer.set(key, bits | bit);
    if (this.newer.size >= this.generation) [this.older, this.newer] = [this.newer, new Map()];
    return true;
  }

  private bitsAt(key: string): number {
    return this.newer.get(key) ?? this.older.get(key) ?? 0;
  }

  save(): SavedIds {
    return [[...this.older], [...this.newer]];
  }
}
