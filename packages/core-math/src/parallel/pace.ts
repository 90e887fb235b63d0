/**
 * Milliseconds of work that the calling thread does alone. Until then the engine is compiling the
 * work on another core, which a worker would take from it, and timings say little about the rest.
 */
export const INLINE_BUDGET = 120;

/** A worker loads and compiles the code afresh, which only work of this many budgets repays. */
const BUDGETS_TO_SHARE = 5;

/** Times like pieces of work on the calling thread, to tell whether workers would shorten the rest. */
export class Pace {
  #spent = 0;
  /** The pieces that ended after the budget was spent. */
  #counted = 0;

  constructor(private readonly budget: number) {}

  add(milliseconds: number): void {
    this.#spent += milliseconds;
    if (this.#spent > this.budget) this.#counted++;
  }

  /** Milliseconds a piece, leaving out the budget, in which the code was cold. */
  get perPiece(): number {
    return this.#counted === 0 ? 0 : (this.#spent - this.budget) / this.#counted;
  }

  /** Whether the work done and the pieces left come to this many budgets. */
  reaches(budgets: number, piecesLeft: number): boolean {
    return this.#spent + piecesLeft * this.perPiece >= budgets * this.budget;
  }

  isWorthSharing(piecesLeft: number): boolean {
    // The first timings after the budget are too few to trust.
    return this.reaches(1.25, 0) && this.reaches(BUDGETS_TO_SHARE, piecesLeft);
  }
}
