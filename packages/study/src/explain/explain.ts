import type { Pricing } from "@twosided/welfare";
import { planFor } from "../evaluate/evaluate";
import type { StudyRow } from "../evaluate/rows";
import { settlePolicies } from "../evaluate/settle";
import type { Fitted, Marketplace } from "../marketplace";
import type { Change } from "../markets/markets";
import { repricedRow } from "../report/finding";
import { rowAt } from "../report/labels";
import type { Runner } from "../run";
import { need } from "../step";
import { splitPrices, type PriceStep } from "./prices";
import { splitSurplus, type SurplusStep } from "./surplus";
import { weightOnPrice } from "./weight";

/** Why some rankers change surplus and prices. Each list adds up to the last ranker's row of the welfare table. */
export interface Explanation {
  /** The rows that stand for repricing; null if the log does not show it. */
  pricing: Pricing | null;
  /** A step for each ranker. */
  surplus: SurplusStep[];
  /** A step to the first ranker, and one from it to the last. */
  prices: PriceStep[];
}

async function changesOf(fitted: Fitted, rankers: readonly string[]): Promise<Map<string, Change>> {
  const { plans } = await planFor(fitted, undefined);
  const named = new Map([...plans].filter(([name]) => rankers.includes(name)));
  return settlePolicies(fitted.model, named).changes;
}

/** The weight on price of today's ranking, under "baseline", and of these rankers of the config's. */
export async function weightsOnPrice(
  { fitted }: Marketplace,
  rankers: readonly string[],
): Promise<Record<string, number>> {
  const { sample, ranking: today } = fitted.model;
  const changes: [string, Change][] = [["baseline", {}], ...(await changesOf(fitted, rankers))];
  return Object.fromEntries(
    changes.map(([name, { ranking = need(today) }]) => [name, weightOnPrice(sample.log, ranking)]),
  );
}

/**
 * @param welfare the marketplace's own evaluation of its config's policies
 * @param rankers the names of some that change only the ranking, each building on the one before
 * @returns null if the table has no numbers for them
 */
export async function explainRankers(
  { fitted }: Marketplace,
  welfare: StudyRow[],
  rankers: readonly string[],
  runner: Runner,
): Promise<Explanation | null> {
  const known = (ranker: string, pricing: Pricing): StudyRow | undefined => {
    const row = rowAt(welfare, ranker, pricing);
    return row?.status === "unidentified" ? undefined : row;
  };
  const fixed = rankers.flatMap((ranker) => known(ranker, "fixed") ?? []);
  if (fixed.length < rankers.length) return null;
  const last = rankers[rankers.length - 1];
  const pricing = (repricedRow(welfare, last) ?? known(last, "constant-cost"))?.pricing ?? null;
  const rows = fixed.map((row) => ({
    fixed: row,
    repriced: pricing ? known(row.ranker, pricing) : undefined,
  }));

  const { model } = fitted;
  const changes = await changesOf(fitted, rankers);
  const ends = pricing
    ? ["baseline", rankers[0], last].flatMap((ranker) => known(ranker, pricing) ?? [])
    : [];
  const [surplus, prices] = await Promise.all([
    splitSurplus(model, changes, rows, runner),
    pricing ? splitPrices(model, changes, ends, runner) : [],
  ]);
  return { pricing, surplus, prices };
}
