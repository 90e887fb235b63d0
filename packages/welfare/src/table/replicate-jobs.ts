import { inlineExecutor, type Id, type RunOptions, type Task } from "@twosided/core-math";
import { parseMarkets, studyMarketSchema, type StudyMarket } from "../market";
import { attemptReplicate, type ReplicateTable } from "./intervals";
import type { replicator } from "./replicates";
import type { Study } from "./study";
import { tabulate, type TableRules, type Tables } from "./tabulate";

/** Enough to fill a cluster, and few enough that their markets fit in memory. */
const MAX_IN_FLIGHT = 128;

interface ReplicateJob extends Pick<Study, "settings" | "outcomeDraws"> {
  markets: (StudyMarket & { id: Id })[];
  rules: TableRules;
}

export const tabulateTask: Task<ReplicateJob, Tables> = {
  name: "welfare/replicate",
  async run({ markets, rules, ...job }) {
    const study = { ...job, executor: inlineExecutor };
    return (await tabulate(study, markets, { ...rules, checkBaseline: false })).tables;
  },
};

/** Builds each replicate's markets on this thread, one after another, and solves each as one job. */
export async function solveReplicates(
  { executor, signal, settings, outcomeDraws }: Study,
  rules: TableRules,
  total: number,
  marketsOf: ReturnType<typeof replicator>,
  onProgress: RunOptions["onProgress"],
): Promise<ReplicateTable[]> {
  const solving: Promise<ReplicateTable>[] = [];
  let done = 0;
  let hasFailed = false;
  for (let index = 0; index < total && !hasFailed; index++) {
    signal?.throwIfAborted();
    await solving[index - MAX_IN_FLIGHT];
    const built = (async () => marketsOf(index))();
    const solved = attemptReplicate(async () => {
      const markets = parseMarkets("solveWelfare", studyMarketSchema, await built);
      const job = { markets, rules, settings, outcomeDraws };
      return (await executor.map(tabulateTask, [job], { signal }))[0];
    }).finally(() => onProgress?.({ stage: "intervals", done: ++done, total }));
    solving.push(solved);
    solved.catch(() => (hasFailed = true));
    await Promise.allSettled([built]);
  }
  return Promise.all(solving);
}
