import {
  groupRows,
  numberColumn,
  type Coefficient,
  type Id,
  type Table,
} from "@twosided/core-math";
import { dot } from "@twosided/core-math/internal";
import {
  independentOf,
  LinearModels,
  summarise,
  type ErrorRules,
  type Fit,
  type FitSummary,
  type Term,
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
  const classical = models.waldF(fit, tested, "classical");
  return classical && Math.min(classical, models.waldF(fit, tested) ?? classical);
}

/** One regression for all classes: each has its own intercept and slopes, and they share the controls. */
export function fitCurveModel(table: Table, rules: CurveRules): CurveModel {
  const models = new LinearModels(table, rules);
  const [cost, quantity] = [numberColumn(table, rules.cost), numberColumn(table, rules.quantity)];
  const groups = rules.class === undefined ? undefined : groupRows(table, rules.class);
  const all = groups?.ids ?? [ONE_CLASS];
  const within =
    (group: number) =>
    (name: string, values: Float64Array): Term => {
      if (!groups) return models.term(name, values);
      const inside = values.map((value, row) => (groups.groupOf[row] === group ? value : 0));
      return models.term(`${name} × ${rules.class} ${all[group]}`, inside);
    };
  const blocks = rules.pooled
    ? [{ classes: all, term: (name: string, values: Float64Array) => models.term(name, values) }]
    : all.map((id, group) => ({ classes: [id], term: within(group) }));

  const controls = rules.controls.map((name) => models.term(name));
  const intercepts = all.map((_, group) =>
    within(group)(
      "intercept",
      cost.map(() => 1),
    ),
  );
  const exogenous = independentOf([], [...intercepts, ...controls]);
  // An instrument that is only a control in disguise must not return as its interaction with the class.
  const named = rules.instruments.map((name) => models.term(name));
  const distinct = independentOf(exogenous, named);
  const offered = blocks.map(({ term }) =>
    distinct.map(({ name }) => term(name, numberColumn(table, name))),
  );
  const excluded = independentOf(exogenous, offered.flat());
  const kept = offered.map((terms) => terms.filter((term) => excluded.includes(term)));
  const failing = (test: (block: number) => boolean): Id[] =>
    blocks.flatMap(({ classes }, block) => (test(block) ? classes : []));
  const bare = failing((block) => kept[block].length === 0);
  if (bare.length > 0) {
    return { failed: bare, reason: "the controls and fixed effects explain every instrument" };
  }
  if (models.spareRows(cost.length, exogenous.length + excluded.length + blocks.length) <= 0) {
    return { failed: all, reason: "there are no more rows than terms and instruments" };
  }

  const firstStage = models.regress(models.term(rules.quantity).values, [
    ...exogenous,
    ...excluded,
  ]);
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
  const instruments = [
    ...exogenous,
    ...excluded,
    ...independentOf([...exogenous, ...excluded], squares),
  ];
  const endogenous = slopeTerms(quantity, squared);
  const secondStep = dot(squared, fittedSquared) / dot(fittedSquared, fittedSquared);
  const projected =
    rules.method === "2sls"
      ? models.project(endogenous, instruments)
      : slopeTerms(
          fitted,
          fittedSquared.map((value) => secondStep * value),
        );
  const moved = independentOf(exogenous, projected);
  const ofBlock = <Item>(items: Item[], block: number): Item[] =>
    items.slice(block * rules.degree, (block + 1) * rules.degree);
  const unmoved = failing((block) =>
    ofBlock(projected, block).some((term) => !moved.includes(term)),
  );
  if (unmoved.length > 0) {
    return {
      failed: unmoved,
      reason: "the instruments do not move quantity apart from the other terms",
    };
  }

  const outcome = models.term(rules.cost).values;
  const fit =
    rules.method === "2sls"
      ? models.instrumented(outcome, exogenous, endogenous, projected)
      : models.regress(outcome, [...exogenous, ...projected]);
  const coefficients = models.coefficients(fit);
  const curvatureF = (block: number): number | null =>
    instruments.includes(squares[block])
      ? cautiousF(models, models.regress(ofBlock(endogenous, block)[1].values, instruments), [
          squares[block],
        ])
      : null;
  return {
    fits: blocks.map(({ classes }, block) => ({
      classes,
      slopes: ofBlock(coefficients.slice(exogenous.length), block),
      firstStageF: cautiousF(models, firstStage, kept[block]),
      curvatureF: curvatureF(block),
    })),
    coefficients,
    summary: summarise(cost, fit),
    dropped: [...controls, ...named, ...offered.flat()]
      .filter((term) => !instruments.includes(term) && !distinct.includes(term))
      .map((term) => term.name),
  };
}
