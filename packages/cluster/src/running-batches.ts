import type { ThreadPool } from "@twosided/core-math/node";

interface Batch {
  jobs: number;
  /** Checks in a row at which its study was absent. */
  absences: number;
}

/** A study that has lost its connection, as when the server restarts, is back within this many checks. */
const TOLERATED_ABSENCES = 2;

/** The batches whose jobs or shared parts a worker's threads hold. */
export class RunningBatches {
  readonly #batches = new Map<string, Batch>();

  constructor(
    private readonly pool: ThreadPool,
    private readonly isWanted: (batch: string) => Promise<boolean>,
  ) {}

  /** Null if the job's study has gone, or no longer wants it. */
  async run<Result>(name: string, job: () => Promise<Result>): Promise<Result | null> {
    if (!(await this.isWanted(name))) return null;
    const batch = this.#batches.get(name) ?? { jobs: 0, absences: 0 };
    this.#batches.set(name, batch);
    batch.jobs++;
    const result = await job().finally(() => batch.jobs--);
    return this.#batches.get(name) === batch ? result : null;
  }

  /** Stops the jobs, and frees the memory, of batches that have ended. */
  async check(): Promise<void> {
    const checks = [...this.#batches].map(async ([name, batch]) => {
      batch.absences = (await this.isWanted(name)) ? 0 : batch.absences + 1;
      if (batch.absences > (batch.jobs > 0 ? TOLERATED_ABSENCES : 0)) this.#end(name);
    });
    await Promise.all(checks);
  }

  #end(name: string): void {
    this.#batches.delete(name);
    this.pool.end(name);
  }
}
