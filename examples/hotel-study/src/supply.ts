import {
  indicesWhere,
  takeRows,
  quantiles,
  toTable,
  numberColumn,
  type Id,
} from "@twosided/core-math";
import { fitCostTable, recoverCosts, type CostCurveFit, type CostTable } from "@twosided/welfare";
import { namesOf } from "./demand-model";
import { quantityInstruments } from "./instruments";
import { termColumns } from "./log";
import { costClasses, hotelRows, type HotelMarket, type MarketSample } from "./markets";
import { solveOptions, type Settings } from "./options";
import { percent } from "./report/labels";
import { doubtsFrom, unidentified, type Step } from "./step";

/** Costs outside the repriced markets only feed a regression, which averages their noise away. */
const DRAWS_PER_MARKET = 256;
/** The 5% critical value, shared among four classes. */
const DISTINCT_ERRORS = 2.5;

/** One hotel in one market. */
export interface Cell {
  market: string;
  hotel: Id;
  costClass: string;
  /** One of the sample's rows that show the hotel. */
  row: number;
  searches: number;
  roomNightsSought: number;
  price: number;
  quantity: number;
  /** NaN where no cost explains the price, because demand is zero or slopes upward. */
  cost: number;
  /** The share of the slope of demand that comes through rank. */
  rankShare: number;
}

function shareSeenOnce(cells: Cell[]): number {
  return cells.filter(({ searches }) => searches === 1).length / cells.length;
}

/** Reads each hotel's marginal cost off its first-order condition. No cost is clipped. */
export async function recoverCells(
  sample: MarketSample,
  markets: HotelMarket[],
  settings: Settings,
): Promise<Step<Cell[]>> {
  const recovered = await recoverCosts(markets, {
    ...solveOptions(settings),
    draws: DRAWS_PER_MARKET,
  });
  const cells = markets.flatMap((market, m) => {
    const { costs, quantities, directSlope, rankSlope, upwardSloping } = recovered.markets[m];
    const shown = hotelRows(sample, market);
    const { roomNightsSought = 0 } = sample.markets.get(market.id) ?? {};
    return costClasses(sample, market).map((costClass, j): Cell => {
      const [row] = shown[j];
      return {
        ...{ market: market.id, hotel: sample.log.product[row] as Id, costClass, row },
        ...{
          searches: shown[j].length,
          roomNightsSought,
        },
        ...{
          price: market.prices[j],
          quantity: quantities[j],
          cost: upwardSloping[j] ? NaN : costs[j],
        },
        rankShare: rankSlope[j] / (directSlope[j] + rankSlope[j]),
      };
    });
  });
  const implausible = cells.filter(({ cost }) => !(cost >= 0)).length / cells.length;
  const seenOnce = shareSeenOnce(cells);
  const { product } = sample.log.design.config.words;
  const doubts = doubtsFrom(
    implausible > 0.1 &&
      `${percent(implausible, 0)} of the implied marginal costs are negative or undefined.`,
    seenOnce > 0.5 &&
      `${percent(seenOnce, 0)} of ${product[1]} are seen in only one search of their sub-period.`,
  );
  return { value: cells, doubts, source: { provenance: recovered.provenance } };
}

/**
 * Regresses cost on quantity and its square, by class, with instruments.
 * @param hotels restricts the regression to these; all still count as rivals
 */
export function regressCosts(
  sample: MarketSample,
  cells: Cell[],
  settings: Settings,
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
  if (own?.status !== "ok") return false;
  if (shared?.status !== "ok") return true;
  return (["linear", "quadratic"] as const).some(
    (term) =>
      Math.abs(Number(own[term]) - Number(shared[term])) >
      DISTINCT_ERRORS * Number(own[`${term}Error`]),
  );
}

export async function fitCurve(
  sample: MarketSample,
  cells: Cell[],
  settings: Settings,
): Promise<Step<FittedCurve>> {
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
  const table = await regressCosts(sample, cells, settings);
  const pooledClasses = sample.classes.filter((costClass) => !hasOwnCurve(table, costClass));
  const curve = mixCurves(table, sample.classes, pooledClasses);
  const failed = curve.classes.find(({ status }) => status === "unidentified");
  if (failed) throw unidentified(`The cost curve is not identified: ${failed.reason}.`);
  if (curve.classes.some(({ quadratic }) => Number(quadratic) < 0)) {
    throw unidentified(
      "The estimated marginal cost falls without limit as sales grow, which would drive prices to zero.",
    );
  }
  const weak = curve.classes.find(({ status }) => status === "weak");
  return {
    value: curve,
    doubts: doubtsFrom(weak && `In the cost curve, ${weak.reason}.`),
  };
}

export interface FittedCurve extends CostCurveFit {
  /** The classes that take the curve of all classes together: their own is weak, or no different. */
  pooledClasses: Id[];
  /** Both regressions in full, as in the paper's Table 7.5. */
  table: CostTable["rows"];
}

export function mixCurves(
  { byClass, pooled, rows }: CostTable,
  allClasses: string[],
  pooledClasses: Id[],
): FittedCurve {
  const classes = allClasses.map((costClass) => {
    const own = byClass.classes.find((fit) => fit.class === costClass);
    return own && !pooledClasses.includes(costClass)
      ? own
      : {
          ...(pooled.classes.find((fit) => fit.status !== "unidentified") ?? pooled.classes[0]),
          class: costClass,
          rows: own?.rows ?? 0,
        };
  });
  return { ...byClass, classes, pooledClasses, table: rows };
}

export interface ClassCosts {
  costClass: string;
  cells: number;
  medianPrice: number;
  lowerQuartile: number;
  medianCost: number;
  upperQuartile: number;
  negative: number;
  undefined: number;
}

export function costsByClass(cells: Cell[], classes: string[]): ClassCosts[] {
  return classes.flatMap((costClass) => {
    const members = cells.filter((cell) => cell.costClass === costClass);
    if (members.length === 0) return [];
    const costs = members.map(({ cost }) => cost).filter(Number.isFinite);
    const [lowerQuartile, medianCost, upperQuartile] = quantiles(costs, [0.25, 0.5, 0.75]);
    const [medianPrice] = quantiles(
      members.map(({ price }) => price),
      [0.5],
    );
    const negative = costs.filter((cost) => cost < 0).length;
    return {
      costClass,
      cells: members.length,
      medianPrice,
      lowerQuartile,
      medianCost,
      upperQuartile,
      negative,
      undefined: members.length - costs.length,
    };
  });
}
