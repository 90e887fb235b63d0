import { Random, sum, TwosidedError, type Id, type RunOptions } from "@twosided/core-math";
import { functionOption, sampleBySize } from "@twosided/core-math/internal";
import { z } from "zod";
import { parseMarkets, studyMarketSchema, type StudyMarket } from "../../market";
import { SURPLUS_CHANGES } from "../breakdowns";
import { attemptReplicate, TOLERATED_SHARE, type IntervalSummary } from "../intervals";
import { replicateLevelOption } from "../replicates";
import { byKey, ROW_NUMBERS, type Scenario } from "../rows";
import type { Tables, Tabulated } from "../tabulate";
import { linearTask, solutionOf, type Followed, type LinearJob } from "./job";
import { firstBefore, nameOf, numbersOf } from "./numbers";
import { intervalOf, type Move, type Probed } from "./variance";

type Markets = readonly StudyMarket[] | Promise<readonly StudyMarket[]>;
type Named = LinearJob["market"];

export const linearSchema = z.strictObject({
  /** 0.9 by default. */
  level: replicateLevelOption,
  /** How often `redraw` is called; 24 by default. */
  replicates: z.int().min(2).max(100_000).default(24),
  /** Builds the markets with these ids, in their order, from one draw of the estimates behind them. */
  redraw: functionOption<(ids: Id[], random: Random) => Markets>().optional(),
  /**
   * For markets whose lists are a sample. Builds those with these ids, with each list's weight multiplied by
   * 1 + `tilt` or 1 − `tilt`, as `random` chooses. It is called twice with the same stream and opposite tilts.
   */
  reweigh: functionOption<(ids: Id[], random: Random, tilt: number) => Markets>().optional(),
});

export type LinearIntervalOptions = z.input<typeof linearSchema>;
type Rules = z.output<typeof linearSchema>;

/** The markets in which the solution's response is measured. */
const PROBES = 12;
/** An estimate moves all markets much alike, so replicates take the probes in turns of about this many. */
const PROBES_PER_REPLICATE = 4;
/** Each probe's own noise is measured by a pair of runs, or by more if that would make fewer pairs than this. */
const PAIRS = 6;
/** At this tilt a pair's difference has twice the variance of sampling the lists, as it has of the draws. */
const TILT = Math.SQRT1_2;
/** A replicate meets the same consumers as its reference, so it needs only this share of the draws. */
const DRAW_SHARE = 1 / 4;
/** Each replicate's markets take memory until they are solved. */
const MAX_IN_FLIGHT = 4;

async function inTurn<Result>(
  count: number,
  run: (index: number) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  let next = 0;
  const work = async (): Promise<void> => {
    for (let index = next++; index < count; index = next++) results[index] = await run(index);
  };
  await Promise.all(Array.from({ length: MAX_IN_FLIGHT }, work));
  return results;
}

