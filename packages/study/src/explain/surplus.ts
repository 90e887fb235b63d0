// With ΔS the change in surplus, taken at today's (0) or the new (1) prices and beliefs,
//   matches + searchCost = ΔS(prices 0, beliefs 0),
//   beliefs = ΔS(0, 1) − ΔS(0, 0),   prices = ΔS(1, 1) − ΔS(0, 1).
// Symbols: docs/notation.md#the-study.
import { isScenario, type StudyRow } from "../evaluate/rows";
import { solveChanges } from "../evaluate/solve";
import type { Change, Model } from "../markets/markets";
import type { Runner } from "../run";
import type { Verdict } from "../step";

/** Gains to consumers, in money. The first three add up to `atFixedPrices`, and `prices` brings that to `total`. */
export interface SurplusParts {
  /** At today's prices and beliefs: the worth of what consumers choose, and the search that they save. */
  matches: number;
  searchCost: number;
  /** Consumers learn what a slot now signals. */
  beliefs: number;
  atFixedPrices: number;
  /** Sellers reprice, and beliefs follow. Null if the log does not show that. */
  prices: number | null;
  total: number | null;
}

/** What a ranker adds to the one before it. The first is set against today's ranking. */
export interface SurplusStep extends SurplusParts, Verdict {
  ranker: string;
}

/** A ranker's rows in the welfare table. */
export interface RankerRows {
  fixed: StudyRow;
  repriced?: StudyRow;
}

/** The verdict on a number that rests on all of these, none of them unidentified. */
export function weakest(verdicts: (Verdict | undefined)[]): Verdict {
  const reasons = [...new Set(verdicts.flatMap((one) => one?.reason ?? []))];
  const widest = reasons.filter((one) => !reasons.some((x) => x !== one && x.includes(one)));
  return { status: widest.length > 0 ? "weak" : "ok", reason: widest.join(" ") || null };
}

function less(parts: SurplusParts, before?: SurplusParts): SurplusParts {
  const entries = Object.entries(parts).map(([key, value]) => [
    key,
    value === null ? null : value - (before?.[key as keyof SurplusParts] ?? 0),
  ]);
  return Object.fromEntries(entries) as SurplusParts;
}

/** Splits the table's changes in surplus. It needs one more pass over the table's own consumers, and no equilibrium. */
export async function splitSurplus(
  model: Model,
  changes: Map<string, Change>,
  rows: RankerRows[],
  runner: Runner,
): Promise<SurplusStep[]> {
  const unaware = await solveChanges(model, changes, ["fixed"], runner, {
    beliefs: "fixed",
    unexplained: "move",
  });
  const wholes = rows.map(({ fixed, repriced }): SurplusParts => {
    const [direct] = unaware.rows.filter(isScenario(fixed));
    const atFixedPrices = Number(fixed.consumerSurplusChange);
    const total = repriced?.consumerSurplusChange ?? null;
    return {
      matches: direct.choiceUtilityChange,
      searchCost: direct.searchCostChange,
      beliefs: atFixedPrices - direct.consumerSurplusChange,
      atFixedPrices,
      prices: total === null ? null : total - atFixedPrices,
      total,
    };
  });
  return rows.map((own, step) => ({
    ranker: own.fixed.ranker,
    ...weakest([own, rows[step - 1]].flatMap((one) => [one?.fixed, one?.repriced])),
    ...less(wholes[step], wholes[step - 1]),
  }));
}
