import { poolExecutor, type Executor } from "@twosided/core-math";
import {
  functionOption,
  parseOptions,
  runOptions,
  threadsOption,
} from "@twosided/core-math/internal";
import { openCheckpoints, type CheckpointedStep } from "@twosided/core-math/node";
import { z } from "zod";
import { queueExecutor } from "./open";
import { queueSchema } from "./options";

/** The options that say where a study runs, to spread into its `z.strictObject`. None changes a result. */
export const placementOptions = {
  /** One for each core by default, and at most 256. */
  threads: threadsOption,
  /** The URL of a queue. Without one, jobs run on this machine's threads. */
  queue: z.string().optional(),
  /** Seconds to wait for the queue's workers, 30 by default. */
  queueWait: queueSchema.shape.wait.unwrap().optional(),
  /** The folder in which to keep finished work until the run ends. Without one, none is kept. */
  checkpoints: z.union([z.string().min(1), z.literal(false)]).optional(),
};

const runSchema = z.strictObject({
  ...placementOptions,
  /** A module that calls `serveTasks`. */
  workerModule: z.instanceof(URL),
  /** The module that defines the steps, usually `import.meta.url`. Its imports are followed. */
  code: z.union([z.instanceof(URL), z.string()]),
  /** Plain data that tells this run from others in the folder, such as its file name and options. */
  run: z.unknown().nonoptional(),
  /** Ends the wait for a queue's workers. */
  signal: runOptions.signal,
  /** Called at the end, if earlier attempts had finished any steps or jobs. */
  onResumed: functionOption<(count: number) => void>().optional(),
});

export type Placement = z.input<z.ZodObject<typeof placementOptions>>;
export type WithRunOptions = z.input<typeof runSchema>;

export interface Run {
  /** Keeps each finished job. */
  executor: Executor;
  /** The same workers without checkpoints, for brief jobs inside a step. */
  plainExecutor: Executor;
  /** Keeps one result. If that is not plain data, pass `{ save, load }` as a fourth argument. */
  step: CheckpointedStep;
}

/**
 * Gives `work` the executor and the checkpoints that the options ask for. The checkpoints are removed
 * if it succeeds, so let it write the results too. If it fails or is killed, the same call resumes.
 */
export async function withRun<Result>(
  options: WithRunOptions,
  work: (run: Run) => Promise<Result>,
): Promise<Result> {
  const settings = parseOptions("withRun", runSchema, options);
  const { workerModule, threads, queue, queueWait, code, run, signal } = settings;
  const executor =
    queue === undefined
      ? poolExecutor({ workerModule, threads })
      : await queueExecutor({ url: queue, workerModule, wait: queueWait, signal });
  try {
    if (!settings.checkpoints)
      return await work({ executor, plainExecutor: executor, step: stepWithoutCheckpoint });
    const kept = openCheckpoints(settings.checkpoints, { code: [code, workerModule], run });
    try {
      const result = await work({
        executor: kept.wrap(executor),
        plainExecutor: executor,
        step: kept.step,
      });
      if (kept.reused > 0) settings.onResumed?.(kept.reused);
      kept.clear();
      return result;
    } finally {
      kept.close();
    }
  } finally {
    await executor.close();
  }
}

/** The result still passes through its format, so that checkpoints change no bit. */
const stepWithoutCheckpoint: CheckpointedStep = async (_name, _input, compute, format) => {
  const value = await compute();
  return format ? format.load(format.save(value)) : value;
};
