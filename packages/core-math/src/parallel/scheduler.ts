import { nextTurn } from "#platform";
import { isPromise, type Task } from "./executor";
import { Pace } from "./pace";
import { cutIntoParts, type Part } from "./parts";
import { stopped, type ThreadPool } from "./thread-pool";

/**
 * Work of this many budgets is left to workers alone. One more start then costs little, and the
 * calling thread is free to feed them, however uneven the jobs, and to hear an abort.
 */
const BUDGETS_TO_HAND_OVER = 50;

/** A worker is sent jobs for this many milliseconds ahead, as a busy calling thread cannot feed it. */
const LEAD = 10;
export const MOST_JOBS_AHEAD = 64;

interface Job {
  index: number;
  resolve(output: unknown): void;
  reject(reason: unknown): void;
}

/** One task's jobs, over all calls: how long they take, and how many have yet to start. */
interface Load {
  pace: Pace;
  left: number;
}

/** The jobs of one call to `map`. */
export interface Batch {
  name: string;
  task: Task<unknown, unknown>;
  inputs: readonly unknown[];
  load: Load;
  waiting: Job[];
  started: number;
  /** Undefined until a worker is wanted, and null if the inputs cannot travel. */
  parts?: Part[] | null;
  /** Whether one of its jobs is under way on the calling thread. */
  isHere?: boolean;
}

/** Decides, job by job and over all the calls under way, between the calling thread and a worker. */
export class Scheduler {
  readonly #batches = new Set<Batch>();
  readonly #loads = new Map<string, Load>();
  #opened = 0;
  /** Jobs sent to workers and not yet answered. */
  #away = 0;
  #isHandedOver: boolean;
  #isTurnDue = false;

  constructor(
    private readonly pool: ThreadPool,
    private readonly threads: number,
    private readonly budget: number,
  ) {
    this.#isHandedOver = budget === 0;
  }

  open(task: Task<unknown, unknown>, inputs: readonly unknown[]): Batch {
    this.#isHandedOver ||= inputs.some((input) => task.isLong?.(input));
    const load = this.#loads.get(task.name) ?? { pace: new Pace(this.budget), left: 0 };
    this.#loads.set(task.name, load);
    load.left += inputs.length;
    const batch = { name: String(this.#opened++), task, inputs, load, waiting: [], started: 0 };
    this.#batches.add(batch);
    return batch;
  }

  run(batch: Batch, index: number): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (!this.#batches.has(batch)) throw stopped();
      batch.waiting.push({ index, resolve, reject });
      this.#advance();
    });
  }

  /** Stops a batch's jobs, but for one on the calling thread. */
  end(batch: Batch): void {
    if (!this.#batches.delete(batch)) return;
    batch.load.left -= batch.inputs.length - batch.started;
    for (const { reject } of batch.waiting.splice(0)) reject(stopped());
    this.pool.end(batch.name);
  }

  close(): Promise<void> {
    const closing = this.pool.close();
    for (const batch of this.#batches) this.end(batch);
    return closing;
  }

  #advance(): void {
    this.#feedWorkers();
    if (this.#isTurnDue) return;
    this.#isTurnDue = true;
    // In the turn before each of the calling thread's jobs, answers and further calls arrive.
    void nextTurn().then(() => {
      this.#isTurnDue = false;
      for (const batch of this.#batches) {
        const mayRunHere = !batch.isHere && (batch.parts === null || !this.#isHandedOver);
        if (mayRunHere && batch.waiting.length > 0) return this.#runHere(batch);
      }
    });
  }

  #take(batch: Batch): Job {
    batch.started++;
    batch.load.left--;
    return batch.waiting.shift() as Job;
  }

  async #runHere(batch: Batch): Promise<void> {
    const { index, resolve, reject } = this.#take(batch);
    const start = performance.now();
    batch.isHere = true;
    try {
      const output = batch.task.run(batch.inputs[index]);
      // An async job may be waiting for another call's.
      if (isPromise(output)) this.#advance();
      resolve(await output);
    } catch (error) {
      reject(error);
    }
    batch.load.pace.add(performance.now() - start);
    batch.isHere = false;
    this.#advance();
  }

  #feedWorkers(): void {
    for (const batch of this.#batches) {
      while (batch.waiting.length > 0 && batch.parts !== null) {
        if (!this.#workersHaveRoom(batch.load)) return;
        this.#send(batch);
      }
    }
  }

  #workersHaveRoom({ pace, left }: Load): boolean {
    this.#isHandedOver ||= pace.reaches(5, 0) && pace.reaches(BUDGETS_TO_HAND_OVER, left);
    if (this.#isHandedOver) return this.#away < this.threads;
    if (!pace.isWorthSharing(left)) return false;
    const ahead = Math.min(2 + Math.floor(LEAD / pace.perPiece), MOST_JOBS_AHEAD);
    // Near the end they get no more than their share, so that all finish together.
    const share = (left + this.#away) / this.threads;
    return this.#away + 1 <= (this.threads - 1) * Math.min(ahead, share);
  }

  #send(batch: Batch): void {
    try {
      batch.parts ??= cutIntoParts(batch.inputs);
    } catch (error) {
      return this.#take(batch).reject(error);
    }
    if (!batch.parts) return;
    const { index, resolve, reject } = this.#take(batch);
    const job = { batch: batch.name, task: batch.task.name, input: batch.parts[index] };
    this.#away++;
    void this.pool
      .run(job, { isBeside: !this.#isHandedOver })
      .then(resolve, reject)
      .then(() => {
        this.#away--;
        this.#advance();
      });
  }
}
