// For a row of class c, mc = intercept_c + γ₁_c q + γ₂_c q² + controls + fixed effects + error. The
// instruments for q are the caller's, crossed with the class. That for q² is q̂², the square of fitted
// quantity. "three-step" instead regresses mc on q̂ and on q̂² · Σ q²q̂² / Σ q̂⁴.
// Symbols: docs/notation.md#prices-and-welfare.
import {
  groupRows,
  numberColumn,
  rowsOfGroup,
  type Coefficient,
  type Id,
  type Table,
} from "@twosided/core-math";
import { dot } from "@twosided/core-math/internal";
import { columnOf, type Term } from "./design";
import {
  LinearModels,
  summarise,
  type ErrorRules,
  type Fit,
  type FitSummary,
} from "./linear-model";

export interface CurveRules extends ErrorRules {
  cost: string;
  quantity: string;
  class?: string;
  controls: string[];
  instruments: string[];
  degree: 1 | 2;
  method: "2sls" | "three-step";
  pooled: boolean;
}

export interface ClassFit {
  classes: Id[];
  slopes: Coefficient[];
  firstStageF: number | null;
  curvatureF: number | null;
}

export type CurveModel =
  | { fits: ClassFit[]; coefficients: Coefficient[]; summary: FitSummary; dropped: string[] }
  | { failed: Id[]; reason: string };

/** The class of every row when there is no class column. */
export const ONE_CLASS = "all";

/** The smaller of the classical F and the robust one, which overstates when instruments are many. */
function cautiousF(models: LinearModels, fit: Fit, tested: Term[]): number | null {
  const { f, robustF } = models.wald(fit, tested);
  return f && Math.min(f, robustF ?? f);
}

/** One regression for all classes: each has its own intercept and slopes, and they share the controls. */
export function fitCurveModel(table: Table, rules: CurveRules): CurveModel {
  const models = new LinearModels(table, rules);
  const cost = numberColumn(table, rules.cost);
  const quantity = numberColumn(table, rules.quantity);
  const groups = rules.class === undefined ? undefined : groupRows(table, rules.class);
  const all = groups?.ids ?? [ONE_CLASS];
  const shared = (name: string, values: Float64Array): Term => models.term(name, values);
  const byClass = all.map((id, group) => {
    const rows = groups && rowsOfGroup(groups, group);
    const within = (name: string, values: Float64Array): Term =>
      rows
        ? {
            name: `${name} × ${rules.class} ${id}`,
            rows,
            values: Float64Array.from(rows, (row) => values[row]),
          }
        : shared(name, values);
    return { classes: [id], term: within };
  });
  const blocks = rules.pooled ? [{ classes: all, term: shared }] : byClass;
  const failing = (test: (block: number) => boolean): Id[] =>
    blocks.flatMap(({ classes }, block) => (test(block) ? classes : []));

  const ones = cost.map(() => 1);
  const controls = rules.controls.map((name) => models.term(name));
  const exogenous = models
    .design([])
    .with(byClass.map(({ term }) => term("intercept", ones)))
    .with(controls);
  // An instrument that is only a control in disguise must not return as its interaction with the class.
  const named = rules.instruments.map((name) => models.term(name));
  const distinct = exogenous.unexplained(named);
  const columns = distinct.map(({ name }) => numberColumn(table, name));
  const offered = blocks.map(({ term }) => distinct.map(({ name }, i) => term(name, columns[i])));
  const linear = exogenous.with(offered.flat());
  const kept = offered.map((terms) => terms.filter((term) => linear.has(term)));
  const bare = failing((block) => kept[block].length === 0);
  if (bare.length > 0) {
    return { failed: bare, reason: "the controls and fixed effects explain every instrument" };
  }
  if (models.spareRows(linear.terms.length + blocks.length) <= 0) {
    return { failed: all, reason: "there are no more rows than terms and instruments" };
  }

  const firstStage = models.regress(models.term(rules.quantity).values, linear);
  const fitted = quantity.map((value, row) => value - firstStage.residuals[row]);
  const [squared, fittedSquared] = [quantity, fitted].map((values) =>
    values.map((value) => value * value),
  );
  const slopeTerms = (level: Float64Array, square: Float64Array): Term[] =>
    blocks.flatMap(({ term }) =>
      [term(rules.quantity, level), term(`${rules.quantity}²`, square)].slice(0, rules.degree),
    );
  const squares =
    rules.degree === 2 ? blocks.map(({ term }) => term("fitted²", fittedSquared)) : [];
  const instruments = linear.with(squares);
  const endogenous = slopeTerms(quantity, squared);
  const secondStep = dot(squared, fittedSquared) / dot(fittedSquared, fittedSquared);
  const isTwoStage = rules.method === "2sls";
  const projected = isTwoStage
    ? instruments.project(endogenous)
    : slopeTerms(
        fitted,
        fittedSquared.map((value) => secondStep * value),
      );
  const design = exogenous.with(projected, isTwoStage ? instruments : undefined);
  const ofBlock = <Item>(items: Item[], block: number): Item[] =>
    items.slice(block * rules.degree, (block + 1) * rules.degree);
  const unmoved = failing((block) => ofBlock(projected, block).some((term) => !design.has(term)));
  if (unmoved.length > 0) {
    return {
      failed: unmoved,
      reason: "the instruments do not move quantity apart from the other terms",
    };
  }

  const fit = models.regress(models.term(rules.cost).values, design);
  const coefficients = models.coefficients(fit);
  const slopes = coefficients.slice(-projected.length);
  const curvatureF = (block: number): number | null => {
    if (!instruments.has(squares[block])) return null;
    const outcome = columnOf(ofBlock(endogenous, block)[1], models);
    return cautiousF(models, models.regress(outcome, instruments), [squares[block]]);
  };
  return {
    fits: blocks.map(({ classes }, block) => ({
      classes,
      slopes: ofBlock(slopes, block),
      firstStageF: cautiousF(models, firstStage, kept[block]),
      curvatureF: curvatureF(block),
    })),
    coefficients,
    summary: summarise(cost, fit),
    dropped: [...controls, ...named, ...offered.flat()]
      .filter((term) => !instruments.has(term) && !distinct.includes(term))
      .map((term) => term.name),
  };
}
