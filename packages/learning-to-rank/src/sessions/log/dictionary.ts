import { TwosidedError } from "@twosided/core-math";

/** A JavaScript Map holds 2²⁴ entries. The challenge has under a million of each kind of id. */
export const MAX_IDS = 16_000_000;

/** Numbers ids from 0. One with a parent continues its numbers, and leaves it unchanged. */
export class Dictionary {
  readonly ids: string[] = [];
  private readonly codes = new Map<string, number>();
  private readonly first: number;

  constructor(private readonly parent?: Dictionary) {
    this.first = parent?.ids.length ?? 0;
  }

  /** The id's number, or −1. */
  find(id: string): number {
    return this.codes.get(id) ?? this.parent?.find(id) ?? -1;
  }

  add(id: string): number {
    const known = this.find(id);
    if (known >= 0) return known;
    if (this.ids.length === MAX_IDS) {
      throw new TwosidedError("too-large", `The limit is ${MAX_IDS} users, sessions or items.`);
    }
    const code = this.first + this.ids.push(id) - 1;
    this.codes.set(id, code);
    return code;
  }

  id(code: number): string {
    return this.parent && code < this.first ? this.parent.ids[code] : this.ids[code - this.first];
  }
}

export const VOCABULARIES = ["items", "users", "sessions", "contexts"] as const;
export type Vocabulary = Record<(typeof VOCABULARIES)[number], Dictionary>;

export function createVocabulary(parent?: Vocabulary): Vocabulary {
  return Object.fromEntries(
    VOCABULARIES.map((kind) => [kind, new Dictionary(parent?.[kind])]),
  ) as Vocabulary;
}
