import type { Scenario } from "@twosided/welfare";
import type { StudyRow } from "../evaluate/rows";
import type { MarketplaceResults } from "../results";
import type { Status } from "../step";
import { rowAt } from "./labels";

export type Marked<Row> = Row & { status: Status };

/** Rows that rest on one step, each with that step's status. */
export function restingOn<Row>(step: { status: Status }, rows: Row[] = []): Marked<Row>[] {
  return rows.map((row) => ({ ...row, status: step.status }));
}

/** A part or a variation of a welfare row is no sounder than that row, or than its own equilibria. */
function ofScenario<Row extends { isCertified?: boolean }>(
  welfare: StudyRow[],
  { ranker, pricing }: Scenario,
  row: Row,
): Marked<Row> {
  const isSound = rowAt(welfare, ranker, pricing)?.status === "ok" && row.isCertified !== false;
  return { ...row, status: isSound ? "ok" : "weak" };
}

type Results = MarketplaceResults;

export interface MarkedRows {
  priceChanges: Marked<Results["priceChanges"][number]>[];
  truePriceChanges: Marked<Results["priceChanges"][number]>[];
  products: Marked<Results["products"][number]>[];
  sensitivity: Marked<Results["sensitivity"][number]>[];
  smoothing: Marked<Results["checks"]["smoothing"][number]>[];
  costs: Marked<Results["costs"]["byClass"][number]>[];
  costCurve: NonNullable<Results["costCurve"]["classes"]>;
}

/**
 * The rows that results.json holds without their full status, each with it. Tables, charts and
 * exports all read them from here, and mark a weak row whichever of its keys they show.
 */
export function markedRows(results: Results): MarkedRows {
  const { welfare, truth, headline, costs, costCurve } = results;
  const marked = <Row extends Scenario>(rows: Row[], from = welfare): Marked<Row>[] =>
    rows.map((row) => ofScenario<Row & { isCertified?: boolean }>(from, row, row));
  // Smoothing is checked at the first pricing under which prices move.
  const moving = welfare.find(({ pricing }) => pricing !== "fixed")?.pricing ?? "fixed";
  return {
    priceChanges: marked(results.priceChanges),
    truePriceChanges: marked(truth?.priceChanges ?? [], truth?.welfare),
    products: marked(results.products.map((row) => ({ ...row, ranker: headline ?? "" }))),
    sensitivity: marked(results.sensitivity),
    smoothing: results.checks.smoothing.map((row) =>
      ofScenario(welfare, { ranker: row.ranker, pricing: moving }, row),
    ),
    costs: restingOn(costs, costs.byClass),
    costCurve: (costCurve.classes ?? []).map((row) =>
      row.status === "ok" ? { ...row, status: costCurve.status, reason: costCurve.reason } : row,
    ),
  };
}
