import { sharedArray } from "@twosided/core-math";

export const CODES = 256;

/** Where a feature's bins are stored. */
export interface Placement {
  column: number;
  /** The feature's bin for each code in that column. */
  binOfCode: Uint8Array;
}

/** How many of the least full columns a feature tries before it takes a new one. */
const ATTEMPTS = 3;

/**
 * Packs features into byte columns. Features share a column whenever the combinations of their bins
 * that occur number at most 256, so one histogram update serves them all and nothing is lost.
 * Flags, small counts and mostly missing columns pack several to a byte. Expedia's 43 columns take
 * 18 bytes.
 */
export class Bundler {
  readonly columns: Uint8Array[] = [];
  private readonly members: Placement[][] = [];
  private readonly codeOfPair = new Int16Array(CODES * CODES);
  private spare: Uint8Array;

  constructor(private readonly rowCount: number) {
    this.spare = sharedArray(Uint8Array, rowCount);
  }

  add(bins: Uint8Array, binCount: number): Placement {
    const candidates = this.members
      .map(([first]) => first)
      .filter(({ binOfCode }) => binOfCode.length + binCount <= CODES)
      .sort((a, b) => a.binOfCode.length - b.binOfCode.length);
    for (const { column } of candidates.slice(0, ATTEMPTS)) {
      const pairs = this.pairUp(this.columns[column], bins);
      if (!pairs) continue;
      for (const member of this.members[column]) {
        const { binOfCode } = member;
        member.binOfCode = Uint8Array.from(pairs, (pair) => binOfCode[pair >> 8]);
      }
      [this.columns[column], this.spare] = [this.spare, this.columns[column]];
      return this.place(column, Uint8Array.from(pairs));
    }
    const codes = sharedArray(Uint8Array, this.rowCount);
    codes.set(bins);
    return this.place(
      this.columns.push(codes) - 1,
      new Uint8Array(binCount).map((_, bin) => bin),
    );
  }

  private place(column: number, binOfCode: Uint8Array): Placement {
    const placement = { column, binOfCode };
    (this.members[column] ??= []).push(placement);
    return placement;
  }

  /** Codes the pairs that occur into the spare column, and lists them; null if they are too many. */
  private pairUp(codes: Uint8Array, bins: Uint8Array): number[] | null {
    const { codeOfPair, spare } = this;
    const pairs: number[] = [];
    codeOfPair.fill(-1);
    for (let row = 0; row < bins.length; row++) {
      const pair = (codes[row] << 8) | bins[row];
      let code = codeOfPair[pair];
      if (code < 0) {
        if (pairs.length === CODES) return null;
        code = codeOfPair[pair] = pairs.push(pair) - 1;
      }
      spare[row] = code;
    }
    return pairs;
  }
}
