// What a policy changes, in the terms of a design's goal.
// The objective is Σ weight · R over the outcomes, and a constraint's slack is R − caution · error − atLeast.
// Symbols: docs/notation.md#the-study.
import { sum } from "@twosided/core-math";
import type { Scenario, WelfareTable } from "@twosided/welfare";
import { categoriesIn, categoryOf, featureScope } from "../config/features";
import { configError, parseFormula } from "../config/formula";
import { isScenario } from "../evaluate/rows";
import type { MarketSample } from "../markets/sample";
import { formulaValues, underKey } from "../policies/inputs";
import { OUTCOMES, type Goal, type Outcome } from "./schema";
import type { Standing } from "./search";

/** For each outcome: its change in a welfare row, and the baseline's number of which that is a fraction. */
export const IN_ROWS = {
  consumerSurplus: ["consumerSurplusChange", "revenue"],
  profit: ["profitChange", "profit"],
  platformRevenue: ["platformRevenueChange", "platformRevenue"],
  revenue: ["revenueChange", "revenue"],
  quantity: ["quantityChange", "quantity"],
} as const;

/** A change as a fraction, with the standard error that comes from which markets were used. */
export interface Effect {
  estimate: number;
  stdError: number;
}

export interface Effects {
  outcomes: Record<Outcome, Effect>;
  /** Profit, by class of sellers. */
  classes: [name: string, Effect][];
  objective: number;
}

/** A product's class in a market. */
export type ClassOf = (market: unknown, product: unknown) => string;

export function classesOf(sample: MarketSample, text: string | undefined): ClassOf {
  const { log, markets } = sample;
  const labels =
    text === undefined
      ? sample.classOf
      : underKey("Design", "classes", () => {
          const formula = parseFormula(text, featureScope(log.design.config));
          const [values] = formulaValues(log, [formula])();
          categoriesIn(text, values);
          return values;
        });
  const found = new Map<string, string>();
  for (const [id, { rows }] of markets) {
    for (const row of rows) {
      const key = JSON.stringify([id, `${log.product[row]}`]);
      const label = categoryOf(labels[row]);
      if (!found.has(key)) found.set(key, label);
      else if (text !== undefined && found.get(key) !== label)
        throw configError(
          `Option "classes": ${log.design.config.words.product[0]} ${log.product[row]} has two classes in market ${id}.`,
        );
    }
  }
  return (market, product) => found.get(JSON.stringify([`${market}`, `${product}`])) as string;
}

/**
 * Over n markets, r = Σ change / Σ base has the variance
 *   n / (n − 1) · Σ (change − r · base)² / (Σ base)².
 * The estimate R divides by |Σ base|, so that a gain is positive.
 */
function ratioOf(changes: number[], bases: number[]): Effect {
  const base = sum(bases);
  const count = bases.length;
  const ratio = sum(changes) / base;
  const squares = sum(changes.map((change, m) => (change - ratio * bases[m]) ** 2));
  return {
    estimate: ratio * Math.sign(base),
    stdError: count > 1 ? Math.sqrt((squares * count) / (count - 1)) / Math.abs(base) : 0,
  };
}

function classEffects(
  { byMarket, products }: WelfareTable,
  scenario: Scenario,
  classOf: ClassOf,
): Effects["classes"] {
  const markets = byMarket.filter(isScenario(scenario));
  const places = new Map(markets.map(({ market }, m) => [market, m]));
  const profits = (ranker: string): Map<string, number[]> => {
    const totals = new Map<string, number[]>();
    for (const { market, product, profit } of products.filter(
      isScenario({ ...scenario, ranker }),
    )) {
      const name = classOf(market, product);
      const m = places.get(market) as number;
      const byPlace = totals.get(name) ?? markets.map(() => 0);
      byPlace[m] += markets[m].weight * profit;
      totals.set(name, byPlace);
    }
    return totals;
  };
  const after = profits(scenario.ranker);
  return [...profits("baseline")]
    .sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))
    .map(([name, before]) => {
      const changes = before.map((profit, m) => (after.get(name)?.[m] ?? 0) - profit);
      return [name, ratioOf(changes, before)];
    });
}

export function effectsOf(
  table: WelfareTable,
  scenario: Scenario,
  { maximise }: Goal,
  classOf: ClassOf,
): Effects {
  const [rows, today] = [scenario.ranker, "baseline"].map((ranker) =>
    table.byMarket.filter(isScenario({ ...scenario, ranker })),
  );
  const effect = (name: Outcome, base: (typeof IN_ROWS)[Outcome][1]): Effect =>
    ratioOf(
      rows.map((row) => row.weight * row[IN_ROWS[name][0]]),
      today.map((row) => row.weight * row[base]),
    );
  // A unit of money counts the same, whoever gets it.
  const parts = OUTCOMES.map(
    (name) => (maximise[name] ?? 0) * effect(name, name === "quantity" ? name : "revenue").estimate,
  );
  const outcomes = OUTCOMES.map((name) => [name, effect(name, IN_ROWS[name][1])]);
  return {
    outcomes: Object.fromEntries(outcomes),
    classes: classEffects(table, scenario, classOf),
    objective: sum(parts),
  };
}

export interface Constrained extends Effect {
  outcome: Outcome | "classProfit";
  /** Only for `classProfit`. */
  class: string | null;
  atLeast: number;
}

export function constraintsOn({ outcomes, classes }: Effects, { atLeast }: Goal): Constrained[] {
  const bound = (
    outcome: Constrained["outcome"],
    name: string | null,
    effect: Effect,
  ): Constrained[] => {
    const least = atLeast[outcome];
    if (least === undefined) return [];
    if (Number.isFinite(effect.estimate))
      return [{ outcome, class: name, atLeast: least, ...effect }];
    throw configError(
      `Option "atLeast.${outcome}": it is 0 today${name ? ` for the class ${name}` : ""}, so a change is no fraction of it.`,
    );
  };
  return [
    ...OUTCOMES.flatMap((name) => bound(name, null, outcomes[name])),
    ...classes.flatMap(([name, effect]) => bound("classProfit", name, effect)),
  ];
}

export function standingOf(effects: Effects, goal: Goal): Standing {
  return {
    objective: effects.objective,
    slacks: constraintsOn(effects, goal).map(
      ({ estimate, stdError, atLeast }) => estimate - goal.caution * stdError - atLeast,
    ),
  };
}
