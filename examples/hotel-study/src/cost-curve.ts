import { indicesWhere, numberColumn, takeRows, toTable, type Id } from "@twosided/core-math";
import {
  fitCostTable,
  type ClassCurve,
  type CostCurveFit,
  type CostTable,
} from "@twosided/welfare";
import { namesOf } from "./demand-model";
import { quantityInstruments } from "./instruments";
import { termColumns } from "./log";
import type { MarketSample } from "./markets";
import type { Settings } from "./options";
import { doubtsFrom, unidentified, type Step } from "./step";
import { shareSeenOnce, type Cell } from "./supply";

/** The 5% critical value, shared among four classes. */
const DISTINCT_ERRORS = 2.5;
const TERMS = ["linear", "quadratic"] as const;

export interface FittedCurve extends CostCurveFit {
  /** Each class's curve is `ownShare` of its own estimates, and the rest of the pooled ones. */
  classes: (ClassCurve & { ownShare: number })[];
  /** The classes that take a straight line, because their curve bent down. */
  straightClasses: Id[];
  /** Both regressions in full, as in the paper's Table 7.5. */
  table: CostTable["rows"];
}

/**
 * Regresses cost on quantity and its square, by class, with instruments.
 * @param hotels restricts the regression to these; all still count as rivals
 */
function regressCosts(
  sample: MarketSample,
  cells: Cell[],
  settings: Settings,
  degree: 1 | 2,
  hotels?: Set<Id>,
): Promise<CostTable> {
  const usable = cells.filter(({ cost }) => Number.isFinite(cost));
  const rows = toTable(usable);
  const { own, rivals, controls } = sample.log.design.costs;
  const features = termColumns(sample.log, [...own, ...rivals, ...controls]);
  const table = {
    ...rows,
    ...Object.fromEntries(
      ["quantity", "roomNightsSought"].map((name) => [name, numberColumn(rows, name)]),
    ),
    ...takeRows(
      features,
      usable.map(({ row }) => row),
    ),
  };
  const instruments = quantityInstruments(table, namesOf(own), namesOf(rivals));
  return fitCostTable(
    takeRows(
      { ...table, ...instruments },
      indicesWhere(usable.length, (i) => hotels?.has(usable[i].hotel) ?? true),
    ),
    {
      ...{
        cost: "cost",
        quantity: "quantity",
        class: "costClass",
        controls: namesOf(controls),
        fixedEffects: ["market"],
        degree,
      },
      ...{ instruments: Object.keys(instruments), cluster: "hotel", signal: settings.signal },
    },
  );
}

/**
 * A class's own estimates are far noisier than the pooled ones, so they count only as far as they
 * differ beyond that noise. Taking all or nothing would keep just the estimates that err most.
 */
function ownShareOf({ byClass, pooled }: CostTable, costClass: string): number {
  const [own, shared] = [byClass, pooled].map(({ classes }) =>
    classes.find((fit) => fit.class === costClass),
  );
  if (own?.status !== "ok" || Number(own.quadratic) < 0) return 0;
  if (!shared || shared.status === "unidentified") return 1;
  const errors = TERMS.map(
    (term) => Math.abs(Number(own[term]) - Number(shared[term])) / Number(own[`${term}StdError`]),
  );
  return Math.max(0, 1 - (DISTINCT_ERRORS / Math.max(...errors)) ** 2);
}

/** Why a sample's markets cannot trace a curve, whatever their costs. */
export function tooFewMarkets({ markets }: MarketSample): string | false {
  // Within one market, a product's rivals follow from its own features, so they are no instruments.
  return (
    markets.size < 2 && "A cost curve needs several markets or periods, and there is only one."
  );
}

export async function fitCurve(
  sample: MarketSample,
  cells: Cell[],
  settings: Settings,
): Promise<Step<FittedCurve>> {
  const lack = tooFewMarkets(sample);
  if (lack) throw unidentified(lack);
  if (2 * cells.filter(({ cost }) => cost >= 0).length < cells.length) {
    throw unidentified(
      "Most implied marginal costs are negative or undefined, so no cost curve can be read from them.",
    );
  }
  if (shareSeenOnce(cells) > 0.5) {
    throw unidentified(
      `Most ${sample.log.design.config.words.product[1]} are seen in only one search of their sub-period, which says too little of their sales to trace a cost curve.`,
    );
  }
  const curve = await estimateCurve(sample, cells, settings);
  const weak = curve.classes.find(({ status }) => status === "weak");
  return {
    value: curve,
    doubts: doubtsFrom(
      weak && `In the cost curve, ${weak.reason}.`,
      curve.straightClasses.length > 0 &&
        "The estimated cost curve bends down, so that cost would fall without limit. A straight line stands in for it.",
    ),
  };
}

/** A mixed curve keeps the standard errors of the class's own, and is weak if either part is. */
function curvesByClass(
  { byClass, pooled }: CostTable,
  allClasses: string[],
  ownShares: number[],
): FittedCurve["classes"] {
  const shared = pooled.classes.find((fit) => fit.status !== "unidentified") ?? pooled.classes[0];
  return allClasses.map((costClass, index) => {
    const own = byClass.classes.find((fit) => fit.class === costClass);
    const ownShare = own ? ownShares[index] : 0;
    const parts = [...(own && ownShare > 0 ? [own] : []), ...(ownShare < 1 ? [shared] : [])];
    const failed = parts.find(({ status }) => status === "unidentified");
    if (failed) throw unidentified(`The cost curve is not identified: ${failed.reason}.`);
    const { status, reason } = parts.find((part) => part.status === "weak") ?? parts[0];
    const [linear, quadratic] = TERMS.map(
      (term) => ownShare * Number(own?.[term] ?? 0) + (1 - ownShare) * Number(shared[term]),
    );
    const rows = own?.rows ?? 0;
    return { ...parts[0], class: costClass, rows, status, reason, linear, quadratic, ownShare };
  });
}

/**
 * Each class's curve, with its curvature held at zero or above: otherwise profit has no maximum.
 * @param redone for a replicate: its hotels, and each class's own share in the whole sample
 */
export async function estimateCurve(
  sample: MarketSample,
  cells: Cell[],
  settings: Settings,
  redone?: { hotels: Set<Id>; ownShares: number[] },
): Promise<FittedCurve> {
  const regress = (degree: 1 | 2): Promise<CostTable> =>
    regressCosts(sample, cells, settings, degree, redone?.hotels);
  const table = await regress(2);
  const ownShares =
    redone?.ownShares ?? sample.classes.map((costClass) => ownShareOf(table, costClass));
  const curves = curvesByClass(table, sample.classes, ownShares);
  const bendsDown = curves.map(({ quadratic }) => Number(quadratic) < 0);
  const lines = bendsDown.includes(true)
    ? curvesByClass(await regress(1), sample.classes, ownShares)
    : curves;
  return {
    ...table.byClass,
    classes: curves.map((curve, index) => (bendsDown[index] ? lines[index] : curve)),
    straightClasses: sample.classes.filter((_, index) => bendsDown[index]),
    table: table.rows,
  };
}
