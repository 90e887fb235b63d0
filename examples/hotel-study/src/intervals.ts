import {
  groupRows,
  replicateTask,
  rowsOfGroup,
  runReplicates,
  takeRows,
  type Random,
  type Table,
} from "@twosided/core-math";
import { clamp } from "@twosided/core-math/internal";
import { fitSearchDemand, loadSearchDemand, type SearchDemand } from "@twosided/search-demand";
import {
  addIntervals,
  attemptReplicate,
  parameterSampler,
  type WelfareOptions,
  type WelfareTable,
} from "@twosided/welfare";
import { estimateCosts, traceByName, type Chain } from "./chain";
import { estimateCurve } from "./cost-curve";
import { solveChain } from "./counterfactuals";
import type { StudyData } from "./data";
import { demandSearches, demandTable } from "./demand";
import type { Settings } from "./options";
import { fitPlatformTo, platformSample, platformTable } from "./platform";
import { rowsOf, sampleSearches } from "./searches";
import { announce, choicesOf, INLINE, type Choices } from "./settings";
import { attemptValue, need } from "./step";

/** What a bootstrap refits: the rows behind demand, and those behind the default ranking. */
type FittedTables = Record<"demand" | "platform", Table>;

interface ReplicateInput {
  chain: Chain;
  choices: Choices;
  options?: WelfareOptions;
  /** Without these, a replicate draws the demand estimates from their covariance. */
  tables?: FittedTables;
}

function withDemand(chain: Chain, fit: SearchDemand): Chain {
  return { ...chain, demand: { ...chain.demand, value: { ...need(chain.demand), fit } } };
}

function halfOfSearches(table: Table, random: Random): Table {
  const groups = groupRows(table, "search");
  const all = groups.ids.map((_, group) => rowsOfGroup(groups, group));
  return takeRows(table, rowsOf(sampleSearches(all, Math.ceil(all.length / 2), random)));
}

/**
 * Estimates demand, the default ranking, costs and the cost curve again, on a random half of the
 * searches and hotels. Halves vary as resamples do, and put no search in two folds. The trained
 * rankers are the policies under study, so they stay.
 */
async function refitOnHalf(
  chain: Chain,
  tables: FittedTables,
  settings: Settings,
  random: Random,
): Promise<Chain> {
  const { supplySample, repricedSample, curve } = chain;
  const { fit, options } = need(chain.demand);
  const refit = await fitSearchDemand(halfOfSearches(tables.demand, random), {
    ...options,
    ...{ start: fit, standardErrors: "none", threads: 1 },
  });
  const platform = {
    ...need(chain.platform),
    ...(await fitPlatformTo(
      halfOfSearches(tables.platform, random),
      supplySample.log.design,
      settings,
    )),
  };
  const again = {
    ...withDemand(chain, refit),
    platform: { value: platform, doubts: [] },
    traces: { ...chain.traces, ...(await traceByName(repricedSample, [platform], settings)) },
  };
  if (!curve.value) return again;
  const cells = need(await estimateCosts(supplySample, platform, again.demand, settings));
  const hotels = new Set(
    [...new Set(cells.map(({ hotel }) => hotel))].filter(() => random.uniform() < 0.5),
  );
  const ownShares = curve.value.classes.map(({ ownShare }) => ownShare);
  // Without a curve, the replicate still serves the rows that need none.
  const redone = await attemptValue(() =>
    estimateCurve(supplySample, cells, settings, { hotels, ownShares }),
  );
  return { ...again, curve: redone };
}

/** The model at one draw of its coefficients. A draw beyond a coefficient's range goes to its edge. */
function drawModel(fit: SearchDemand, random: Random): SearchDemand {
  const values = parameterSampler(
    fit.coefficients.map(({ estimate }) => estimate),
    // A coefficient that is fixed, or on its boundary, has no variance.
    fit.covariance.map((row) => row.map((value) => value || 0)),
  )(random);
  const inRange = (term: string, value: number): number => {
    if (term.startsWith("corr(")) return clamp(value, -0.999, 0.999);
    return term.startsWith("sd(") ? Math.max(value, 0) : value;
  };
  const coefficients = fit.coefficients.map((row, i) => ({
    ...row,
    estimate: inRange(row.term, values[i]),
  }));
  return loadSearchDemand({ ...fit.toJSON(), coefficients });
}

/** A replicate keeps the study's seed for its draws, so that intervals show sampling error alone. */
export const replicateStudyTask = replicateTask(
  "hotel-study/replicate",
  ({ chain, choices, options, tables }: ReplicateInput, { random }) =>
    attemptReplicate(async () => {
      const settings = { ...choices, ...INLINE };
      const redone = tables
        ? await refitOnHalf(chain, tables, settings, random)
        : withDemand(chain, drawModel(need(chain.demand).fit, random));
      return solveChain(redone, settings, { ...options, checkBaseline: false });
    }),
);

/**
 * The table with 90% intervals. Each replicate is one job, refits included.
 * @param options those with which the table was solved, beyond the study's usual ones
 */
export async function withIntervals(
  table: WelfareTable,
  { log, searches }: Pick<StudyData, "log" | "searches">,
  chain: Chain,
  settings: Settings,
  options?: WelfareOptions,
): Promise<WelfareTable> {
  const { intervals: method, replicates, seed, keepingExecutor: executor, signal } = settings;
  const tables =
    method === "bootstrap"
      ? {
          demand: demandTable(log, demandSearches(searches, seed)),
          platform: platformTable(log, platformSample(log, searches, settings).searches),
        }
      : undefined;
  const solved = await runReplicates(
    replicateStudyTask,
    { chain, choices: choicesOf(settings), options, tables },
    {
      ...{ replicates, seed, executor, signal },
      onProgress: ({ done }) => announce(settings, `Replicate ${done} of ${replicates}`),
    },
  );
  return addIntervals(table, solved, { method });
}
