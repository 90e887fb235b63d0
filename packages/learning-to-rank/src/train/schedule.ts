import { defaultThreads, poolExecutor, type RunOptions } from "@twosided/core-math";
import { poolWorker } from "#workers";
import { boost, boostTask, type Boosted, type BoostJob } from "./boost";
import type { Monitor } from "./early-stopping";

export type Trained = Boosted & { history?: number[] };

/** Under these many rows × trees, workers cost more to start and warm up than they save. */
const [MIN_POOL_WORK, MIN_TEAM_WORK] = [1.5e7, 4e7];
/** A thread's share of one tree must outweigh the waits between its steps. */
const MIN_ROWS_PER_THREAD = 50_000;
/** Above this, models are trained one at a time, to hold only one set of scores and gradients. */
const MAX_POOLED_ROWS = 2e6;
/** Milliseconds between turns of the event loop, in which a signal can fire. */
const TURN_INTERVAL = 100;

/** Trains the models, a thread to each or all threads on one. The trees are the same either way. */
export async function runJobs(
  jobs: BoostJob[],
  {
    threads = defaultThreads(),
    signal,
    onProgress,
    startMonitor,
  }: RunOptions & { threads?: number; startMonitor?: () => Monitor },
): Promise<Trained[]> {
  const rows = jobs[0].data.label.length;
  const total = jobs.reduce((count, job) => count + job.settings.trees, 0);
  const canPool = threads > 1 && jobs.length > 1 && rows <= MAX_POOLED_ROWS && !startMonitor;
  if (canPool && rows * total >= MIN_POOL_WORK) {
    const pool = poolExecutor({ workerModule: poolWorker(), threads, inlineBudget: 0 });
    return pool.map(boostTask, jobs, { signal, onProgress }).finally(() => pool.close());
  }
  const teamSize =
    (rows * total) / jobs.length < MIN_TEAM_WORK
      ? 1
      : Math.min(threads, Math.ceil(rows / MIN_ROWS_PER_THREAD));
  let done = 0;
  let lastTurn = performance.now();
  const models: Trained[] = [];
  for (const job of jobs) {
    const monitor = startMonitor?.();
    const { trees, positionBiases } = await boost(job, teamSize, async (tree) => {
      onProgress?.({ stage: "trees", done: ++done, total });
      if (performance.now() > lastTurn + TURN_INTERVAL) {
        await new Promise((resolve) => setTimeout(resolve));
        lastTurn = performance.now();
      }
      signal?.throwIfAborted();
      return monitor?.add(tree) ?? true;
    });
    models.push({
      trees: trees.slice(0, monitor?.bestRounds),
      positionBiases,
      history: monitor?.history,
    });
  }
  return models;
}
