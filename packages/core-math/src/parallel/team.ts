import { coreCount, sharesMemory } from "#platform";
import { requireCount } from "../count";
import { TwosidedError } from "../errors";
import { MOST_THREADS } from "../options";
import { onAbort } from "./on-abort";
import { INLINE_BUDGET, Pace } from "./pace";
import { sharedArray } from "./shared-memory";
import { serve, Thread } from "./thread";
import { Turns } from "./turns";

/** Does one chunk of one step. It must write only where no other chunk of the step reads or writes. */
export type ChunkRunner = (step: number, chunk: number) => void;

/** The code that a team's threads run. `prepare` is called once on each, to set up its scratch space. */
export interface Kernel<State> {
  name: string;
  prepare(state: State): ChunkRunner;
}

/** Threads that share one fit's memory. The calling thread is one of them. */
export interface Team {
  /**
   * Runs every chunk of a step, in any order. `step` is any integer that the kernel understands.
   * If it fails, on whichever thread, the team stops and every later step fails too.
   */
  run(step: number, chunkCount: number): Promise<void>;
  close(): Promise<void>;
}

export interface TeamOptions {
  /** A module that passes the kernel to {@link serveKernels}. */
  workerModule: URL;
  /** One for each core by default. */
  threads?: number;
  /** The least milliseconds of chunks that the calling thread runs alone. 0 starts workers at once. */
  inlineBudget?: number;
  /** Stops the team, and fails the step that is under way. */
  signal?: AbortSignal;
}

// The cells of the control block, a cache line apart where two threads write to them.
const UNCLAIMED = 0;
const STEP = 1;
const CHUNK_COUNT = 2;
const JOINED = 3;
const FINISHED = 16;
const CONTROL_LENGTH = 32;

/** Steps can follow within microseconds, so a thread looks this often before it sleeps. */
const SPINS = 20_000;

/** A team is not told how many steps will come. Few fits take fewer than this. */
const STEPS_EXPECTED = 10;

function spinWhile(control: Int32Array, cell: number, value: number): boolean {
  for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(control, cell) !== value) return false;
  return true;
}

function claimChunks(control: Int32Array, runChunk: ChunkRunner): void {
  for (let left; (left = Atomics.load(control, UNCLAIMED)) > 0;) {
    if (Atomics.compareExchange(control, UNCLAIMED, left, left - 1) !== left) continue;
    // The step is read after the claim: it cannot end, and so cannot change, before this chunk does.
    const chunkCount = control[CHUNK_COUNT];
    runChunk(control[STEP], chunkCount - left);
    if (Atomics.add(control, FINISHED, 1) + 1 === chunkCount) Atomics.notify(control, FINISHED);
  }
}

interface Invitation<State> {
  name: string;
  state: State;
  control: Int32Array;
}

/**
 * Starts a team. Work begins at once, and workers join in when it has proved long enough.
 * `state` is cloned to each worker, so what changes between steps must be in a `sharedArray`.
 * Workers do not keep a script alive between steps.
 */
export async function startTeam<State>(
  kernel: Kernel<State>,
  state: State,
  { workerModule, threads, inlineBudget = INLINE_BUDGET, signal }: TeamOptions,
): Promise<Team> {
  if (threads !== undefined) requireCount('startTeam: option "threads"', threads, 1, MOST_THREADS);
  const runChunk = kernel.prepare(state);
  const control = sharedArray(Int32Array, CONTROL_LENGTH);
  const workerCount = sharesMemory ? (threads ?? coreCount()) - 1 : 0;
  const workers: Thread[] = [];
  const turns = new Turns();
  const pace = new Pace(inlineBudget);
  let end: { reason: unknown } | undefined;

  function stop(reason: unknown): Promise<unknown> {
    end ??= { reason };
    Atomics.store(control, UNCLAIMED, -1);
    Atomics.notify(control, UNCLAIMED);
    Atomics.notify(control, FINISHED);
    return Promise.all(workers.map((worker) => worker.stop(reason)));
  }

  function throwIfStopped(): void {
    signal?.throwIfAborted();
    if (end) throw end.reason;
  }

  function runAndRecruit(step: number, chunk: number): void {
    const isWorthSharing = pace.isWorthSharing(STEPS_EXPECTED * control[CHUNK_COUNT]);
    while (isWorthSharing && workers.length < workerCount) {
      const worker = new Thread(workerModule);
      workers.push(worker);
      const invitation: Invitation<State> = { name: kernel.name, state, control };
      worker.call("joinTeam", invitation).catch(stop);
    }
    const start = performance.now();
    runChunk(step, chunk);
    pace.add(performance.now() - start);
  }

  /** While it sleeps, only the workers can keep the script alive. */
  async function sleepWhileFinished(count: number): Promise<void> {
    const stopListening = onAbort(signal, () => void stop(signal?.reason));
    for (const worker of workers) worker.keepAlive(true);
    await Atomics.waitAsync(control, FINISHED, count).value;
    for (const worker of workers) worker.keepAlive(false);
    stopListening();
  }

  return {
    async run(step, chunkCount) {
      try {
        throwIfStopped();
        if (workerCount === 0)
          for (let chunk = 0; chunk < chunkCount; chunk++) runChunk(step, chunk);
        else {
          control[STEP] = step;
          control[CHUNK_COUNT] = chunkCount;
          Atomics.store(control, FINISHED, 0);
          Atomics.store(control, UNCLAIMED, chunkCount);
          Atomics.notify(control, UNCLAIMED);
          claimChunks(control, workers.length < workerCount ? runAndRecruit : runChunk);
          for (let finished; (finished = Atomics.load(control, FINISHED)) < chunkCount;) {
            throwIfStopped();
            if (spinWhile(control, FINISHED, finished)) await sleepWhileFinished(finished);
          }
        }
        // A worker's start, or its failure to, needs this thread's event loop. So does an abort.
        const isJoining = Atomics.load(control, JOINED) < workers.length;
        if (isJoining ? turns.isDue(10) : signal && turns.isDue()) await turns.take();
        throwIfStopped();
      } catch (error) {
        await stop(error);
        throw error;
      }
    },
    async close() {
      await stop(new TwosidedError("worker-failed", "The team is closed."));
    },
  };
}

/** Makes the calling module a worker for {@link startTeam}. */
export async function serveKernels(kernels: readonly Kernel<never>[]): Promise<void> {
  serve({
    joinTeam({ name, state, control }: Invitation<never>) {
      const kernel = kernels.find((listed) => listed.name === name);
      if (!kernel) throw new Error(`The worker module lists no kernel "${name}".`);
      const runChunk = kernel.prepare(state);
      Atomics.add(control, JOINED, 1);
      while (Atomics.load(control, UNCLAIMED) >= 0) {
        claimChunks(control, runChunk);
        if (spinWhile(control, UNCLAIMED, 0)) Atomics.wait(control, UNCLAIMED, 0);
      }
    },
  });
}
