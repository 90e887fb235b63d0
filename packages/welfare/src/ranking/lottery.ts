// Slot n goes to the unplaced row j with the chance exp(β_n ψ_j) / Σ_{k unplaced} exp(β_n ψ_k).
// Symbols: docs/notation.md#rankings.
import { openWorkspace, type Workspace } from "@twosided/core-math/internal";
import { BINARY } from "#kernels";

const EXPONENT_LIMIT = 150;
/** Placements in one batch: with their slopes they fill 128 kB, which stays in the cache. */
const BATCH_PLACEMENTS = 8000;
/** Memory for lists of this length serves all shorter ones. */
const USUAL_LENGTH = 64;

/** The most draws of a list that are worked on at once. */
export function batchSize(length: number): number {
  return Math.ceil(BATCH_PLACEMENTS / Math.max(length, 1) ** 2);
}

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- its type is the layout
function layoutFor(length: number) {
  const slots = [Float64Array, length] as const;
  const cells = [Float64Array, length * length] as const;
  const batchRows = BATCH_PLACEMENTS + length;
  const placements = [Float64Array, BATCH_PLACEMENTS + length * length] as const;
  return {
    /** By slot: β, and the score whose rate is 1. */
    coefficients: slots,
    centres: slots,
    /** By row: the scores to tabulate, and ∂score/∂price as the mover. */
    score: slots,
    scoreSlope: slots,
    /** Rates at [row * length + slot]: at the list's scores, and at the movers'. */
    table: cells,
    movedTable: cells,
    /** By draw and row: 32 random bits. */
    uniforms: [Int32Array, batchRows],
    /** By draw and slot: the row, and the sum of that slot's rates over the rows below it. */
    rankings: [Int32Array, batchRows],
    tails: [Float64Array, batchRows],
    /** By draw and mover: what scales its weights to their sum at the list's scores; 0 if unknown. */
    totals: [Float64Array, batchRows],
    /** By draw: the log of its ranking's chance, and its importance weight. */
    logChances: [Float64Array, BATCH_PLACEMENTS],
    ratios: [Float64Array, BATCH_PLACEMENTS],
    /** As in `Moves.placements`. */
    weight: placements,
    slope: placements,
    /** By mover: the sums of those two, over the slots and draws of a batch. */
    weightSum: slots,
    slopeSum: slots,
    /** The kernels' working space. */
    bySlot: [Float64Array, 5 * (length + 2)],
  } as const;
}

type Memory = Workspace<
  "tabulate" | "race" | "sumTails" | "placeMovers",
  ReturnType<typeof layoutFor>
>;

/** Some draws of one list. Arrays but `drawnLogChances` hold a value for each draw and row. */
export interface Drawn {
  rankings: Int32Array;
  /** What `place` keeps between calls at the same scores; zeros at first. */
  totals: Float64Array;
  /** By draw, if other scores drew the rankings: the log of its chance under them. */
  drawnLogChances?: Float64Array;
}

/** What `place` gives. It lasts until the next call. */
export type Placed = Pick<Memory, "weight" | "slope" | "weightSum" | "slopeSum">;

/** One list's sequential logit. Each call takes up to {@link batchSize} draws. */
export class Lottery {
  private static readonly idle: Lottery[] = [];
  private readonly memory: Memory;
  private length = 0;
  /** The slots down to the last whose rates differ from those of the slot above. */
  private distinct = 0;
  private isMoved = false;

  private constructor(private readonly capacity: number) {
    this.memory = openWorkspace(BINARY, layoutFor(capacity));
  }

  /** Lends one for lists up to this length. Its memory is dear to set up, so it is used again. */
  static borrow(length: number, use: (lottery: Lottery) => void): void {
    const last = Lottery.idle.pop();
    const lottery =
      last && last.capacity >= length ? last : new Lottery(Math.max(length, USUAL_LENGTH));
    use(lottery);
    Lottery.idle.push(lottery);
  }

