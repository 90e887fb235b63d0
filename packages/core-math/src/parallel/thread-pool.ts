import { TwosidedError } from "../errors";
import type { Task } from "./executor";
import { joinParts, withoutHeld, type Part, type SentPart } from "./parts";
import type { ModelBuilders } from "./portable";
import { serve, Thread } from "./thread";

export interface PoolJob<Input = Part> {
  /** The jobs of a batch share their parts, until it is ended. */
  batch: string;
  task: string;
  input: Input;
}

interface Waiting {
  job: PoolJob;
  resolve(output: unknown): void;
  reject(reason: unknown): void;
}

interface Seat {
  thread: Thread;
  /** By batch, the shared parts that the thread has. */
  held: Map<string, Set<string>>;
  running?: PoolJob;
}

const stopped = (): TwosidedError =>
  new TwosidedError("worker-failed", "The job was stopped before it ended.");

/** Threads on a module that calls {@link serveTasks}. They start when jobs need them. */
export class ThreadPool {
  #seats: Seat[] = [];
  #waiting: Waiting[] = [];

  /** @param beforeStart may throw, to fail the job for which a thread would start */
  constructor(
    private readonly module: URL,
    private readonly size: number,
    private readonly beforeStart?: () => void,
  ) {}

  run(job: PoolJob): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ job, resolve, reject });
      this.#dispatch();
    });
  }

  /** The names of the module's tasks. It fails if the module cannot serve. */
  async taskNames(): Promise<string[]> {
    const thread = new Thread(this.module);
    thread.keepAlive(true);
    return thread.call("taskNames", null).finally(() => thread.stop(stopped())) as Promise<
      string[]
    >;
  }

  /** Stops a batch's jobs, and frees its shared parts. */
  end(batch: string): void {
    for (const { job, reject } of this.#waiting) if (job.batch === batch) reject(stopped());
    this.#waiting = this.#waiting.filter(({ job }) => job.batch !== batch);
    for (const { thread, held, running } of this.#seats) {
      if (running?.batch === batch) void thread.stop(stopped());
      // A thread that has died holds nothing.
      else if (held.delete(batch)) thread.call("forget", batch).catch(() => {});
    }
  }

  async close(): Promise<void> {
    for (const { reject } of this.#waiting.splice(0)) reject(stopped());
    await Promise.all(this.#seats.splice(0).map(({ thread }) => thread.stop(stopped())));
  }

  #dispatch(): void {
    this.#seats = this.#seats.filter(({ thread }) => !thread.isStopped);
    while (this.#waiting.length > 0) {
      const seat = this.#seats.find(({ running }) => !running);
      if (!seat && this.#seats.length === this.size) return;
      const { job, resolve, reject } = this.#waiting.shift() as Waiting;
      this.#runOn(seat, job).then(resolve, reject);
    }
  }

  async #runOn(free: Seat | undefined, job: PoolJob): Promise<unknown> {
    if (!free) this.beforeStart?.();
    const seat: Seat = free ?? { thread: new Thread(this.module), held: new Map() };
    if (!free) this.#seats.push(seat);
    const held = seat.held.get(job.batch) ?? new Set();
    seat.held.set(job.batch, held);
    seat.running = job;
    seat.thread.keepAlive(true);
    try {
      return await seat.thread.call("runTask", { ...job, input: withoutHeld(job.input, held) });
    } catch (error) {
      // The job may have failed before its parts were kept.
      held.clear();
      throw error;
    } finally {
      seat.running = undefined;
      seat.thread.keepAlive(false);
      this.#dispatch();
    }
  }
}

/** Makes the calling module a worker, for a pool or a queue. It runs only what is listed here. */
export async function serveTasks(
  tasks: readonly Task<never, unknown>[],
  models: ModelBuilders = {},
): Promise<void> {
  const names = tasks.map(({ name }) => name);
  const repeated = names.find((name, index) => tasks[names.indexOf(name)] !== tasks[index]);
  if (repeated !== undefined)
    throw new TwosidedError("invalid-option", `serveTasks: two tasks are named "${repeated}".`);
  const keptByBatch = new Map<string, Map<string, unknown>>();
  serve({
    taskNames: () => names,
    forget: (batch: string) => keptByBatch.delete(batch),
    runTask({ batch, task, input }: PoolJob<SentPart>) {
      if (!names.includes(task))
        throw new TwosidedError("unsupported", `The worker module lists no task "${task}".`);
      const kept = keptByBatch.get(batch) ?? new Map();
      keptByBatch.set(batch, kept);
      return tasks[names.indexOf(task)].run(joinParts(input, kept, models) as never);
    },
  });
}
