import { withRun } from "@twosided/cluster";
import { inlineExecutor } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { digest } from "@twosided/core-math/node";
import { readConfig } from "./config/read-config";
import type { Log } from "./log";
import { studySchema, type Settings, type StudyOptions } from "./options";
import { provenanceOf } from "./provenance";

const keepNothing: Settings["keep"] = async (_name, compute) => compute();

/** Runs on the calling thread, and keeps no checkpoints. */
export const INLINE = {
  executor: inlineExecutor,
  keepingExecutor: inlineExecutor,
  keep: keepNothing,
} satisfies Partial<Settings>;

/** The options that can change a result, as plain data. */
export type Choices = Omit<Settings, keyof typeof INLINE>;

export function choicesOf(settings: Settings): Choices {
  const { options, seed } = provenanceOf("hotel study", {
    ...settings,
    keepingExecutor: undefined,
  });
  return { ...options, seed } as Choices;
}

export async function readSettings(caller: string, options?: StudyOptions): Promise<Settings> {
  const parsed = parseOptions(caller, studySchema, options);
  const config = parsed.config === undefined ? undefined : await readConfig(parsed.config);
  return { ...parsed, config, ...INLINE };
}

export function announce({ onProgress }: Pick<Settings, "onProgress">, stage: string): void {
  onProgress?.({ stage, done: 0 });
}

/**
 * Keeps workers and checkpoints for as long as `work` takes.
 * @param source tells this run's checkpoints from others in their folder
 */
export async function withSettings<Result>(
  caller: string,
  options: StudyOptions | undefined,
  work: (settings: Settings) => Promise<Result>,
  source: string | null = null,
): Promise<Result> {
  const settings = await readSettings(caller, options);
  const { threads, queue, queueWait, checkpoints, signal } = settings;
  const choices = choicesOf(settings);
  return withRun(
    {
      ...{ threads, queue, queueWait, checkpoints, signal },
      workerModule: new URL("../dist/worker.js", import.meta.url),
      code: import.meta.url,
      run: { caller, source, choices },
      onResumed: (count) => announce(settings, `Took ${count} finished steps from checkpoints`),
    },
    ({ executor, plainExecutor, step }) =>
      work({
        ...settings,
        executor: plainExecutor,
        keepingExecutor: executor,
        keep: (name, compute, format) => step(name, choices, compute, format),
      }),
  );
}

/** Ties the checkpoints to a log's contents, whatever its file is called. */
export function forLog(settings: Settings, log: Log): Settings {
  const key = settings.checkpoints ? digest(log.source) : "";
  return {
    ...settings,
    keep: (name, compute, format) => settings.keep(`${name} ${key}`, compute, format),
  };
}

/** For the inside of a step that is kept as a whole. */
export function withoutCheckpoints(settings: Settings): Settings {
  return { ...settings, keep: keepNothing };
}
