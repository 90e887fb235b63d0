// With Z the exogenous terms and the instruments, and X̂ = Z(ZᵀZ)⁻¹ZᵀX for the regressors X,
//   β = (X̂ᵀX̂)⁻¹X̂ᵀy,   with the residuals e = y − Xβ.
// Wu–Hausman is the F of the fitted endogenous terms in a regression of y on X and them. Sargan is
// (rows − absorbed levels) · R², from a regression of e on Z.
// Symbols: docs/notation.md#prices-and-welfare.
import {
  numberColumn,
  toTable,
  TwosidedError,
  type Coefficient,
  type Provenance,
  type TableInput,
} from "@twosided/core-math";
import { dot, parseOptions, runOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { provenanceOf } from "../provenance";
import { errorOptions, LinearModels, summarise, type FitSummary } from "./linear-model";

const schema = z.strictObject({
  /** The column to explain. */
  outcome: z.string(),
  /** The regressors that need instruments. */
  endogenous: z.array(z.string()).default([]),
  /** The regressors that are their own instruments. */
  exogenous: z.array(z.string()).default([]),
  /** The excluded instruments. */
  instruments: z.array(z.string()).default([]),
  /** Adds the term "intercept", unless there are fixed effects; true by default. */
  intercept: z.boolean().default(true),
  ...errorOptions,
  ...runOptions,
});

export type TwoStageOptions = z.input<typeof schema>;

export interface TwoStageFit extends FitSummary {
  coefficients: Coefficient[];
  /** By endogenous term: the classical F of the excluded instruments, and the F under the chosen errors. */
  firstStage: { term: string; f: number | null; robustF: number | null }[];
  /** The F test of exogeneity, and the χ² test of the overidentifying restrictions. Both are classical. */
  wuHausman: number | null;
  sargan: number | null;
  clusters: number | null;
  /** Instruments left out because the other terms explain them. */
  dropped: string[];
  provenance: Provenance;
}

/** Two-stage least squares. With no endogenous terms it is ordinary least squares. */
export async function fitTwoStageLeastSquares(
  data: TableInput,
  options: TwoStageOptions,
): Promise<TwoStageFit> {
  const settings = parseOptions("fitTwoStageLeastSquares", schema, options);
  settings.signal?.throwIfAborted();
  const table = toTable(data);
  const models = new LinearModels(table, settings);
  const observed = numberColumn(table, settings.outcome);
  const outcome = models.term(settings.outcome).values;
  const [exogenous, endogenous, offered] = [
    settings.exogenous,
    settings.endogenous,
    settings.instruments,
  ].map((names) => names.map((name) => models.term(name)));
  if (settings.intercept && settings.fixedEffects.length === 0) {
    exogenous.unshift({ name: "intercept", values: outcome.map(() => 1) });
  }
  models.requireRows(exogenous.length + endogenous.length);
  const instruments = models.design(exogenous).with(offered);
  const excluded = instruments.terms.slice(exogenous.length);
  if (excluded.length < endogenous.length) {
    const problem = `${endogenous.length} endogenous terms need as many instruments, and ${excluded.length} are left beside the other terms.`;
    throw new TwosidedError("not-identified", problem);
  }
  const projected = instruments.project(endogenous);
  const fit = models.regress(outcome, models.design([...exogenous, ...projected]));
  const regressors = [...exogenous, ...endogenous];
  const augmented = models
    .design(regressors)
    .with(projected.map(({ name, values }) => ({ name, values })));
  const controls = augmented.terms.slice(regressors.length);
  const isTestable = controls.length > 0 && fit.degreesOfFreedom > controls.length;
  const left = models.regress(fit.residuals, instruments).residuals;
  const explained = 1 - dot(left, left) / dot(fit.residuals, fit.residuals);
  return {
    coefficients: models.coefficients(fit),
    firstStage: endogenous.map(({ name, values }) => ({
      term: name,
      ...models.wald(models.regress(values, instruments), excluded),
    })),
    wuHausman: isTestable ? models.wald(models.regress(outcome, augmented), controls).f : null,
    sargan: excluded.length > endogenous.length ? models.spareRows(0) * explained : null,
    clusters: models.clusters?.ids.length ?? null,
    dropped: offered.filter((term) => !excluded.includes(term)).map((term) => term.name),
    ...summarise(observed, fit),
    provenance: provenanceOf("two-stage least squares", settings),
  };
}
