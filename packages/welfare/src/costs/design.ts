// Least squares on terms F, which are fitted values X̂ where a term has instruments: β = (FᵀF)⁻¹Fᵀy.
// The residuals y − Xβ use the actual values X.
// Symbols: docs/notation.md#prices-and-welfare.
import { leastSquares, type Groups } from "@twosided/core-math";
import {
  addScaled,
  cholesky,
  choleskySolve,
  crossProducts,
  dot,
  findCollinear,
  requireIndependent,
} from "@twosided/core-math/internal";
import { absorb } from "./absorb";
import { BlockGram, factorLowRank, UNEXPLAINED_SHARE } from "./block-gram";

/** A shared term has a value for every row, net of the fixed effects. A class's term has raw values at its `rows`. */
export interface Term {
  name: string;
  values: Float64Array;
  rows?: Int32Array;
  /** For an instrumented term, whose `values` are fitted: the values that it really has. */
  actual?: Float64Array;
}

type ClassTerm = Term & { rows: Int32Array };

/** The rows that regressions are on, and the fixed effects that they absorb. */
export interface Sample {
  rowCount: number;
  effects: Groups[];
}

const isOfClass = (term: Term): term is ClassTerm => term.rows !== undefined;
const valuesOf = (terms: Term[]): Float64Array[] => terms.map(({ values }) => values);

function independentAmong(columns: Float64Array[]): number[] {
  return findCollinear(crossProducts(columns), columns.length).independent;
}

function minus(column: Float64Array, other: Float64Array): Float64Array {
  const difference = column.slice();
  addScaled(difference, other, -1);
  return difference;
}

/** X · weights, for the actual values of the classes' terms. */
function spread(terms: ClassTerm[], weights: Float64Array, rowCount: number): Float64Array {
  const column = new Float64Array(rowCount);
  terms.forEach(({ rows, values, actual = values }, j) => {
    const weight = weights[j];
    for (let i = 0; i < rows.length; i++) column[rows[i]] += weight * actual[i];
  });
  return column;
}

/** Xᵀ · column, for the same. */
function gather(terms: ClassTerm[], column: Float64Array): Float64Array {
  return Float64Array.from(terms, ({ rows, values, actual = values }) => {
    let total = 0;
    for (let i = 0; i < rows.length; i++) total += actual[i] * column[rows[i]];
    return total;
  });
}

/** A term at every row, net of the fixed effects. */
export function columnOf(term: Term, { rowCount, effects }: Sample): Float64Array {
  return isOfClass(term)
    ? absorb(spread([term], Float64Array.of(1), rowCount), effects)
    : term.values;
}

/**
 * The right-hand side of a regression, factored once for any outcome. The classes' terms X are fitted to
 * what the fixed effects and the shared terms D leave, and D to the rest, as in Frisch, Waugh and Lovell.
 */
export class Design {
  /** Those offered, less the classes' terms that earlier ones explain. */
  readonly terms: Term[];
  private readonly shared: Term[];
  private readonly ofClasses: ClassTerm[];
  private readonly factor: Float64Array;
  private readonly gram: BlockGram;
  /** Each kept term's index in `shared` or in `ofClasses`. */
  private readonly places = new Map<Term, number>();

  /** @param instruments those that `project`ed the classes' terms */
  constructor(
    private readonly sample: Sample,
    private readonly offered: Term[],
    private readonly instruments?: Design,
  ) {
    this.shared = offered.filter((term) => !isOfClass(term));
    this.ofClasses = offered.filter(isOfClass);
    const products = crossProducts(valuesOf(this.shared));
    requireIndependent(
      products,
      this.shared.map(({ name }) => name),
    );
    this.factor = cholesky(products, this.shared.length) as Float64Array;
    this.gram = this.factorClasses();
    this.shared.forEach((term, index) => this.places.set(term, index));
    for (const index of this.gram.independent) this.places.set(this.ofClasses[index], index);
    this.terms = offered.filter((term) => this.has(term));
  }

  has(term: Term): boolean {
    return this.places.has(term);
  }

  /** The shared terms that neither this design nor earlier candidates explain. */
  unexplained(candidates: Term[]): Term[] {
    const left = candidates.map(({ values }) => {
      const residuals = this.residuals(values);
      const isLeft = dot(residuals, residuals) > UNEXPLAINED_SHARE * dot(values, values);
      return isLeft ? residuals : residuals.fill(0);
    });
    return independentAmong(left).map((index) => candidates[index]);
  }

  /** This design, and the candidates that it does not explain. They are all shared, or all of classes. */
  with(candidates: Term[], instruments?: Design): Design {
    if (candidates.length === 0) return this;
    return candidates.some(isOfClass)
      ? new Design(this.sample, [...this.offered, ...candidates], instruments)
      : new Design(this.sample, [...this.offered, ...this.unexplained(candidates)]);
  }

