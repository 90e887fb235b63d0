// The searches in random order tell what a new ranking would do at today's prices, with no model of
// demand. That estimate takes a product's outcome to depend on its own slot alone, while in the model
// its rivals matter too. So the model is tested by giving the same estimator the model's own predictions.
// Symbols: docs/notation.md#the-study.
import {
  isTwosidedError,
  normalQuantile,
  Random,
  sum,
  takeRows,
  type Interval,
  type Provenance,
  type Table,
} from "@twosided/core-math";
import { dot, gather, subsample } from "@twosided/core-math/internal";
import { estimateRankings, type RankingPolicy } from "@twosided/learning-to-rank/off-policy";
import type { SearchDemand } from "@twosided/search-demand";
import type { WelfareTable } from "@twosided/welfare";
import type { Words } from "../config/schema";
import { predictOutcomes } from "../demand/predict";
import { listSearches, rowsOf, type Search } from "../log/searches";
import { rankingUnder, type Change, type Model } from "../markets/markets";
import type { Policies } from "../policies/schema";
import { percent } from "../report/labels";
import { doubtsFrom, need, type Step } from "../step";
import { isScenario } from "./rows";

const SEARCHES = { fewest: 100, most: 10_000 };
/** The longest that `estimateRankings` takes. */
const LONGEST_LIST = 500;
/**
 * A gap is clear beyond this many standard errors, or more if all the tests together would err with over
 * this chance. It must also be over this share of today's total.
 */
const CLEAR_GAP = { errors: 3.3, chance: 0.01, share: 0.02 };
const PARTS_OF_A_RANKING = ["ranking", "slotCoefficients", "boost", "pin"];
/** A slot whose coefficient is not above 0 is as good as random. */
const LEAST_COEFFICIENT = 1e-6;

export type ModelFreeMeasure = "clicks" | "quantity" | "revenue";

/** A policy's change from today's ranking, at fixed prices, as a fraction. Its interval is of 90%. */
export interface ModelFreeRow extends Interval {
  ranker: string;
  measure: ModelFreeMeasure;
  /** Why the interval should not be trusted, if there is a reason. */
  caution: string | null;
  /** About how many searches, ranked by the policy itself, would tell as much. */
  effectiveSize: number;
  /** As in the welfare table; null where that has none. */
  model: number | null;
  /** What the estimate should be if the model is right. It is null if the model cannot predict single searches. */
  expected: number | null;
  /** Of the estimate less `expected`. */
  gapError: number | null;
  /**
   * Whether the gap from `expected` is over 0.02 and over 3.3 errors, or more where the tests together
   * would otherwise err over 1% of the time. For a policy's own `model`, only a shortfall counts.
   */
  disagrees: boolean;
}

/**
 * Inverse-propensity estimates, by item and position, from 100 to 10,000 searches in random order. A
 * log that favours searches with a purchase gives none for clicks. No list may have over 500 slots.
 */
export interface ModelFree {
  /** The solved markets' sampled searches that were in random order. */
  searches: number;
  rows: ModelFreeRow[];
  /** The policies without an estimate. */
  leftOut: { ranker: string; reason: string }[];
  /** Absent if nothing was estimated. */
  provenance?: Provenance;
}

/** By row of the searches in random order. */
interface Outcome {
  measure: ModelFreeMeasure;
  /** What the event is worth, whether it happened, and the model's chance of it. */
  value: Float64Array;
  happened: Uint8Array;
  chance?: Float64Array;
}

function changesOnlyRanking(change: Change): boolean {
  return Object.entries(change).every(
    ([part, value]) => value === undefined || PARTS_OF_A_RANKING.includes(part),
  );
}

function policyOf(model: Model, change: Change, rows: Int32Array): RankingPolicy {
  const { curves, slotCoefficients } = rankingUnder(need(model.ranking), change);
  return {
    scores: gather(curves.score, rows),
    noise: slotCoefficients
      ? Array.from(slotCoefficients, (value) => 1 / Math.max(value, LEAST_COEFFICIENT))
      : 0,
    pinned: change.pin && gather(change.pin, rows),
  };
}

