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
  isBeside: boolean;
  resolve(output: unknown): void;
  reject(reason: unknown): void;
}

interface Seat {
  thread: Thread;
  /** By batch, the shared parts that the thread has. */
  held: Map<string, Set<string>>;
  /** The jobs sent and not yet answered. */
  running: Set<Waiting>;
}

export const stopped = (): TwosidedError =>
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

  /**
   * @param isBeside says that the calling thread runs jobs too. It then counts as one of the
   * threads, and the job may queue on a busy worker.
   */
  run(job: PoolJob, { isBeside = false } = {}): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ job, isBeside, resolve, reject });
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
    for (const seat of this.#seats) {
      const sent = [...seat.running];
      if (sent.some(({ job }) => job.batch === batch)) {
        // Other batches' jobs on the thread start again.
        const others = sent.filter(({ job }) => job.batch !== batch);
        for (const other of others) seat.running.delete(other);
        this.#waiting.unshift(...others);
        void seat.thread.stop(stopped());
      } else if (seat.held.delete(batch)) {
        // A thread that has died holds nothing.
        seat.thread.call("forget", batch).catch(() => {});
      }
    }
  }

  async close(): Promise<void> {
    for (const { reject } of this.#waiting.splice(0)) reject(stopped());
    await Promise.all(this.#seats.splice(0).map(({ thread }) => thread.stop(stopped())));
  }

  #dispatch(): void {
    this.#seats = this.#seats.filter(({ thread }) => !thread.isStopped);
    while (this.#waiting.length > 0) {
      const [{ isBeside }] = this.#waiting;
      let seat = this.#seats.find(({ running }) => running.size === 0);
      if (!seat && this.#seats.length >= this.size - Number(isBeside)) {
        if (!isBeside) return;
        [seat] = this.#seats.sort((a, b) => a.running.size - b.running.size);
      }
      const next = this.#waiting.shift() as Waiting;
      try {
        void this.#runOn(seat ?? this.#addSeat(), next);
      } catch (error) {
        next.reject(error);
      }
    }
  }

  #addSeat(): Seat {
    this.beforeStart?.();
    const seat: Seat = { thread: new Thread(this.module), held: new Map(), running: new Set() };
    this.#seats.push(seat);
    return seat;
  }

  async #runOn(seat: Seat, sent: Waiting): Promise<void> {
    const { job, resolve, reject } = sent;
    const held = seat.held.get(job.batch) ?? new Set();
    seat.held.set(job.batch, held);
    seat.running.add(sent);
    seat.thread.keepAlive(true);
    try {
      resolve(await seat.thread.call("runTask", { ...job, input: withoutHeld(job.input, held) }));
    } catch (error) {
      // The job may have failed before its parts were kept.
      held.clear();
      if (seat.running.has(sent)) reject(error);
    }
    seat.running.delete(sent);
    seat.thread.keepAlive(seat.running.size > 0);
    this.#dispatch();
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
