import {
  groupRows,
  leastSquares,
  numberColumn,
  TwosidedError,
  type Coefficient,
  type Groups,
  type Table,
} from "@twosided/core-math";
import {
  cholesky,
  choleskySolve,
  crossProducts,
  dot,
  findCollinear,
  Matrix,
  submatrix,
} from "@twosided/core-math/internal";
import { z } from "zod";
import { absorb, absorbedLevels } from "./absorb";

export interface Term {
  name: string;
  values: Float64Array;
}

export const errorOptions = {
  /** Columns whose groups each get a constant, which is absorbed and not reported. */
  fixedEffects: z.array(z.string()).default([]),
  /** The column within whose groups errors may be correlated. */
  cluster: z.string().optional(),
  /** Without `cluster`: whether errors may differ in variance. */
  standardErrors: z.enum(["robust", "classical"]).default("robust"),
  /** Corrects for degrees of freedom, as Stata does. False gives HC0 and plain clustering. */
  smallSample: z.boolean().default(true),
};

export type ErrorRules = z.output<z.ZodObject<typeof errorOptions>>;

export interface Fit {
  terms: Term[];
  estimates: Float64Array;
  residuals: Float64Array;
  /** (XᵀX)⁻¹ of `terms`. */
  bread: Float64Array;
  degreesOfFreedom: number;
}

/** Regressions on one table, all with the same fixed effects and the same kind of standard errors. */
export class LinearModels {
  private readonly effects: Groups[];
  private readonly absorbed: number;
  readonly clusters?: Groups;

  constructor(
    private readonly table: Table,
    private readonly rules: ErrorRules,
  ) {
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

  spareRows(rows: number, terms: number): number {
    return rows - terms - this.absorbed;
  }

  regress(outcome: Float64Array, terms: Term[]): Fit {
    const degreesOfFreedom = this.spareRows(outcome.length, terms.length);
    if (degreesOfFreedom <= 0) {
      const problem = `${outcome.length} rows are too few for ${terms.length + this.absorbed} terms and fixed effects.`;
      throw new TwosidedError("not-identified", problem);
    }
    const fit = leastSquares(
      outcome,
      terms.map((term) => term.values),
      terms.map((term) => term.name),
    );
    const { coefficients: estimates, residuals, inverseCrossProducts: bread } = fit;
    return { terms, estimates, residuals, bread, degreesOfFreedom };
  }

  /** The terms' fitted values from the instruments. */
  project(terms: Term[], instruments: Term[]): Term[] {
    return terms.map(({ name, values }) => {
      const { residuals } = this.regress(values, instruments);
      return { name, values: values.map((value, row) => value - residuals[row]) };
    });
  }

  /** Two-stage least squares: the fit is on `projected`, and the residuals are from the true values. */
  instrumented(
    outcome: Float64Array,
    exogenous: Term[],
    endogenous: Term[],
    projected: Term[],
  ): Fit {
    const fit = this.regress(outcome, [...exogenous, ...projected]);
    endogenous.forEach(({ values }, index) => {
      const estimate = fit.estimates[exogenous.length + index];
      values.forEach((value, row) => {
        fit.residuals[row] -= estimate * (value - projected[index].values[row]);
      });
    });
    return fit;
  }

  covariance(fit: Fit, errors = this.rules.standardErrors): Float64Array {
    const { terms, residuals, bread, degreesOfFreedom } = fit;
    const { clusters } = this;
    const rows = residuals.length;
    const divisor = this.rules.smallSample ? degreesOfFreedom : rows;
    if (errors === "classical") {
      const variance = dot(residuals, residuals) / divisor;
      return bread.map((value) => value * variance);
    }
    const groups = clusters?.ids.length ?? rows;
    const scores = terms.map(({ values }) => {
      const score = new Float64Array(groups);
      values.forEach(
        (value, row) => (score[clusters?.groupOf[row] ?? row] += value * residuals[row]),
      );
      return score;
    });
    const scale = this.rules.smallSample ? (groups * (rows - 1)) / ((groups - 1) * divisor) : 1;
    const square = (flat: Float64Array): Matrix =>
      Matrix.from1DArray(terms.length, terms.length, flat);
    const sandwich = square(bread)
      .mmul(square(crossProducts(scores)))
      .mmul(square(bread));
    return new Float64Array(sandwich.mul(scale).to1DArray());
  }

  coefficients(fit: Fit, errors = this.rules.standardErrors): Coefficient[] {
    const covariance = this.covariance(fit, errors);
    return fit.terms.map(({ name }, index) => ({
      term: name,
      estimate: fit.estimates[index],
      stdError: Math.sqrt(covariance[index * (fit.terms.length + 1)]),
    }));
  }

  /** The Wald F statistic for the `tested` terms' being zero; null if there are too few clusters. */
  waldF(fit: Fit, tested: Term[], errors = this.rules.standardErrors): number | null {
    const kept = tested.map((term) => fit.terms.indexOf(term));
    if (errors !== "classical" && kept.length >= (this.clusters?.ids.length ?? Infinity))
      return null;
    const covariance = submatrix(this.covariance(fit, errors), fit.terms.length, kept);
    const factor = cholesky(covariance, kept.length);
    const estimates = kept.map((index) => fit.estimates[index]);
    return factor && dot(estimates, choleskySolve(factor, estimates)) / kept.length;
  }
}

/** The `candidates` that neither the `given` terms nor earlier candidates explain. */
export function independentOf(given: Term[], candidates: Term[]): Term[] {
  const terms = [...given, ...candidates];
  const { independent } = findCollinear(
    crossProducts(terms.map((term) => term.values)),
    terms.length,
  );
  return candidates.filter((_, index) => independent.includes(given.length + index));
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
