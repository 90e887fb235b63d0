import { placementOptions, withRun, type Placement, type Run } from "@twosided/cluster";
import { inlineExecutor, type Executor, type RunOptions } from "@twosided/core-math";
import type { StepFormat } from "@twosided/core-math/node";
import { codeModule, workerModule } from "#workers";
import { runnerOptions, type RunnerOptions } from "./options";

/** The workers and checkpoints of one call. */
export interface Runner extends RunOptions {
  threads?: number;
  executor: Executor;
  /** The same workers, with each finished job kept in a checkpoint. */
  keepingExecutor: Executor;
  /** Runs a step, or takes its result from a checkpoint. The name must be the call's only one. */
  step<Value, Saved = Value>(
    name: string,
    compute: () => Value | Promise<Value>,
    format?: StepFormat<Value, Saved>,
  ): Promise<Value>;
}

/** Runs on the calling thread, and keeps no checkpoints. */
export const INLINE: Runner = {
  executor: inlineExecutor,
  keepingExecutor: inlineExecutor,
  step: async (_name, compute) => compute(),
};

export function announce({ onProgress }: RunOptions, stage: string): void {
  onProgress?.({ stage, done: 0 });
}

function plain(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (["predict", "marketDemand"].some((name) => typeof Reflect.get(value, name) === "function"))
    return "the caller's model";
  if (Array.isArray(value)) return value.map(plain);
  const parts = Object.entries(value).filter(([, part]) => part !== undefined);
  return Object.fromEntries(parts.map(([name, part]) => [name, plain(part)]));
}

/** The options that can change a result, as plain data. A model in memory is only said to be there. */
export function recorded(options: object): object {
  const kept = Object.entries(options).filter(
    ([name, value]) => !(name in runnerOptions) && typeof value !== "function",
  );
  return plain(Object.fromEntries(kept)) as object;
}

/**
 * Keeps workers and checkpoints for as long as `work` takes, so that several calls can share them
 * through their option `run`. If `work` fails or is killed, the same call resumes.
 * @param name plain data that tells this run's checkpoints from others in their folder
 * @param modules for a program with steps of its own: its module, and one that imports `@twosided/study/worker`
 */
export function withStudyRun<Result>(
  options: Placement & RunOptions,
  name: unknown,
  work: (run: Run) => Promise<Result>,
  modules = { code: codeModule(), workerModule: workerModule() },
): Promise<Result> {
  const placement = Object.entries(options).filter(([key]) => key in placementOptions);
  return withRun(
    {
      ...Object.fromEntries(placement),
      signal: options.signal,
      ...modules,
      run: name,
      onResumed: (count) => announce(options, `Took ${count} finished steps from checkpoints`),
    },
    work,
  );
}

/** @param input gives all that the call's steps depend on, or null if they cannot be kept */
export function withRunner<Result>(
  options: RunnerOptions,
  name: unknown,
  input: () => unknown,
  work: (runner: Runner) => Promise<Result>,
): Promise<Result> {
  const { threads, signal, onProgress } = options;
  const start = ({ executor, plainExecutor, step }: Run): Promise<Result> => {
    const key = executor === plainExecutor ? null : input();
    return work({
      threads,
      signal,
      onProgress,
      executor: plainExecutor,
      keepingExecutor: executor,
      step: (stage, compute, format) =>
        key === null ? INLINE.step(stage, compute) : step(stage, key, compute, format),
    });
  };
  return options.run ? start(options.run) : withStudyRun(options, name, start);
}
