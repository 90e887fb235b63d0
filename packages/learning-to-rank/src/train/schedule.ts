import { poolExecutor, type Executor, type RunOptions } from "@twosided/core-math";
import { clamp, defaultThreads, Turns } from "@twosided/core-math/internal";
import { poolWorker } from "#workers";
import type { Dataset } from "../data/dataset";
import { boostTask, startBooster, type Boosted, type Booster, type Model } from "./boost";
import type { Monitor } from "./early-stopping";
import type { BoostSettings } from "./options";

export type Trained = Boosted & Partial<Pick<Monitor, "history" | "labels">>;

interface Running extends RunOptions {
  threads?: number;
  executor?: Executor;
  startMonitor?: () => Monitor;
}

/** Under these many rows × trees, workers cost more to start and warm up than they save. */
const MIN_POOL_WORK = 1.5e7;
const MIN_TEAM_WORK = 3e7;
/** A thread's share of one tree must outweigh the waits between its steps. */
const MIN_ROWS_PER_THREAD = 25_000;
/** Above this, models are trained one at a time, to hold only one set of scores and gradients. */
const MAX_POOLED_ROWS = 2e6;
/** The share of its threads' time that a team puts to use. */
const TEAM_EFFICIENCY = 0.8;

async function trainInTurn(
  booster: Booster,
  models: Model[],
  total: number,
  { signal, onProgress, startMonitor }: Running,
): Promise<Trained[]> {
  let done = 0;
  const turns = new Turns();
  const trained: Trained[] = [];
  for (const model of models) {
    const monitor = startMonitor?.();
    const { rounds, positionBiases } = await booster.train(model, async (trees, biases) => {
      onProgress?.({ stage: "trees", done: ++done, total });
      if (turns.isDue()) await turns.take();
      signal?.throwIfAborted();
      return monitor?.add(trees, biases) ?? true;
    });
    trained.push({
      rounds: rounds.slice(0, monitor?.bestRounds),
      positionBiases,
      history: monitor?.history,
      labels: monitor?.labels,
    });
  }
  return trained;
}

/**
 * Trains the models, a thread to each or all threads on one. The trees are the same either way.
 * Early stopping follows each tree on the calling thread, so it is never left to an executor.
 */
export async function trainModels(
  data: Dataset,
  settings: BoostSettings,
  models: Model[],
  running: Running,
): Promise<Trained[]> {
  const { executor, signal, onProgress, startMonitor } = running;
  const jobs = models.map((model) => ({ ...model, data, settings }));
  if (executor && !startMonitor) return executor.map(boostTask, jobs, { signal, onProgress });

  const rows = data.label.length;
  const total = models.length * settings.trees;
  const { threads = defaultThreads() } = running;
  const teamSize =
    rows * total < MIN_TEAM_WORK ? 1 : clamp(Math.floor(rows / MIN_ROWS_PER_THREAD), 1, threads);
  const poolGain =
    rows * total < MIN_POOL_WORK ? 1 : models.length / Math.ceil(models.length / threads);
  if (
    !startMonitor &&
    rows <= MAX_POOLED_ROWS &&
    poolGain > Math.max(1, TEAM_EFFICIENCY * teamSize)
  ) {
    const pool = poolExecutor({ workerModule: poolWorker(), threads, inlineBudget: 0 });
    return pool.map(boostTask, jobs, { signal, onProgress }).finally(() => pool.close());
  }
  const booster = await startBooster(data, settings, teamSize);
  return trainInTurn(booster, models, total, running).finally(booster.close);
}
