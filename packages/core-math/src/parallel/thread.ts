import { listenToParent, spawnWorker } from "#platform";
import { isTwosidedError, TwosidedError, type ErrorCode } from "../errors";
import type { WorkerPort } from "../platform/port";

interface Call {
  method: string;
  argument: unknown;
}

/** An error as plain data. Only a `TwosidedError` has a code. */
interface Failure {
  code?: ErrorCode;
  message: string;
  stack?: string;
}

type Answer = "ready" | { value: unknown } | { failure: Failure };

/** Long enough for a busy network file system. */
const LOAD_SECONDS = 120;

function workerFailed(problem: string, cause: unknown): TwosidedError {
  return new TwosidedError("worker-failed", `A worker thread failed: ${problem}`, { cause });
}

/** A worker thread that answers calls in turn. It keeps a script alive only when told to. */
export class Thread {
  readonly #port: WorkerPort;
  readonly #calls: { resolve(value: unknown): void; reject(reason: unknown): void }[] = [];
  readonly #loading: ReturnType<typeof setTimeout>;
  #end?: { reason: unknown; stopped: Promise<unknown> };

  constructor(module: URL) {
    let isReady = false;
    const name = module.protocol === "data:" ? "The embedded worker" : module.href;
    const advice = `${name} must load, and call serveTasks or serveKernels.`;
    const onFailure = (problem: string, cause?: unknown): void =>
      void this.stop(workerFailed(isReady ? problem : `${problem}. ${advice}`, cause));
    const onMessage = (message: unknown): void => {
      const answer = message as Answer;
      if (answer === "ready") {
        isReady = true;
        clearTimeout(this.#loading);
      } else if ("value" in answer) this.#calls.shift()?.resolve(answer.value);
      else {
        const { code, message: problem, stack } = answer.failure;
        const error = code ? new TwosidedError(code, problem) : workerFailed(problem, stack);
        this.#calls.shift()?.reject(error);
      }
    };
    this.#port = spawnWorker(module, { onMessage, onFailure });
    this.#port.keepAlive(false);
    // The second timer lets in a "ready" that came while this thread was too busy to hear it.
    this.#loading = setTimeout(
      () => setTimeout(() => isReady || onFailure(`no answer in ${LOAD_SECONDS} s`), 1000),
      1000 * LOAD_SECONDS,
    );
    this.#loading.unref?.();
  }

  get isStopped(): boolean {
    return this.#end !== undefined;
  }

  keepAlive(isKept: boolean): void {
    if (!this.#end) this.#port.keepAlive(isKept);
  }

  call(method: string, argument: unknown): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.#end) throw this.#end.reason;
      this.#port.post({ method, argument } satisfies Call);
      this.#calls.push({ resolve, reject });
    });
  }

  /** Stops the thread in whatever it is doing. Unanswered calls fail with `reason`. */
  stop(reason: unknown): Promise<unknown> {
    if (!this.#end) {
      clearTimeout(this.#loading);
      this.#port.keepAlive(true);
      this.#end = { reason, stopped: this.#port.stop() };
      for (const call of this.#calls.splice(0)) call.reject(reason);
    }
    return this.#end.stopped;
  }
}

function describeFailure(error: unknown): Failure {
  if (isTwosidedError(error)) return { code: error.code, message: error.message };
  return error instanceof Error
    ? { message: error.message, stack: error.stack }
    : { message: String(error) };
}

/** Makes this thread answer a {@link Thread}'s calls. On a main thread it does nothing. */
export function serve(methods: Record<string, (argument: never) => unknown>): void {
  let turn = Promise.resolve();
  const port = listenToParent((call) => (turn = turn.then(() => answer(call as Call))));
  async function answer({ method, argument }: Call): Promise<void> {
    // If the call waits for something that can never happen, the thread ends, and its owner hears.
    port?.keepAlive(false);
    try {
      if (!Object.hasOwn(methods, method))
        throw new Error("a pool's module must call serveTasks, and a team's serveKernels.");
      port?.post({ value: await methods[method](argument as never) } satisfies Answer);
    } catch (error) {
      port?.post({ failure: describeFailure(error) } satisfies Answer);
    }
    port?.keepAlive(true);
  }
  port?.post("ready" satisfies Answer);
}
