import { coreCount } from "#platform";
import { z } from "zod";
import { TwosidedError } from "../errors";
import { parseOptions, threadsOption } from "../options";
import {
  gatherJobs,
  inlineExecutor,
  isPromise,
  type Executor,
  type MapOptions,
  type Task,
} from "./executor";
import { cutIntoParts, type Part } from "./parts";
import { ThreadPool } from "./thread-pool";

/** Milliseconds of work that do not repay the start of a worker. */
export const INLINE_BUDGET = 30;

const poolSchema = z.strictObject({
  /** A module that calls `serveTasks`. */
  workerModule: z.instanceof(URL),
  threads: threadsOption,
  /** Milliseconds of jobs that the calling thread runs before workers start. 0 starts them at once. */
  inlineBudget: z.number().min(0).default(INLINE_BUDGET),
});

export type PoolOptions = z.input<typeof poolSchema>;

/**
 * Runs jobs on worker threads, which start once the work proves worth it and live until `close`.
 * Idle workers do not keep a script alive. Jobs that hold a user's own functions, and all jobs if
 * there is one thread, run on the calling thread.
 */
export function poolExecutor(options: PoolOptions): Executor {
  const settings = parseOptions("poolExecutor", poolSchema, options);
  const { workerModule, threads = coreCount() } = settings;
  let budget = settings.inlineBudget;
  if (threads === 1 && budget > 0) return inlineExecutor;
  const pool = new ThreadPool(workerModule, threads);
  let [batches, closings] = [0, 0];

  function runTimed<Output>(job: () => Output | Promise<Output>): Output | Promise<Output> {
    const left = budget;
    const start = performance.now();
    const output = job();
    // Charged before any other job can start, and again when an async job has ended.
    budget -= performance.now() - start;
    if (!isPromise(output)) return output;
    return output.finally(() => (budget = Math.min(budget, left - (performance.now() - start))));
  }

  return {
    async map<Input, Output>(
      task: Task<Input, Output>,
      inputs: readonly Input[],
      run: MapOptions<Output> = {},
    ) {
      if (budget > 0 && inputs.some((input) => task.isLong?.(input))) budget = 0;
      const [batch, closingsBefore] = [String(batches++), closings];
      let cut: Part[] | null | undefined;
      const parts = (): Part[] | null => {
        if (budget <= 0 && cut === undefined) cut = cutIntoParts(inputs);
        return cut ?? null;
      };
      const runJob = (index: number): Output | Promise<Output> => {
        if (closings > closingsBefore)
          throw new TwosidedError("worker-failed", "The pool was closed before its jobs ended.");
        const input = parts()?.[index];
        if (!input) return runTimed(() => task.run(inputs[index]));
        return pool.run({ batch, task: task.name, input }) as Promise<Output>;
      };
      const width = (): number => (cut ? threads : 1);
      try {
        return await gatherJobs(
          { stage: task.name, count: inputs.length, width, run: runJob },
          run,
        );
      } finally {
        pool.end(batch);
      }
    },
    close() {
      closings++;
      return pool.close();
    },
  };
}
