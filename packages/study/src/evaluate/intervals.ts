import { replicateTask, runReplicates, TwosidedError } from "@twosided/core-math";
import type { SearchDemand } from "@twosided/search-demand";
import { addIntervals, attemptReplicate, type Pricing, type WelfareTable } from "@twosided/welfare";
import type { Refit } from "../fit/bootstrap";
import type { Change, Model } from "../markets/markets";
import type { EvaluateChoices } from "../options";
import { announce, INLINE, type Runner } from "../run";
import { mapStep, need, unidentified } from "../step";
import { solveChanges } from "./solve";

interface ReplicateInput {
  model: Model;
  changes: Map<string, Change>;
  pricing: Pricing[];
  /** Without these, a replicate draws the demand estimates from their covariance. */
  refits?: Refit[];
}

/** A replicate keeps the marketplace's seed for its draws, so that intervals show sampling error alone. */
export const replicateSolveTask = replicateTask(
  "study/replicate",
  ({ model, changes, pricing, refits }: ReplicateInput, { index, random }) =>
    attemptReplicate(async () => {
      const drawn = (): Pick<Model, "demand"> => ({
        demand: mapStep(model.demand, (demand) => ({
          ...demand,
          model: (demand.model as SearchDemand).draw(random),
        })),
      });
      const redone = { ...model, ...(refits ? need(refits[index]) : drawn()) };
      return solveChanges(redone, changes, pricing, INLINE, { checkBaseline: false });
    }),
);

const USUAL_REPLICATES = 39;

export function checkIntervals(
  { intervals, replicates }: EvaluateChoices,
  refits: Refit[],
  model: Model,
): void {
  const refuse = (problem: string): TwosidedError => new TwosidedError("invalid-option", problem);
  if (replicates && intervals === "none")
    throw refuse('Option "replicates" has no effect when "intervals" is "none".');
  if (intervals !== "bootstrap" || !model.costs.value) return;
  if (refits.length === 0)
    throw refuse(
      'Bootstrap intervals need the log, so ask for them when fitting: give the option "bootstrap" a number of replicates.',
    );
  if (replicates && replicates !== refits.length)
    throw refuse(
      `Option "replicates" is ${replicates}, but the fit made ${refits.length} for the bootstrap.`,
    );
}

/** The table with 90% intervals. Each replicate is one job, in which costs are recovered again. */
export async function withIntervals(
  table: WelfareTable,
  input: Required<ReplicateInput>,
  {
    method,
    replicates: drawn = USUAL_REPLICATES,
  }: { method: "covariance" | "bootstrap"; replicates?: number },
  runner: Runner,
): Promise<WelfareTable> {
  const refits = method === "bootstrap" ? input.refits : undefined;
  if (!refits && !("covariance" in need(input.model.demand).model))
    throw unidentified("The demand model has no covariance to draw from.");
  const replicates = refits?.length ?? drawn;
  const solved = await runReplicates(
    replicateSolveTask,
    { ...input, refits },
    {
      replicates,
      seed: input.model.seed,
      executor: runner.keepingExecutor,
      signal: runner.signal,
      onProgress: ({ done }) => announce(runner, `Replicate ${done} of ${replicates}`),
    },
  );
  return addIntervals(table, solved, { method });
}
