// A class's γ₁ and γ₂ are share · its own + (1 − share) · the pooled ones, with share = max(0, 1 −
// (z/t)²). Here t is the larger of the two gaps |own − pooled| in its own standard errors, and z is
// the normal quantile at 1 − 0.025 / classes.
// Symbols: docs/notation.md#prices-and-welfare.
import { normalQuantile, TwosidedError, type Id, type TableInput } from "@twosided/core-math";
import { listOption, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { labeller } from "../labels";
import { provenanceOf } from "../provenance";
import { curveSchema, unidentifiedClass, type ClassCurve, type CostCurveFit } from "./curve";
import { fitCostTable, type CostTable, type CostTableRow } from "./curve-table";

const schema = curveSchema.omit({ degree: true, pooled: true }).extend({
  class: z.string(),
  /** The classes that need a curve; by default, those in the data. One with no rows takes the pooled curve. */
  classes: listOption<Id>().optional(),
  /** The share of each of `classes`, in place of the rule. In a bootstrap, give the whole sample's. */
  ownShares: z.array(z.number().min(0).max(1)).optional(),
});

export type ShrunkCurveOptions = z.input<typeof schema>;

/** Its `coefficients`, `summary` and `dropped` are those of the quadratic regression by class. */
export interface ShrunkCostCurve extends CostCurveFit {
  /**
   * Each class's curve is `ownShare` of its own estimates, and the rest of the pooled ones. The share
   * is 0 for a class that is not "ok", or whose own curve bends down. A class is "weak" if a part of
   * its mix is, and keeps the standard errors of its own estimates if it uses them.
   */
  classes: (ClassCurve & { ownShare: number })[];
  /** The classes that take a straight line, because their curve bent down. */
  straightClasses: Id[];
  /** Both quadratic regressions in full, as `fitCostTable` gives them. */
  table: CostTableRow[];
}

const TERMS = ["linear", "quadratic"] as const;

/** A class's own curve, and the pooled one. */
function curvesOf({ byClass, pooled }: CostTable): (id: Id) => [ClassCurve, ClassCurve] {
  const own = new Map(byClass.classes.map((curve) => [curve.class, curve]));
  const shared = pooled.classes.find(({ status }) => status !== "unidentified");
  return (id) => [
    own.get(id) ?? unidentifiedClass(id, 0),
    shared ?? pooled.classes[0] ?? unidentifiedClass(id, 0, "there are no rows"),
  ];
}

/**
 * A class's own estimates are far noisier than the pooled ones, so they count only as far as they
 * differ beyond that noise. Taking all or nothing would keep just the estimates that err most.
 */
function ownShareOf([own, shared]: ClassCurve[], classCount: number): number {
  if (own.status !== "ok" || Number(own.quadratic) < 0) return 0;
  if (shared.status === "unidentified") return 1;
  const gaps = TERMS.map(
    (term) =>
      Math.abs(Number(own[term]) - Number(shared[term])) / Number(own[`${term}StdError`]) || 0,
  );
  const critical = normalQuantile(1 - 0.025 / classCount);
  return Math.max(0, 1 - (critical / Math.max(...gaps)) ** 2);
}

/** A mixed curve keeps the standard errors of the class's own, and is weak if either part is. */
function mix([own, shared]: ClassCurve[], share: number): ShrunkCostCurve["classes"][number] {
  const ownShare = own.rows > 0 ? share : 0;
  const parts = [...(ownShare > 0 ? [own] : []), ...(ownShare < 1 ? [shared] : [])];
  const failed = parts.find(({ status }) => status === "unidentified");
  if (failed) return { ...unidentifiedClass(own.class, own.rows, failed.reason), ownShare };
  const { status, reason } = parts.find((part) => part.status === "weak") ?? parts[0];
  const [linear, quadratic] = TERMS.map(
    (term) => ownShare * Number(own[term]) + (1 - ownShare) * Number(shared[term]),
  );
  const { class: id, rows } = own;
  return { ...parts[0], class: id, rows, status, reason, linear, quadratic, ownShare };
}

/**
 * A cost curve that prices can be solved on. Each class's curve is shrunk towards the pooled one, and
 * one that bends down gives way to a straight line: otherwise profit has no maximum.
 */
export async function fitShrunkCostCurve(
  data: TableInput,
  options: ShrunkCurveOptions,
): Promise<ShrunkCostCurve> {
  const settings = parseOptions("fitShrunkCostCurve", schema, options);
  const { classes: named, ownShares, ...rules } = settings;
  const table = await fitCostTable(data, rules);
  const fitted = table.byClass.classes.map((curve) => curve.class);
  const ids = named ? Array.from(named, labeller(fitted)) : fitted;
  if (ownShares && ownShares.length !== ids.length) {
    const problem = `"ownShares" has ${ownShares.length} values for ${ids.length} classes`;
    throw new TwosidedError("invalid-option", `fitShrunkCostCurve: ${problem}.`);
  }
  const pairs = ids.map(curvesOf(table));
  const shares = ownShares ?? pairs.map((pair) => ownShareOf(pair, ids.length));
  const curves = pairs.map((pair, index) => mix(pair, shares[index]));
  const bendsDown = curves.map(({ quadratic }) => Number(quadratic) < 0);
  const lines = bendsDown.includes(true)
    ? ids.map(curvesOf(await fitCostTable(data, { ...rules, degree: 1 })))
    : [];
  return {
    ...table.byClass,
    classes: curves.map((curve, i) => (bendsDown[i] ? mix(lines[i], shares[i]) : curve)),
    straightClasses: ids.filter((_, index) => bendsDown[index]),
    table: table.rows,
    provenance: provenanceOf("cost curve shrunk by class", settings),
  };
}