  /** Takes the scores of a list's rows. */
  setScores(slotCoefficients: Float64Array, score: Float64Array): void {
    const { coefficients, centres, table } = this.memory;
    const length = (this.length = score.length);
    const last = slotCoefficients.length - 1;
    let steepest = 0;
    let lowest = Infinity;
    let highest = -Infinity;
    for (let i = 0; i < length; i++) {
      coefficients[i] = slotCoefficients[i < last ? i : last];
      steepest = Math.max(steepest, Math.abs(coefficients[i]));
      lowest = Math.min(lowest, score[i]);
      highest = Math.max(highest, score[i]);
    }
    // Scores too far apart for one scale are centred, slot by slot, on the row likely to be there.
    const hasOneScale = steepest * (highest - lowest) < EXPONENT_LIMIT;
    if (hasOneScale) centres.fill(highest, 0, length);
    else centres.set(score.toSorted().reverse());
    this.distinct = hasOneScale ? Math.min(length, last + 1) : length;
    this.isMoved = false;
    this.tabulate(score, table);
  }

  /** Takes the slope of each row's score as the mover, and that score if it is not the row's own. */
  setMovers(scoreSlope: Float64Array, movedScore?: Float64Array): void {
    this.memory.scoreSlope.set(scoreSlope);
    this.isMoved = movedScore !== undefined;
    if (movedScore) this.tabulate(movedScore, this.memory.movedTable);
  }

  /** Draws rankings from 32 random bits a row. @param logChances receives the log of each one's chance */
  race(uniforms: Int32Array, rankings: Int32Array, logChances?: Float64Array): void {
    const { memory, length, distinct } = this;
    const draws = uniforms.length / length;
    memory.uniforms.set(uniforms);
    memory.kernels.race(length, distinct, draws);
    rankings.set(memory.rankings.subarray(0, uniforms.length));
    if (!logChances) return;
    memory.kernels.sumTails(length, distinct, draws);
    for (let draw = 0; draw < draws; draw++) logChances[draw] = memory.logChances[draw];
  }

  /** The weight on each mover's taking each slot, by the formula in assembly/placements.ts. */
  place({ rankings, totals, drawnLogChances }: Drawn): Placed {
    const { memory, length, isMoved } = this;
    const { kernels, table, ratios, logChances } = memory;
    const draws = rankings.length / length;
    memory.rankings.set(rankings);
    memory.totals.set(totals);
    kernels.sumTails(length, this.distinct, draws);
    const isNew = totals.includes(0);
    for (let draw = 0; isNew && draw < draws; draw++)
      ratios[draw] = drawnLogChances ? Math.exp(logChances[draw] - drawnLogChances[draw]) : 1;
    if (isNew && isMoved) kernels.placeMovers(length, draws, table.byteOffset);
    memory.weightSum.fill(0, 0, length);
    memory.slopeSum.fill(0, 0, length);
    kernels.placeMovers(length, draws, (isMoved ? memory.movedTable : table).byteOffset);
    if (isNew) totals.set(memory.totals.subarray(0, totals.length));
    return memory;
  }

  /** The same for a ranker that sorts: each mover takes the one slot that its new score earns. */
  placeSorted(score: Float64Array, movedScore: Float64Array, draws: number): Placed {
    const { weight, slope, weightSum, slopeSum } = this.memory;
    const { length } = score;
    weight.fill(0, 0, draws * length * length);
    slope.fill(0, 0, draws * length * length);
    weightSum.fill(draws, 0, length);
    slopeSum.fill(0, 0, length);
    movedScore.forEach((moved, mover) => {
      let slot = 0;
      for (let row = 0; row < length; row++) {
        if (row !== mover && (score[row] > moved || (score[row] === moved && row < mover))) slot++;
      }
      for (let draw = 0; draw < draws; draw++) weight[(draw * length + mover) * length + slot] = 1;
    });
    return this.memory;
  }

  private tabulate(score: Float64Array, into: Float64Array): void {
    this.memory.score.set(score);
    this.memory.kernels.tabulate(into.byteOffset, this.length, this.distinct, EXPONENT_LIMIT);
  }
}

/** Rows by falling score. Ties keep the order of the rows. */
export function sortRows(score: Float64Array): Int32Array {
  return Int32Array.from(score.keys()).sort((a, b) => score[b] - score[a] || a - b);
}
