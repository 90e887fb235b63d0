import { indicesWhere, numberColumn, takeRows, toTable, type Id } from "@twosided/core-math";
import { fitCostTable, type CostCurveFit, type CostTable } from "@twosided/welfare";
import { namesOf } from "./demand-model";
import { quantityInstruments } from "./instruments";
import { termColumns } from "./log";
import type { MarketSample } from "./markets";
import type { Settings } from "./options";
import { doubtsFrom, unidentified, type Step } from "./step";
import { shareSeenOnce, type Cell } from "./supply";

/** The 5% critical value, shared among four classes. */
const DISTINCT_ERRORS = 2.5;

export interface FittedCurve extends CostCurveFit {
  /** The classes that take the curve of all classes together: their own is weak, bends down or is no different. */
  pooledClasses: Id[];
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

/** A class's own estimates are far noisier than the pooled ones, so they must differ beyond that noise. */
function hasOwnCurve({ byClass, pooled }: CostTable, costClass: string): boolean {
  const [own, shared] = [byClass, pooled].map(({ classes }) =>
    classes.find((fit) => fit.class === costClass),
  );
  if (own?.status !== "ok" || Number(own.quadratic) < 0) return false;
  if (!shared || shared.status === "unidentified") return true;
  return (["linear", "quadratic"] as const).some(
    (term) =>
      Math.abs(Number(own[term]) - Number(shared[term])) >
      DISTINCT_ERRORS * Number(own[`${term}StdError`]),
  );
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

function curvesByClass(
  { byClass, pooled }: CostTable,
  allClasses: string[],
  pooledClasses: Id[],
): CostCurveFit["classes"] {
  const shared = pooled.classes.find((fit) => fit.status !== "unidentified") ?? pooled.classes[0];
  return allClasses.map((costClass) => {
    const own = byClass.classes.find((fit) => fit.class === costClass);
    const fit =
      own && !pooledClasses.includes(costClass)
        ? own
        : { ...shared, class: costClass, rows: own?.rows ?? 0 };
    if (fit.status !== "unidentified") return fit;
    throw unidentified(`The cost curve is not identified: ${fit.reason}.`);
  });
}

/**
 * Each class's curve, with its curvature held at zero or above: otherwise profit has no maximum.
 * @param redone for a replicate: its hotels, and the classes that the whole sample pooled
 */
export async function estimateCurve(
  sample: MarketSample,
  cells: Cell[],
  settings: Settings,
  redone?: { hotels: Set<Id>; pooledClasses: Id[] },
): Promise<FittedCurve> {
  const regress = (degree: 1 | 2): Promise<CostTable> =>
    regressCosts(sample, cells, settings, degree, redone?.hotels);
  const table = await regress(2);
  const pooledClasses =
    redone?.pooledClasses ?? sample.classes.filter((costClass) => !hasOwnCurve(table, costClass));
  const curves = curvesByClass(table, sample.classes, pooledClasses);
  const bendsDown = curves.map(({ quadratic }) => Number(quadratic) < 0);
  const lines = bendsDown.includes(true)
    ? curvesByClass(await regress(1), sample.classes, pooledClasses)
    : curves;
  return {
    ...table.byClass,
    classes: curves.map((curve, index) => (bendsDown[index] ? lines[index] : curve)),
    pooledClasses,
    straightClasses: sample.classes.filter((_, index) => bendsDown[index]),
    table: table.rows,
  };
}
