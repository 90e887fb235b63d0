// A log with both orders holds a randomised trial of today's ranking. Demand is fitted to the random
// order alone, and must predict what today's order did.
// Each measure is a ratio R = Σ a / Σ b over n searches, to which one search adds (a − R·b) / b̄. Then
//   error² = Var(observed − predicted addition) / n + Var(R over models drawn from the fit).
// Symbols: docs/notation.md#the-study.
import { mean, Random, standardDeviation, type Table } from "@twosided/core-math";
import { subsample } from "@twosided/core-math/internal";
import { fitSearchDemand, type FitOptions, type SearchDemand } from "@twosided/search-demand";
import type { Words } from "../config/schema";
import type { Log } from "../log/log";
import { having, rowsOf, type Search } from "../log/searches";
import { attemptValue, doubtsFrom } from "../step";
import { demandTable, FEWEST_PURCHASES } from "./model";
import { predictOutcomes } from "./predict";

const COMPARED_SEARCHES = 4000;
/** The error of the fit is the spread of these many drawn models' predictions, on a few searches. */
const DRAWN = { models: 20, searches: 100 };
const TOP_SLOTS = 3;
/** A miss is clear if it is this many standard errors, and this share of what was observed. */
const CLEAR_MISS = { errors: 3.3, share: 0.05 };

/** Clicks and purchases in a search, and the shares of them that fall in the top slots. */
export type TrialMeasure = "clicks" | "purchases" | "topClicks" | "topPurchases";

export interface ExperimentRow {
  measure: TrialMeasure;
  /** As observed in the searches that the model was fitted to. */
  inRandomOrder: number;
  /** Under today's ranking. */
  predicted: number;
  observed: number;
  /** Of the gap between those two, from both sets of searches. */
  stdError: number;
  isMiss: boolean;
}

export interface Experiment {
  randomSearches: number;
  comparedSearches: number;
  rows: ExperimentRow[];
}

/** A ratio of totals, and what each search adds to its error. */
interface Ratio {
  value: number;
  influence: number[];
}

function ratio(above: number[], below = above.map(() => 1)): Ratio {
  const scale = mean(below);
  const value = mean(above) / scale;
  return { value, influence: above.map((count, i) => (count - value * below[i]) / scale) };
}

/** @param outcomes by row of the searches, which run from the top slot down */
function measure(
  searches: Search[],
  outcomes: [clicks: ArrayLike<number>, purchases: ArrayLike<number>],
): Record<TrialMeasure, Ratio> {
  const [clicks, purchases] = outcomes.map((values) => {
    const [all, top]: number[][] = [[], []];
    let next = 0;
    for (const [search, { length }] of searches.entries()) {
      all[search] = 0;
      for (let rank = 0; rank < length; rank++) {
        all[search] += values[next++];
        if (rank < TOP_SLOTS) top[search] = all[search];
      }
    }
    return { all: ratio(all), top: ratio(top, all) };
  });
  return {
    clicks: clicks.all,
    purchases: purchases.all,
    topClicks: clicks.top,
    topPurchases: purchases.top,
  };
}

function observe(log: Log, searches: Search[]): Record<TrialMeasure, Ratio> {
  const rows = rowsOf(searches);
  const of = (flags: Uint8Array): Uint8Array => Uint8Array.from(rows, (row) => flags[row]);
  return measure(searches, [of(log.clicked), of(log.purchased)]);
}

/**
 * Null where either order has too few purchases, or the random order cannot be fitted alone.
 * @param whole the fit to all of `searches`, which gives a start and the spread of the product effects
 */
export async function testOnExperiment(
  log: Log,
  { searches, table }: { searches: Search[]; table: Table },
  whole: SearchDemand,
  options: FitOptions,
  seed: number,
): Promise<Experiment | null> {
  const [ranked, shuffled] = [0, 1].map((isRandom) =>
    searches.filter(([row]) => log.randomOrder[row] === isRandom),
  );
  if ([ranked, shuffled].some((some) => having(log.purchased, some).length < FEWEST_PURCHASES))
    return null;
  const { products, sampling } = whole.diagnostics;
  const { value: fit } = await attemptValue(() =>
    fitSearchDemand(table, {
      ...options,
      subset: "randomOrder",
      start: whole,
      productVariances: products?.variances,
    }),
  );
  if (!fit?.converged) return null;

  const random = Random.fromSeed(seed, "experiment");
  const predictorOn = (some: Search[]): ((model: SearchDemand) => Record<TrialMeasure, Ratio>) => {
    const lists = demandTable(log, some);
    return (model) => {
      const { clickProbability, purchaseProbability } = predictOutcomes(model, lists, sampling);
      return measure(some, [clickProbability, purchaseProbability]);
    };
  };
  const compared = subsample(ranked, COMPARED_SEARCHES, random);
  const before = observe(log, shuffled);
  const observed = observe(log, compared);
  const predicted = predictorOn(compared)(fit);
  const onAFew = predictorOn(subsample(compared, DRAWN.searches, random));
  // A fit can be so uncertain that models drawn from it are absurd. It then predicts nothing.
  const { value: drawn } = await attemptValue(async () =>
    Array.from({ length: DRAWN.models }, () => onAFew(fit.draw(random, { twoLambdas: true }))),
  );
  if (!drawn) return null;

  // A log that left searches out shows only how its clicks and purchases fall over the slots.
  const totals = sampling === "complete" ? (["clicks", "purchases"] as const) : [];
  const rows = [...totals, "topClicks" as const, "topPurchases" as const].map((name) => {
    const seen = observed[name];
    const expected = predicted[name];
    const gaps = seen.influence.map((value, search) => value - expected.influence[search]);
    const stdError = Math.hypot(
      standardDeviation(gaps) / Math.sqrt(gaps.length),
      standardDeviation(drawn.map((measures) => measures[name].value)),
    );
    const allowed = Math.max(CLEAR_MISS.errors * stdError, CLEAR_MISS.share * seen.value);
    return {
      measure: name,
      inRandomOrder: before[name].value,
      predicted: expected.value,
      observed: seen.value,
      stdError,
      isMiss: Math.abs(expected.value - seen.value) > allowed,
    };
  });
  return { randomSearches: shuffled.length, comparedSearches: compared.length, rows };
}

export function measureName(name: TrialMeasure, { purchase: [, purchases] }: Words): string {
  return {
    clicks: "clicks per search",
    purchases: `${purchases} per search`,
    topClicks: `share of clicks in the top ${TOP_SLOTS} slots`,
    topPurchases: `share of ${purchases} in the top ${TOP_SLOTS} slots`,
  }[name];
}

export function experimentDoubts(experiment: Experiment | null, words: Words): string[] {
  const misses = (experiment?.rows ?? [])
    .filter(({ isMiss }) => isMiss)
    .map(
      ({ measure: name, predicted, observed }) =>
        `${measureName(name, words)}, ${predicted.toPrecision(3)} for an observed ${observed.toPrecision(3)}`,
    );
  return doubtsFrom(
    misses.length > 0 &&
      `Fitted to the random order, the model mispredicts what today's ranking did: ${misses.join("; ")}.`,
  );
}
