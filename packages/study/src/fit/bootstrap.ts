// Half-sampling: if θ̂ is estimated from all searches and θ̂½ from a random half, then
//   Var(θ̂½ − θ̂) ≈ 2·Var(θ̂) − Var(θ̂) = Var(θ̂),
// so the replicates need no rescaling.
// Symbols: docs/notation.md#the-study.
import { replicateTask, runReplicates, type Random, type Table } from "@twosided/core-math";
import { halfOfGroups } from "@twosided/core-math/internal";
import { fitSearchDemand, loadSearchDemand } from "@twosided/search-demand";
import { demandSearches, type FittedDemand } from "../demand/fit";
import { demandTable } from "../demand/model";
import type { Model } from "../markets/markets";
import type { MarketSample } from "../markets/sample";
import type { Settings } from "../options";
import { platformRanking } from "../ranking/curves";
import { fitPlatformTo, platformSample, platformTable } from "../ranking/platform";
import { announce, INLINE } from "../run";
import { attemptValue, given, mapStep, need, type Step } from "../step";
import { estimateCosts } from "../supply/costs";
import { curveOnHalf, regressionOf } from "../supply/curve";
import { overOwnRows, type Chain } from "./chain";
import type { Prepared } from "./prepare";

/** The estimates of one bootstrap replicate, or why it has none. */
export type Refit = Step<Pick<Model, "demand" | "ranking" | "curve">>;

/** A model leaves a worker, and enters a checkpoint, in its saved form. The caller's own stays behind. */
type SavedRefit = Pick<Model, "ranking" | "curve"> & { demand: string | null };

/** A step is absent where the caller's own model stands, and so has no sampling error. */
interface RefitInput {
  /** Its own ranking and costs cover the rows of `costed`. */
  model: Model;
  costed: MarketSample;
  demand?: Pick<FittedDemand, "fit" | "options"> & { table: Table };
  platformTable?: Table;
  ownShares?: number[];
}

/**
 * Estimates demand, the default ranking and the cost curve again, on a random half of the searches
 * and of the products. A half varies as much as a resample with replacement does. Unlike one, it
 * never puts two copies of a search in different folds. The trained rankers are policies, so they stay.
 */
async function refitOnHalf(input: RefitInput, random: Random): Promise<SavedRefit> {
  const { costed, ownShares } = input;
  const model = { ...input.model };
  if (input.demand) {
    const { table, options, fit } = input.demand;
    const refit = await fitSearchDemand(halfOfGroups(table, "search", random), {
      ...options,
      start: fit,
      standardErrors: "none",
      threads: 1,
    });
    model.demand = { ...model.demand, value: { ...need(model.demand), model: refit } };
  }
  if (input.platformTable) {
    const half = halfOfGroups(input.platformTable, "search", random);
    const platform = await fitPlatformTo(half, costed.log.design, { ...INLINE, seed: model.seed });
    model.ranking = given(await platformRanking(costed.log, platform.model, INLINE));
  }
  if (ownShares) {
    const costs = need(await estimateCosts(model, costed, INLINE));
    // Without a curve, the replicate still serves the rows that need none.
    model.curve = await curveOnHalf(regressionOf(costed, costs), ownShares, random);
  }
  const { demand, ranking, curve } = overOwnRows(model);
  return { demand: input.demand ? JSON.stringify(need(demand).model) : null, ranking, curve };
}

export const refitTask = replicateTask("study/refit", (input: RefitInput, { random }) =>
  attemptValue(() => refitOnHalf(input, random)),
);

export async function bootstrap(
  { data: { log, searches }, costed, own }: Prepared,
  { model, demand, platform, curve }: Chain,
  settings: Settings,
): Promise<Refit[]> {
  const { bootstrap: replicates, seed, keepingExecutor: executor, signal } = settings;
  if (!replicates || !model.costs.value) return [];
  const input = {
    model: { ...model, ...own, rankers: given({}) },
    costed,
    demand: demand && {
      ...need(demand),
      table: demandTable(log, demandSearches(log, searches, seed)),
    },
    platformTable: platform && platformTable(log, platformSample(log, searches, settings).searches),
    ownShares: curve?.value?.classes.map(({ ownShare }) => ownShare),
  };
  const refits = await runReplicates(refitTask, input, {
    replicates,
    seed,
    executor,
    signal,
    onProgress: ({ done }) => announce(settings, `Refit ${done} of ${replicates}`),
  });
  const withModel = (saved: string | null): Model["demand"] =>
    saved === null
      ? model.demand
      : mapStep(model.demand, (whole) => ({ ...whole, model: loadSearchDemand(saved) }));
  return refits.map((refit) =>
    mapStep(refit, (found) => ({ ...found, demand: withModel(found.demand) })),
  );
}
