import { coreCount } from "#platform";
import { z } from "zod";
import { parseOptions, threadsOption } from "../options";
import { gatherJobs, inlineExecutor, type Executor, type MapOptions, type Task } from "./executor";
import { INLINE_BUDGET } from "./pace";
import { MOST_JOBS_AHEAD, Scheduler } from "./scheduler";
import { ThreadPool } from "./thread-pool";

const poolSchema = z.strictObject({
  /** A module that calls `serveTasks`. */
  workerModule: z.instanceof(URL),
  /** One for each core by default, and at most 256. The calling thread counts as one. */
  threads: threadsOption,
  /** The least milliseconds of a task's jobs that the calling thread runs alone, 120 by default. 0 leaves all to workers. */
  inlineBudget: z.number().min(0).default(INLINE_BUDGET),
});

export type PoolOptions = z.input<typeof poolSchema>;

/**
 * Runs jobs on several threads. The calling thread starts on them at once. Workers join it if the
 * work proves long enough, take over if it proves very long, and live until `close`.
 * Idle workers do not keep a script alive. Jobs that hold a user's own functions, and all jobs if
 * there is one thread, run on the calling thread.
 *
 * An input that jobs of one call share is cloned once for each thread, and a `sharedArray` not at all.
 * An abort stops workers in mid-job, and the calling thread after its job.
 */
export function poolExecutor(options: PoolOptions): Executor {
  const settings = parseOptions("poolExecutor", poolSchema, options);
  const { workerModule, threads = coreCount(), inlineBudget } = settings;
  if (threads === 1 && inlineBudget > 0) return inlineExecutor;
  const scheduler = new Scheduler(new ThreadPool(workerModule, threads), threads, inlineBudget);
  return {
    async map<Input, Output>(
      task: Task<Input, Output>,
      inputs: readonly Input[],
      options: MapOptions<Output> = {},
    ) {
      const batch = scheduler.open(task, inputs);
      const run = (index: number): Promise<Output> =>
        scheduler.run(batch, index) as Promise<Output>;
      const width = (): number => threads * MOST_JOBS_AHEAD;
      try {
        return await gatherJobs({ stage: task.name, count: inputs.length, width, run }, options);
      } finally {
        scheduler.end(batch);
      }
    },
    close: () => scheduler.close(),
  };
}
