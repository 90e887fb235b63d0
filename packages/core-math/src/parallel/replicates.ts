import { coreCount } from "#platform";
import { z } from "zod";
import { parseOptions, runOptions, seedOption } from "../options";
import { Random } from "../random";
import { executorOption, type Task } from "./executor";

/** What sets one replicate apart. It depends on the study's seed and the index, and on nothing else. */
export interface Replicate {
  /** From 0. */
  index: number;
  random: Random;
  /** For calls that take a seed. */
  seed: number;
}

/** A task for {@link runReplicates}, and for the worker module's `serveTasks`. */
export type ReplicateTask<Input, Output> = Task<
  { input: Input; seed: number; index: number },
  Output
>;

/** Names the code of one replicate. It returns plain data, and must not change `input`. */
export function replicateTask<Input, Output>(
  name: string,
  replicate: (input: Input, replicate: Replicate) => Output | Promise<Output>,
): ReplicateTask<Input, Output> {
  return {
    name,
    run({ input, seed, index }) {
      const seeds = Random.fromSeed(seed, "replicate seed", index);
      return replicate(input, {
        index,
        random: Random.fromSeed(seed, "replicate", index),
        // With 48 bits, two of 10,000 replicates share a seed in one study of five million.
        seed: seeds.integer(2 ** 24) * 2 ** 24 + seeds.integer(2 ** 24),
      });
    },
  };
}

const replicateSchema = z.strictObject({
  /** At most a million. With fewer than ten for each core, they count as long, unless the task has its own `isLong`. */
  replicates: z.int().min(1).max(1e6),
  /** 1 by default. */
  seed: seedOption,
  /** By default, replicates run in turn on the calling thread. */
  executor: executorOption,
  ...runOptions,
});

export type ReplicateOptions = z.input<typeof replicateSchema>;

/** With fewer replicates than this for each core, timing one of them alone would cost over a tenth. */
const FEW_PER_CORE = 10;

/**
 * Runs seeded replicates of a task on one input, which travels once to each worker. The outputs are
 * the same on any executor, and more replicates extend fewer. A checkpointed executor resumes them.
 */
export async function runReplicates<Input, Output>(
  task: ReplicateTask<Input, Output>,
  input: Input,
  options: ReplicateOptions,
): Promise<Output[]> {
  const { replicates, seed, executor, ...run } = parseOptions(
    "runReplicates",
    replicateSchema,
    options,
  );
  const jobs = Array.from({ length: replicates }, (_, index) => ({ input, seed, index }));
  const isLong = (): boolean => replicates < FEW_PER_CORE * coreCount();
  return executor.map({ isLong, ...task }, jobs, run);
}
