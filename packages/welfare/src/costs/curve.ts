import {
  groupRows,
  indicesWhere,
  numberColumn,
  takeRows,
  toTable,
  TwosidedError,
  type Coefficient,
  type Id,
  type Provenance,
  type TableInput,
} from "@twosided/core-math";
import { parseOptions, requireColumn, runOptions, toId } from "@twosided/core-math/internal";
import { z } from "zod";
import type { Numbers } from "../inputs";
import { spellingOf } from "../labels";
import type { CostCurve } from "../market";
import { provenanceOf } from "../provenance";
import { fitCurveModel, ONE_CLASS, type ClassFit } from "./curve-model";
import { errorOptions, type FitSummary } from "./linear-model";

export const curveSchema = z.strictObject({
  /** The column of marginal costs. */
  cost: z.string(),
  /** The column of quantities sold. */
  quantity: z.string(),
  /** Each class gets its own intercept and curve. */
  class: z.string().optional(),
  /** Gives the classes one curve, and keeps their intercepts; false by default. */
  pooled: z.boolean().default(false),
  /** Other columns that move cost. The classes share their coefficients. */
  controls: z.array(z.string()).default([]),
  /** Columns that move quantity and not cost. */
  instruments: z.array(z.string()).min(1),
  /** 1 for a line, or 2, the default, for a quadratic. */
  degree: z.literal([1, 2]).default(2),
  /**
   * "2sls" by default. "three-step" regresses on fitted values, as Kaye's slides do, and its standard
   * errors are wrong.
   */
  method: z.enum(["2sls", "three-step"]).default("2sls"),
  ...errorOptions,
  ...runOptions,
});

export type CostCurveOptions = z.input<typeof curveSchema>;

/** Marginal cost rises by linear · q + quadratic · q². An unidentified class has nulls. */
export interface ClassCurve {
  class: Id;
  rows: number;
  linear: number | null;
  quadratic: number | null;
  linearStdError: number | null;
  quadraticStdError: number | null;
  /**
   * The F of the class's instruments for q, and of q̂² for q². Each is the smaller of the classical
   * and the robust F. If either is under 10, the status is "weak".
   */
  firstStageF: number | null;
  curvatureF: number | null;
  status: "ok" | "weak" | "unidentified";
  reason: string | null;
}

export interface CostCurveFit {
  classes: ClassCurve[];
  coefficients: Coefficient[];
  /** Of the identified classes' rows; null if there are none. */
  summary: FitSummary | null;
  /** Controls and instruments left out because other terms explain them. */
  dropped: string[];
  provenance: Provenance;
}

const FEWEST_ROWS = 10;
const WEAK_F = 10;

export function unidentifiedClass(id: Id, rows: number, reason: string | null = null): ClassCurve {
  return {
    class: id,
    rows,
    linear: null,
    quadratic: null,
    linearStdError: null,
    quadraticStdError: null,
    firstStageF: null,
    curvatureF: null,
    status: "unidentified",
    reason,
  };
}

function describeClass(fit: ClassFit): Omit<ClassCurve, "class" | "rows"> {
  const { slopes, firstStageF, curvatureF } = fit;
  const weakest = Math.min(firstStageF ?? 0, slopes.length > 1 ? (curvatureF ?? 0) : Infinity);
  return {
    linear: slopes[0].estimate,
    quadratic: slopes[1]?.estimate ?? 0,
    linearStdError: slopes[0].stdError,
    quadraticStdError: slopes[1]?.stdError ?? 0,
    firstStageF,
    curvatureF,
    status: weakest < WEAK_F ? "weak" : "ok",
    reason:
      weakest < WEAK_F
        ? `the instruments are weak: F is ${weakest.toFixed(1)}, under ${WEAK_F}`
        : null,
  };
}

/**
 * Marginal cost on quantity and its square, by two-stage least squares, with the square of fitted
 * quantity as the instrument for the square. A class that cannot be identified is reported, and the
 * rest are fitted without its rows.
 *
 * Time grows with classes times rows, since each standard error is a pass over all rows. With ten
 * fixed effects, 400 classes in 16,000 rows take about a second, and 1,600 in 64,000 about 20 s.
 * Fixed effects with hundreds of levels take longer.
 */
export async function fitCostCurve(
  data: TableInput,
  options: CostCurveOptions,
): Promise<CostCurveFit> {
  const rules = parseOptions("fitCostCurve", curveSchema, options);
  const given = toTable(data);
  const numbers = [rules.cost, rules.quantity, ...rules.controls, ...rules.instruments];
  const labels = [rules.class, rules.cluster, ...rules.fixedEffects].filter(
    (name) => name !== undefined,
  );
  // Checked before any rows are set aside, so that errors name the caller's row numbers.
  for (const name of labels) groupRows(given, name);
  const table = Object.fromEntries([
    ...numbers.map((name) => [name, numberColumn(given, name)] as const),
    ...labels.map((name) => [name, requireColumn(given, name)] as const),
  ]);
  const rowCount = table[rules.cost].length;
  const { ids, groupOf, start } = groupRows(
    { class: rules.class === undefined ? new Array(rowCount).fill(ONE_CLASS) : table[rules.class] },
    "class",
  );
  const classes = ids.map((id, group) => unidentifiedClass(id, start[group + 1] - start[group]));
  const byId = new Map(classes.map((curve) => [curve.class, curve]));
  const update = (id: Id, found: Partial<ClassCurve>): void => {
    Object.assign(byId.get(id) as ClassCurve, found);
  };
  for (const curve of classes) {
    if ((rules.pooled ? rowCount : curve.rows) < FEWEST_ROWS)
      curve.reason = `there are fewer than ${FEWEST_ROWS} rows`;
  }
  const provenance = provenanceOf(
    rules.method === "2sls" ? "cost curve by two-stage least squares" : "cost curve in three steps",
    rules,
  );
  while (classes.some(({ reason }) => reason === null)) {
    rules.signal?.throwIfAborted();
    const rows = indicesWhere(rowCount, (row) => classes[groupOf[row]].reason === null);
    const model = fitCurveModel(takeRows(table, rows), rules);
    if ("failed" in model) {
      for (const id of model.failed) update(id, { reason: model.reason });
      continue;
    }
    for (const fit of model.fits) {
      for (const id of fit.classes) update(id, describeClass(fit));
    }
    return {
      classes,
      coefficients: model.coefficients,
      summary: model.summary,
      dropped: model.dropped,
      provenance,
    };
  }
  return { classes, coefficients: [], summary: null, dropped: [], provenance };
}

/**
 * A market's `costCurve` from a fit. Products of an unidentified class keep a constant cost.
 * @param classes by product; null if the fit had no classes
 * @param at the quantities at which the market's `costs` were recovered
 */
export function costCurveOf(
  fit: CostCurveFit,
  classes: ArrayLike<Id> | null,
  at?: Numbers,
): CostCurve {
  const curves = new Map(fit.classes.map((curve) => [spellingOf(curve.class), curve]));
  const curveOf = (id: Id): ClassCurve => {
    const curve = curves.get(spellingOf(id));
    if (curve) return curve;
    throw new TwosidedError(
      "invalid-data",
      `costCurveOf: the fit has no class ${JSON.stringify(toId(id))}.`,
    );
  };
  const slopes = (key: "linear" | "quadratic"): Numbers =>
    classes
      ? Float64Array.from(classes, (id) => curveOf(id)[key] ?? 0)
      : (curveOf(ONE_CLASS)[key] ?? 0);
  return { linear: slopes("linear"), quadratic: slopes("quadratic"), at };
}