function outcomesOf({ sample: { log, columns }, demand }: Model, rows: Int32Array): Outcome[] {
  const { model, isOwn, perClick } = need(demand);
  const fit = model as Partial<SearchDemand>;
  const sampling = isOwn ? (perClick ? "clicks" : "complete") : fit.diagnostics?.sampling;
  const lists = takeRows({ ...columns, ...(isOwn && log.source) }, rows);
  let predicted;
  try {
    predicted =
      fit.predict && fit.diagnostics && predictOutcomes(fit as SearchDemand, lists, sampling);
  } catch (error) {
    // A caller's model may have no formula for its chances, or lack what predicting needs.
    if (!isOwn || !isTwosidedError(error)) throw error;
  }
  const units = Float64Array.from(rows, (row) => log.quantity[row] * log.nights[row]);
  const bought = { happened: gather(log.purchased, rows), chance: predicted?.purchaseProbability };
  const clicks: Outcome = {
    measure: "clicks",
    value: units.map(() => 1),
    happened: gather(log.clicked, rows),
    chance: predicted?.clickProbability,
  };
  return [
    // A log that favours searches with a purchase gives their clicks too much weight.
    ...(sampling === "clicks-and-bookings" ? [] : [clicks]),
    { measure: "quantity", value: units, ...bought },
    { measure: "revenue", value: units.map((count, i) => count * log.price[rows[i]]), ...bought },
  ];
}

/** Each row's search, its rank, and how many of the log's searches that one stands for. */
function listColumns(
  { sample: { log, columns, markets } }: Model,
  searches: Search[],
): Record<"search" | "rank" | "weight", Float64Array> {
  const scale = new Float64Array(log.price.length);
  for (const { rows, weight } of markets.values()) for (const row of rows) scale[row] = weight;
  const column = (value: (search: number, rank: number, top: number) => number): Float64Array =>
    Float64Array.from(
      searches.flatMap((rows, search) => Array.from(rows, (_, k) => value(search, k + 1, rows[0]))),
    );
  const sampled = columns.weight as Float64Array;
  return {
    search: column((search) => search),
    rank: column((_, rank) => rank),
    weight: column((_, __, top) => (scale[top] * sampled[top]) / log.quantity[top]),
  };
}

/**
 * With weights w for the policy and v for today's ranking, the model expects the change
 *   e = Σ w·p / Σ v·p − 1.
 * With c = w − (1 + e)·v, the estimate exceeds that by exactly Σ c·(y − p) / Σ v·y, so
 *   error² = max(Σ_searches (Σ c·(y − p))², Σ c²·p·(1 − p)) / (Σ v·y)².
 * The first is what the searches show, and the second what the model implies: rare events hide the
 * first. The fit's own error adds little, since it saw these searches or many more.
 */
function expectationOf(
  { search, weight }: ReturnType<typeof listColumns>,
  { value, happened, chance }: Outcome,
  ...weights: [policy: Float64Array, today: Float64Array]
): Pick<ModelFreeRow, "expected" | "gapError"> {
  if (!chance) return { expected: null, gapError: null };
  const [after, before] = weights.map((one) => one.map((w, row) => w * weight[row] * value[row]));
  const ratio = dot(after, chance) / dot(before, chance);
  const contrast = after.map((w, row) => w - ratio * before[row]);
  const gaps = new Float64Array(search[search.length - 1] + 1);
  contrast.forEach((c, row) => (gaps[search[row]] += c * (happened[row] - chance[row])));
  const implied = sum(contrast.map((c, row) => c * c * chance[row] * (1 - chance[row])));
  const gapError = Math.sqrt(Math.max(dot(gaps, gaps), implied)) / dot(before, happened);
  return { expected: ratio - 1, gapError };
}

function modelChange(
  table: WelfareTable | null,
  ranker: string,
  measure: ModelFreeMeasure,
): number | null {
  const [after, before] = [ranker, "baseline"].map((name) =>
    table?.rows.find(isScenario({ ranker: name, pricing: "fixed" })),
  );
  return after && before && measure !== "clicks" ? after[measure] / before[measure] - 1 : null;
}