async function probe(
  solved: Tabulated,
  { replicates, redraw, reweigh }: Rules,
  onProgress: RunOptions["onProgress"],
): Promise<Pick<IntervalSummary, "failures"> & Omit<Probed, "markets">> {
  const { executor, signal, settings, outcomeDraws, before } = solved.study;
  const [[, today]] = solved.cases;
  const revenues = today.markets.map(({ weight }, m) => weight * today.reports[m].totals.revenue);
  const chosen = sampleBySize(revenues, PROBES, Random.fromSeed(settings.seed, "probes"));
  const ids = chosen.map(({ index }) => today.markets[index].id);
  const solutions = chosen.map(({ index }) => solutionOf(solved, index));
  const given = chosen.map(({ index }) => solved.baselines[index].given);

  const weights = chosen.map(({ index, weight }) => ({
    weight: today.markets[index].weight,
    probeWeight: weight,
  }));
  const everyProbe = [...ids.keys()];
  const turns = Math.max(1, Math.floor(ids.length / PROBES_PER_REPLICATE));
  // A probe that holds much of the revenue would add much noise if it were left out of some replicates.
  const turnsOf = chosen.map(({ index }) =>
    revenues[index] * (PROBES_PER_REPLICATE + 1) > sum(revenues) ? 1 : turns,
  );
  const probesOf = (replicate: number): number[] =>
    everyProbe.filter((i) => i % turnsOf[i] === replicate % turnsOf[i]);

  const rebuild = async (probes: number[], build: (ids: Id[]) => Markets): Promise<Named[]> => {
    const asked = probes.toSorted((a, b) => chosen[a].index - chosen[b].index).map((i) => ids[i]);
    const built = await build(asked);
    const names = built?.length === asked.length ? asked : undefined;
    return parseMarkets("solveWelfare", studyMarketSchema, built, names);
  };
  const follow = (
    markets: Named[],
    probes: number[],
    jobOf: (probe: number) => Pick<LinearJob, "settings" | "outcomeDraws" | "targets">,
  ): Promise<Followed[]> => {
    const jobs = probes.map((i) => {
      const market = markets.find(({ id }) => id === ids[i]);
      if (market?.demand.lists.productCount === solutions[i].prices.length)
        return { market, solution: solutions[i], before, ...jobOf(i) };
      const problem = `"linearIntervals" must build market ${JSON.stringify(ids[i])}, with the same products`;
      throw new TwosidedError("invalid-option", `solveWelfare: ${problem}.`);
    });
    return executor.map(linearTask, jobs, { signal });
  };

  const pairing = inTurn(Math.ceil(PAIRS / ids.length), (pair) =>
    Promise.all(
      [TILT, -TILT].map(async (tilt) => {
        const seed = Random.fromSeed(settings.seed, "pair", pair, String(tilt)).integer(2 ** 31);
        const random = Random.fromSeed(settings.seed, "lists", pair);
        const built = reweigh
          ? await rebuild(everyProbe, (asked) => reweigh(asked, random, tilt))
          : given;
        return follow(built, everyProbe, () => ({ settings: { ...settings, seed }, outcomeDraws }));
      }),
    ),
  );
  const draws = Math.ceil(DRAW_SHARE * settings.draws);
  const few = { settings: { ...settings, draws }, outcomeDraws: settings.draws };
  const redrawing = async (): Promise<(Move[] | { failure: string })[]> => {
    if (!redraw) return [];
    const references = await follow(given, everyProbe, () => ({ ...few, targets: "measure" }));
    const replicate = async (index: number): Promise<Move[]> => {
      const probes = probesOf(index);
      const random = Random.fromSeed(settings.seed, "replicate", index);
      const built = await rebuild(probes, (asked) => redraw(asked, random));
      const moved = await follow(built, probes, (i) => ({
        ...few,
        targets: references[i].conditions,
      }));
      return probes.map((i, at) => ({
        weight: weights[i].weight,
        probeWeight: turnsOf[i] * weights[i].probeWeight,
        before: references[i].numbers,
        after: moved[at].numbers,
      }));
    };
    let done = 0;
    return inTurn(replicates, (index) =>
      attemptReplicate(() => replicate(index)).finally(() =>
        onProgress?.({ stage: "intervals", done: ++done, total: replicates }),
      ),
    );
  };
  const [pairs, attempts] = await Promise.all([pairing, redrawing()]);
  return {
    failures: attempts.flatMap((one, replicate) =>
      "failure" in one ? { replicate, reason: one.failure } : [],
    ),
    redrawn: attempts.filter((one) => Array.isArray(one)),
    repeated: pairs.map(([a, b]) =>
      weights.map((weighed, i) => ({ ...weighed, before: a[i].numbers, after: b[i].numbers })),
    ),
  };
}

/**
 * A solved table with intervals on its `rows` and `groups`. They add up three variances: of the choice of
 * markets, of each market's lists and draws, and of the estimates. If over a tenth of the replicates fail, they are null.
 */
export async function withLinearIntervals(
  solved: Tabulated,
  rules: Rules,
  onProgress: RunOptions["onProgress"],
): Promise<Tables & { intervals: IntervalSummary }> {
  const { tables, baselines, cases } = solved;
  const { level } = rules;
  const { failures, ...probed } = await probe(solved, rules, onProgress);
  const markets = baselines.map(({ checked: { weight } }, index) => ({
    weight,
    numbers: numbersOf(cases, index),
  }));
  const replicates = probed.redrawn.length;
  const marked = <Key extends string, Row extends Scenario & Record<Key, number>>(
    rows: Row[],
    keys: readonly Key[],
  ): Row[] =>
    rows.map((row) => ({
      ...row,
      intervals: byKey(keys, (key) =>
        failures.length > TOLERATED_SHARE * rules.replicates
          ? null
          : intervalOf({ markets, ...probed }, nameOf(row, key), row[key], level),
      ),
    }));
  const rows = marked(tables.rows, ROW_NUMBERS);
  for (const row of rows) {
    const first = firstBefore(rows, row);
    if (!first) continue;
    const gap = row.consumerSurplusChange - first.consumerSurplusChange;
    row.surplusOverFirst =
      row.intervals?.consumerSurplusChange &&
      intervalOf({ markets, ...probed }, nameOf(row, "surplusOverFirst"), gap, level);
  }
  return {
    ...tables,
    rows,
    groups: marked(tables.groups, SURPLUS_CHANGES),
    intervals: { method: "linear", level, replicates, failures },
  };
}
