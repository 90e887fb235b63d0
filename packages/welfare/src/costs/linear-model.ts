// An estimate is Σ w_i y_i over N rows, where w is its influence. With residuals e and K terms and
// absorbed levels, its variance is
//   classical: Σ w² · Σ e² / (N − K),
//   robust: Σ_groups (Σ w e)² · G (N − 1) / ((G − 1)(N − K)),   for G clusters, or G = N without.
// Without `smallSample`, the first divides by N and the second has no last factor. Wald's F is βᵀV⁻¹β
// over the number of terms tested.
// Symbols: docs/notation.md#prices-and-welfare.
import {
  groupRows,
  numberColumn,
  rowCount,
  TwosidedError,
  type Coefficient,
  type Groups,
  type Table,
} from "@twosided/core-math";
import { cholesky, choleskySolve, crossProducts, dot } from "@twosided/core-math/internal";
import { z } from "zod";
import { absorb, absorbedLevels } from "./absorb";
import { Design, type Sample, type Term } from "./design";

export const errorOptions = {
  /**
   * Columns whose groups each get a constant, which is absorbed and not reported. Their levels count
   * against the degrees of freedom, exactly for up to two columns.
   */
  fixedEffects: z.array(z.string()).default([]),
  /** The column within whose groups errors may be correlated. */
  cluster: z.string().optional(),
  /** "robust", the default, lets errors differ in variance. "classical" takes no `cluster`. */
  standardErrors: z.enum(["robust", "classical"]).default("robust"),
  /**
   * True by default, which corrects for degrees of freedom as Stata does: HC1, or G/(G − 1) · (N −
   * 1)/(N − K) with clusters. False gives HC0 and plain clustering, as pyblp does.
   */
  smallSample: z.boolean().default(true),
};

export type ErrorRules = z.output<z.ZodObject<typeof errorOptions>>;

export interface Fit {
  design: Design;
  estimateOf(term: Term): number;
  residuals: Float64Array;
  degreesOfFreedom: number;
}

/** Wald F statistics under classical errors, and under the chosen ones. Null if they cannot be computed. */
export interface WaldTests {
  f: number | null;
  robustF: number | null;
}

/** Regressions on one table, all with the same fixed effects and the same kind of standard errors. */
export class LinearModels implements Sample {
  readonly rowCount: number;
  readonly effects: Groups[];
  private readonly absorbed: number;
  readonly clusters?: Groups;

  constructor(
    private readonly table: Table,
    private readonly rules: ErrorRules,
  ) {
    this.rowCount = rowCount(table);
    this.effects = rules.fixedEffects.map((name) => groupRows(table, name));
    this.absorbed = absorbedLevels(this.effects);
    if (rules.cluster === undefined) return;
    if (rules.standardErrors === "classical") {
      throw new TwosidedError("invalid-option", `Classical errors cannot have a "cluster".`);
    }
    this.clusters = groupRows(table, rules.cluster);
    if (this.clusters.ids.length < 2) {
      throw new TwosidedError(
        "not-identified",
        `Column "${rules.cluster}" holds only one cluster.`,
      );
    }
  }

  /** A term net of the fixed effects; by default, the table's column of that name. */
  term(name: string, values = numberColumn(this.table, name)): Term {
    return { name, values: absorb(values, this.effects) };
  }

  design(terms: Term[]): Design {
    return new Design(this, terms);
  }

  spareRows(terms: number): number {
    return this.rowCount - terms - this.absorbed;
  }

  requireRows(terms: number): void {
    if (this.spareRows(terms) > 0) return;
    const problem = `${this.rowCount} rows are too few for ${terms + this.absorbed} terms and fixed effects.`;
    throw new TwosidedError("not-identified", problem);
  }

  regress(outcome: Float64Array, design: Design): Fit {
    const { length } = design.terms;
    this.requireRows(length);
    return { design, ...design.fit(outcome), degreesOfFreedom: this.spareRows(length) };
  }

  coefficients(fit: Fit): Coefficient[] {
    return fit.design.terms.map((term) => ({
      term: term.name,
      estimate: fit.estimateOf(term),
      stdError: Math.sqrt(this.covariance(fit, [fit.design.influence(term)])[0]),
    }));
  }

  /** Tests that the `tested` terms are all zero. */
  wald(fit: Fit, tested: Term[]): WaldTests {
    const influences = tested.map((term) => fit.design.influence(term));
    const estimates = tested.map(fit.estimateOf);
    const under = (errors?: "classical"): number | null => {
      const factor = cholesky(this.covariance(fit, influences, errors), tested.length);
      return factor && dot(estimates, choleskySolve(factor, estimates)) / tested.length;
    };
    const hasClusters = tested.length < (this.clusters?.ids.length ?? Infinity);
    return { f: under("classical"), robustF: hasClusters ? under() : null };
  }

  /** Of the estimates that put these weights on the rows. */
  private covariance(
    { residuals, degreesOfFreedom }: Fit,
    influences: Float64Array[],
    errors = this.rules.standardErrors,
  ): Float64Array {
    const { clusters, rowCount: rows } = this;
    const divisor = this.rules.smallSample ? degreesOfFreedom : rows;
    if (errors === "classical") {
      const variance = dot(residuals, residuals) / divisor;
      return crossProducts(influences).map((value) => value * variance);
    }
    const groups = clusters?.ids.length ?? rows;
    const scores = influences.map((weights) => {
      const score = new Float64Array(groups);
      for (let row = 0; row < rows; row++)
        score[clusters ? clusters.groupOf[row] : row] += weights[row] * residuals[row];
      return score;
    });
    const scale = this.rules.smallSample ? (groups * (rows - 1)) / ((groups - 1) * divisor) : 1;
    return crossProducts(scores).map((value) => value * scale);
  }
}

export interface FitSummary {
  observations: number;
  degreesOfFreedom: number;
  rmse: number;
  rSquared: number;
  adjustedRSquared: number;
}

export function summarise(outcome: Float64Array, { residuals, degreesOfFreedom }: Fit): FitSummary {
  const observations = outcome.length;
  const centre = outcome.reduce((total, value) => total + value, 0) / observations;
  const squares = dot(residuals, residuals);
  const unexplained = squares / outcome.reduce((total, value) => total + (value - centre) ** 2, 0);
  return {
    observations,
    degreesOfFreedom,
    rmse: Math.sqrt(squares / degreesOfFreedom),
    rSquared: 1 - unexplained,
    adjustedRSquared: 1 - (unexplained * (observations - 1)) / degreesOfFreedom,
  };
}
