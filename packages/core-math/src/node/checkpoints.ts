import { join, resolve } from "node:path";
import { z } from "zod";
import { parseOptions } from "../options";
import type { Executor, MapOptions, Task } from "../parallel/executor";
import { ifData } from "../parallel/portable";
import { CheckpointFolder } from "./checkpoint-folder";
import { codeVersion } from "./code-version";
import { digestData, digester } from "./digest";

/** Turns a step's result into plain data and back, if it is not plain already. */
export interface StepFormat<Value, Saved> {
  save(value: Value): Saved;
  load(saved: Saved): Value;
}

/**
 * Returns what `compute` returned in an earlier attempt, or calls it and keeps its result.
 * `input` must hold all that the result depends on, apart from code.
 */
export type CheckpointedStep = <Value, Saved = Value>(
  name: string,
  input: unknown,
  compute: () => Value | Promise<Value>,
  format?: StepFormat<Value, Saved>,
) => Promise<Value>;

export interface Checkpoints {
  /** The folder of this run's files. */
  readonly path: string;
  /** How many steps and jobs have been read instead of run. */
  readonly reused: number;
  step: CheckpointedStep;
  /** The same executor, but it keeps each finished job and skips those that are kept. */
  wrap(executor: Executor): Executor;
  /** Removes this run's files. Call it once the results are safely written. */
  clear(): void;
  /** Leaves the files for the next attempt. */
  close(): void;
}

const checkpointSchema = z.strictObject({
  /** The modules that define the steps and tasks, such as `import.meta.url`. Imports are followed. */
  code: z.array(z.union([z.instanceof(URL), z.string()])).min(1),
  /** Plain data that tells this run from others in the folder, such as its file name and options. */
  run: z.unknown().nonoptional(),
});

export type CheckpointOptions = z.input<typeof checkpointSchema>;

/**
 * Opens a run's checkpoints, in a subfolder of `folder`. Each is found by a hash of the code, its
 * task and its whole input, so one from other data, options or code is never used.
 * Other makers' packages count by name and version. A file whose checksum fails is computed again,
 * and only its owner can read the subfolder.
 */
export function openCheckpoints(folder: string, options: CheckpointOptions): Checkpoints {
  const { code, run } = parseOptions("openCheckpoints", checkpointSchema, options);
  const version = codeVersion(code);
  const runKey = digestData('openCheckpoints: option "run"', run);
  const files = new CheckpointFolder(join(resolve(folder), `checkpoint-${runKey.slice(0, 16)}`));
  let reused = 0;
  let isOpen = true;

  function read(key: string): { value: unknown } | null {
    const found = files.read(key);
    if (found) reused++;
    return found;
  }

  const step: CheckpointedStep = async (name, input, compute, format) => {
    const key = digestData(`The input of step "${name}"`, ["step", version, name, input]);
    const found = read(key);
    if (found) return (format ? format.load(found.value as never) : found.value) as never;
    const value = await compute();
    const saved = format ? format.save(value) : value;
    digestData(`The result of step "${name}"`, saved, false);
    if (isOpen) files.write(key, saved);
    // A first attempt goes on from the saved form too, so that it cannot differ from a resumed one.
    return format ? format.load(saved as never) : value;
  };

  async function map<Input, Output>(
    executor: Executor,
    task: Task<Input, Output>,
    inputs: readonly Input[],
    { signal, onProgress, onOutput }: MapOptions<Output> = {},
  ): Promise<Output[]> {
    signal?.throwIfAborted();
    const hash = digester();
    const taskKey = hash([version, task.name, String(task.run)]);
    // A job that holds a user's function has no key, and is always run.
    const keys = inputs.map((input) => ifData(() => hash([taskKey, input])));
    const outputs: Output[] = Array.from({ length: inputs.length });
    const missing: number[] = [];
    keys.forEach((key, index) => {
      const found = key && read(key);
      if (!found) return missing.push(index);
      outputs[index] = found.value as Output;
      onOutput?.(outputs[index], index);
    });
    const kept = inputs.length - missing.length;
    const total = inputs.length;
    if (kept > 0) onProgress?.({ stage: task.name, done: kept, total });

    const unsaved = new Set(missing.keys());
    const keep = (output: Output, position: number): void => {
      if (!unsaved.delete(position)) return;
      const index = missing[position];
      const key = keys[index];
      outputs[index] = output;
      const isPlain = ifData(() => digester({ allowsModels: false })(output));
      if (key && isPlain && isOpen) files.write(key, output);
      onOutput?.(output, index);
    };
    const rest = missing.map((index) => inputs[index]);
    const fresh = await executor.map(task, rest, {
      signal,
      onProgress: ({ stage, done }) => onProgress?.({ stage, done: kept + done, total }),
      onOutput: keep,
    });
    // A user's own executor may not call onOutput.
    fresh.forEach(keep);
    return outputs;
  }

  function leave(clears: boolean): void {
    isOpen = false;
    files.leave({ clears });
  }

  return {
    path: files.path,
    get reused() {
      return reused;
    },
    step,
    wrap: (executor) => ({
      map: (task, inputs, mapOptions) => map(executor, task, inputs, mapOptions),
      close: () => executor.close(),
    }),
    clear: () => leave(true),
    close: () => leave(false),
  };
}