function estimateChanges(
  model: Model,
  changes: [string, Change][],
  searches: Search[],
  table: WelfareTable | null,
): { rows: Omit<ModelFreeRow, "disagrees">[]; provenance?: Provenance } {
  const rows = rowsOf(searches);
  const lists = listColumns(model, searches);
  const outcomes = outcomesOf(model, rows);
  const rewards: Table = Object.fromEntries(
    outcomes.map(({ measure, value, happened }) => [
      measure,
      value.map((worth, row) => worth * happened[row]),
    ]),
  );
  const rankings = [["baseline", {}] as const, ...changes].map(([name, change]) => [
    name,
    policyOf(model, change, rows),
  ]);
  const found = estimateRankings({ ...lists, ...rewards }, Object.fromEntries(rankings), {
    query: "search",
    slot: "rank",
    weight: "weight",
    rewards: Object.keys(rewards),
    logging: "random",
    baseline: "baseline",
    // Searches without a click add nothing to this one, so its ratios hold in a log that lacks them.
    estimators: ["inverse-propensity"],
    level: 0.9,
    seed: model.seed,
  });
  const estimates = changes.flatMap(([ranker]) => {
    const { weights, effectiveSize } = found.overlap[ranker];
    return found.rows
      .filter((row) => row.ranking === ranker)
      .map(({ relativeChange, reason }, index) => ({
        ranker,
        measure: outcomes[index].measure,
        ...relativeChange,
        caution: reason,
        effectiveSize,
        model: modelChange(table, ranker, outcomes[index].measure),
        ...expectationOf(lists, outcomes[index], weights, found.overlap.baseline.weights),
      }))
      .filter(({ estimate }) => Number.isFinite(estimate));
  });
  return { rows: estimates, provenance: found.provenance };
}

/** The estimates for the policies that change only the ranking, each tested against the model. */
export function estimateModelFree(
  model: Model,
  policies: Policies,
  changes: Map<string, Change>,
  table: WelfareTable | null,
): ModelFree {
  const { log } = model.sample;
  const isSolved = new Uint8Array(log.price.length);
  for (const { rows } of model.sample.markets.values()) for (const row of rows) isSolved[row] = 1;
  const shuffled = listSearches(log).filter(([row]) => log.randomOrder[row] && isSolved[row]);
  const searches = subsample(shuffled, SEARCHES.most, Random.fromSeed(model.seed, "model-free"));
  const obstacleTo = (change?: Change): string | undefined =>
    doubtsFrom(
      change && !changesOnlyRanking(change) && "It changes more than the ranking.",
      searches.length < SEARCHES.fewest &&
        `It takes ${SEARCHES.fewest} searches in random order, and those that stand for the solved markets include ${searches.length}. In today's order, a product's chance of each slot is not known.`,
      searches.some(({ length }) => length > LONGEST_LIST) &&
        `A list has over ${LONGEST_LIST} slots.`,
      (!change || !model.demand.value) && "The model has no estimate to set beside it.",
    )[0];
  const judged = [...changes].filter(([, change]) => !obstacleTo(change));
  const { rows, ...rest } =
    judged.length > 0 ? estimateChanges(model, judged, searches, table) : { rows: [] };
  const errors = Math.max(
    CLEAR_GAP.errors,
    -normalQuantile(CLEAR_GAP.chance / 2 / (rows.length || 1)),
  );
  return {
    searches: searches.length,
    rows: rows.map((row) => {
      const gap = row.estimate - (row.expected ?? row.estimate);
      // A caller's ranker may have been trained on these searches, and would then look too good in them.
      const size = policies[row.ranker].model ? -gap : Math.abs(gap);
      return { ...row, disagrees: size > Math.max(errors * (row.gapError ?? 0), CLEAR_GAP.share) };
    }),
    leftOut: Object.keys(policies)
      .filter((name) => !rows.some(({ ranker }) => ranker === name))
      .map((ranker) => ({
        ranker,
        reason: obstacleTo(changes.get(ranker)) ?? "The searches in random order earned nothing.",
      })),
    ...rest,
  };
}

export function modelFreeName(measure: ModelFreeMeasure, words: Words): string {
  return { clicks: "clicks", quantity: words.unit[1], revenue: "revenue" }[measure];
}

/** A model that is wrong at today's prices is no better once sellers reprice, so this bears on every pricing. */
export function modelFreeDoubts({ rows }: ModelFree, ranker: string, words: Words): Step<true> {
  const gaps = rows
    .filter((row) => row.ranker === ranker && row.disagrees)
    .map(
      ({ measure, estimate, expected }) =>
        `${modelFreeName(measure, words)} by ${percent(estimate, 0)}, where the model expects ${percent(expected as number, 0)}`,
    );
  return {
    value: true,
    doubts: doubtsFrom(
      gaps.length > 0 &&
        `The searches in random order contradict the model. By them, this ranking changes ${gaps.join("; ")}.`,
    ),
  };
}
