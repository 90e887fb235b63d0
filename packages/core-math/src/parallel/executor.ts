import { z } from "zod";
import { isTwosidedError } from "../errors";
import type { RunOptions } from "../options";
import { onAbort } from "./on-abort";
import { Turns } from "./turns";

/**
 * A job's code. Inputs and outputs are plain data: objects, arrays, typed arrays, maps, sets and dates.
 * Inputs may also hold portable models.
 * The output must depend on the input alone, which `run` must not change.
 */
export interface Task<Input, Output> {
  name: string;
  run(input: Input): Output | Promise<Output>;
  /** Says that a job is worth a worker, so that a pool need not time one on the calling thread. */
  isLong?(input: Input): boolean;
}

export interface MapOptions<Output> extends RunOptions {
  /** Called as each job ends, in any order. */
  onOutput?: (output: Output, index: number) => void;
}

/**
 * Runs independent jobs. Results come in the order of the inputs, and do not depend on who ran them.
 * Of several jobs that throw a `TwosidedError`, the first in that order gives the error.
 */
export interface Executor {
  map<Input, Output>(
    task: Task<Input, Output>,
    inputs: readonly Input[],
    options?: MapOptions<Output>,
  ): Promise<Output[]>;
  /** Stops the workers, if there are any. Unfinished jobs fail. */
  close(): Promise<void>;
}

/** The jobs of one call to {@link Executor.map}, as an executor runs them. */
export interface Jobs<Output> {
  stage: string;
  count: number;
  /** How many may be under way now. */
  width(): number;
  run(index: number): Output | Promise<Output>;
}

export function isPromise<Value>(value: Value | Promise<Value>): value is Promise<Value> {
  return typeof (value as Promise<Value> | undefined)?.then === "function";
}

/**
 * Starts jobs in order, and gathers their outputs and errors as {@link Executor} promises.
 * When it fails, the caller must stop the jobs that are still under way.
 */
export async function gatherJobs<Output>(
  { stage, count, width, run }: Jobs<Output>,
  { signal, onProgress, onOutput }: MapOptions<Output>,
): Promise<Output[]> {
  signal?.throwIfAborted();
  const outputs: Output[] = Array.from({ length: count });
  const running = new Set<number>();
  const turns = new Turns();
  let next = 0;
  let done = 0;
  let isOver = false;
  let first: { index: number; error: unknown } | undefined;
  let stopListening = (): void => {};
  try {
    return await new Promise((resolve, reject) => {
      stopListening = onAbort(signal, () => reject(signal?.reason));
      const attend = async (index: number): Promise<void> => {
        running.add(index);
        try {
          // An output that is ready is reported now, before another call's job can hold the thread.
          const result = run(index);
          const output = (outputs[index] = isPromise(result) ? await result : result);
          if (isOver) return;
          onOutput?.(output, index);
          done++;
          onProgress?.({ stage, done, total: count });
        } catch (error) {
          if (!isTwosidedError(error) || error.code === "worker-failed") return reject(error);
          if (!first || index < first.index) first = { index, error };
        }
        if (signal && turns.isDue()) await turns.take();
        running.delete(index);
        queueMicrotask(advance);
      };
      const advance = (): void => {
        const mayGoOn = (): boolean => !isOver && !signal?.aborted;
        while (mayGoOn() && !first && next < count && running.size < width()) void attend(next++);
        const [oldest = count] = running;
        if (first && oldest > first.index) reject(first.error);
        else if (done === count) resolve(outputs);
      };
      advance();
    });
  } finally {
    isOver = true;
    stopListening();
  }
}

/** Runs jobs one after another on the calling thread. */
export const inlineExecutor: Executor = {
  map: (task, inputs, options = {}) =>
    gatherJobs(
      {
        stage: task.name,
        count: inputs.length,
        width: () => 1,
        run: (index) => task.run(inputs[index]),
      },
      options,
    ),
  async close() {},
};

/** The schema of `executor`, which by default runs jobs on the calling thread. */
export const executorOption = z
  .custom<Executor>(
    (value) => typeof (value as Executor)?.map === "function" && !Array.isArray(value),
    "expected an executor",
  )
  .default(() => inlineExecutor);