  /** The terms as these instruments fit them. A class's term is fitted here by its own class's alone. */
  project(terms: Term[]): Term[] {
    const byClass = new Map<Int32Array, Float64Array[]>();
    for (const { rows, values } of this.ofClasses)
      byClass.set(rows, [...(byClass.get(rows) ?? []), values]);
    const leftInClass = ({ rows, values }: ClassTerm): Float64Array => {
      const columns = byClass.get(rows) ?? [];
      return leastSquares(
        values,
        independentAmong(columns).map((index) => columns[index]),
        [],
      ).residuals;
    };
    return terms.map((term) => {
      const left = isOfClass(term) ? leftInClass(term) : this.fit(term.values).residuals;
      return { ...term, values: minus(term.values, left), actual: term.values };
    });
  }

  /** The estimate of each kept term, and the residuals from the actual values. The outcome is net of the fixed effects. */
  fit(outcome: Float64Array): { estimateOf(term: Term): number; residuals: Float64Array } {
    const residuals = outcome.slice();
    // The second pass recovers the digits that the normal equations lose.
    const passes = [this.takeOut(residuals), this.takeOut(residuals)];
    const estimateOf = (term: Term): number =>
      passes.reduce((total, pass) => total + pass[isOfClass(term) ? 0 : 1][this.placeOf(term)], 0);
    return { estimateOf, residuals };
  }

  /** The weight of each row's outcome in a term's estimate. */
  influence(term: Term): Float64Array {
    const unit = new Float64Array((isOfClass(term) ? this.ofClasses : this.shared).length);
    unit[this.placeOf(term)] = 1;
    const ofClasses = (right: Float64Array): Float64Array =>
      this.seen(this.combine(this.gram.solve(right)));
    if (isOfClass(term)) return ofClasses(unit);
    const weights = new Float64Array(this.sample.rowCount);
    choleskySolve(this.factor, unit).forEach((weight, k) =>
      addScaled(weights, this.shared[k].values, weight),
    );
    return this.ofClasses.length > 0
      ? minus(weights, ofClasses(gather(this.ofClasses, weights)))
      : weights;
  }

  private placeOf(term: Term): number {
    return this.places.get(term) as number;
  }

  private residuals(column: Float64Array): Float64Array {
    const left = column.slice();
    this.takeOut(left);
    return left;
  }

  /** Takes the fitted terms out of the column, and returns the estimates of X and of D. */
  private takeOut(column: Float64Array): Float64Array[] {
    let estimates: Float64Array = new Float64Array(0);
    if (this.ofClasses.length > 0) {
      estimates = this.gram.solve(gather(this.ofClasses, this.seen(column)));
      addScaled(column, this.combine(estimates), -1);
    }
    const shared = this.sharedEstimates(column);
    this.shared.forEach(({ values, actual = values }, k) => addScaled(column, actual, -shared[k]));
    return [estimates, shared];
  }

  private sharedEstimates(column: Float64Array): Float64Array {
    return choleskySolve(
      this.factor,
      this.shared.map(({ values }) => dot(values, column)),
    );
  }

  private combine(weights: Float64Array): Float64Array {
    return absorb(spread(this.ofClasses, weights, this.sample.rowCount), this.sample.effects);
  }

  /** Takes D out of the column, in place. */
  private offShared(column: Float64Array): Float64Array {
    this.sharedEstimates(column).forEach((estimate, k) =>
      addScaled(column, this.shared[k].values, -estimate),
    );
    return column;
  }

  /** The part of a column that X is fitted to: what the instruments explain of it, and D does not. */
  private seen(column: Float64Array): Float64Array {
    const { instruments } = this;
    return this.offShared(
      instruments ? minus(column, instruments.residuals(column)) : column.slice(),
    );
  }

  /**
   * With F for X's fitted values within classes, and E = X − F, the cross-products are FᵀF + EᵀPE − XᵀQX.
   * P projects on the fixed effects and the instruments, and Q on the fixed effects and D.
   */
  private factorClasses(): BlockGram {
    const { ofClasses, instruments, sample } = this;
    const norms = Float64Array.from(ofClasses, ({ values, actual = values }) =>
      Math.sqrt(dot(actual, actual)),
    );
    const explained = (
      terms: ClassTerm[],
      leave: (column: Float64Array) => Float64Array,
    ): Float64Array[] =>
      factorLowRank((weights) => {
        const column = spread(terms, weights, sample.rowCount);
        addScaled(column, leave(absorb(column, sample.effects)), -1);
        return gather(terms, column);
      }, norms);
    const less = explained(ofClasses, (column) => this.offShared(column));
    if (!instruments) return new BlockGram(ofClasses, less, []);
    const errors = ofClasses.map((term) => ({
      ...term,
      actual: minus(term.actual ?? term.values, term.values),
    }));
    return new BlockGram(
      ofClasses,
      less,
      explained(errors, (column) => instruments.residuals(column)),
    );
  }
}
