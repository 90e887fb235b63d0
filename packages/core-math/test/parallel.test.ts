import { getEventListeners } from "node:events";
import { availableParallelism } from "node:os";
import fc from "fast-check";
import { afterAll, afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import {
  mean,
  poolExecutor,
  replicateTask,
  runReplicates,
  sharedArray,
  standardDeviation,
  startTeam,
} from "../src";
import { defaultThreads } from "../src/internal";
import {
  ADD,
  applyModel,
  counting,
  DIE_IN_WORKER,
  inspect,
  scaler,
  THROW_IN_WORKER,
} from "./parallel-fixtures";

describe("a pool", () => {
  const pool = poolExecutor({
    workerModule: new URL("task-worker.js", import.meta.url),
    threads: 2,
    inlineBudget: 0,
  });
  afterAll(() => pool.close());
  const jobs = (...xs) => xs.map((x) => ({ model: scaler(3), x }));

  it("rebuilds models on workers and keeps the order of jobs", async () => {
    const outputs = await pool.map(applyModel, jobs(1, 2, 3, 4, 5));
    expect(outputs.map(({ y }) => y)).toEqual([3, 6, 9, 12, 15]);
    expect(outputs.every(({ threadId }) => threadId > 0)).toBe(true);
  });

  it("runs a user's own function on the calling thread", async () => {
    const outputs = await pool.map(applyModel, [{ model: { apply: (x) => x + 1 }, x: 1 }]);
    expect(outputs).toEqual([{ y: 2, threadId: 0 }]);
  });

  it("passes on a job's error with its code", async () => {
    await expect(pool.map(applyModel, jobs(1, -2, 3))).rejects.toMatchObject({
      code: "invalid-data",
      message: "-2 is negative",
    });
  });

  it("gives the error of the first job that fails, not of the quickest", async () => {
    const inputs = [{ sleep: 100, fails: "first" }, { fails: "second" }];
    await expect(pool.map(inspect, inputs)).rejects.toThrow("first");
  });

  it("clones a shared input once for each thread, and afresh in the next call", async () => {
    const shared = { column: new Float64Array(10_000), rows: [{ name: "a" }] };
    for (const value of [1, 2]) {
      shared.column[0] = value;
      const outputs = await pool.map(
        inspect,
        Array.from({ length: 20 }, () => ({ shared })),
      );
      const threads = new Set(outputs.map(({ threadId }) => threadId));
      expect(outputs.filter(({ isNew }) => isNew)).toHaveLength(threads.size);
      expect(outputs.map(({ first }) => first)).toEqual(Array(20).fill(value));
    }
  });

  it("sends a slice of a large array without the rest", async () => {
    const own = Float64Array.from({ length: 10_000 }, (_, i) => i).subarray(5, 8);
    expect(await pool.map(inspect, [{ own }])).toMatchObject([{ own, bufferBytes: 24 }]);
  });

  it("delivers any plain data unchanged", () => {
    const large = [new Float64Array(1000).fill(NaN), "x".repeat(5000), Array(600).fill(-0)];
    const values = [fc.constantFrom(...large, null, undefined), fc.double(), fc.string()];
    const anything = fc.anything({ values, withMap: true, withSet: true, withDate: true });
    return fc.assert(
      fc.asyncProperty(fc.array(anything), async (owns) => {
        const outputs = await pool.map(
          inspect,
          owns.map((own) => ({ own })),
        );
        expect(outputs.map(({ own }) => own)).toEqual(owns);
      }),
      { seed: 1, numRuns: 30 },
    );
  });

  it("reports a worker that dies", async () => {
    await expect(pool.map(applyModel, jobs(666))).rejects.toMatchObject({ code: "worker-failed" });
  });

  it("stops many calls on one signal, with one listener", async () => {
    const controller = new AbortController();
    const calls = Array.from({ length: 20 }, () =>
      pool.map(applyModel, jobs(1), { signal: controller.signal }),
    );
    expect(getEventListeners(controller.signal, "abort")).toHaveLength(1);
    controller.abort();
    for (const { reason } of await Promise.allSettled(calls))
      expect(reason.name).toBe("AbortError");
  });

  it("stops when aborted", async () => {
    const controller = new AbortController();
    const run = { signal: controller.signal, onProgress: () => controller.abort() };
    const many = jobs(...Array(50).keys());
    await expect(pool.map(applyModel, many, run)).rejects.toMatchObject({ name: "AbortError" });
  });
});

describe("small work", () => {
  const workerModule = new URL("task-worker.js", import.meta.url);
  const pools = [];
  const open = () => pools[pools.push(poolExecutor({ workerModule, threads: 2 })) - 1];
  // Time passes only as the calling thread's jobs say, so that no outcome depends on the machine.
  let clock = 0;
  const ticking = (milliseconds) => ({
    ...inspect,
    run: (input) => ((clock += milliseconds), inspect.run(input)),
  });
  beforeEach(() => void vi.spyOn(performance, "now").mockImplementation(() => clock));
  afterEach(() => {
    vi.restoreAllMocks();
    return Promise.all(pools.splice(0).map((pool) => pool.close()));
  });
  const numbered = (length) => Array.from({ length }, (_, own) => ({ own }));
  const threadsOf = (outputs) => outputs.map(({ threadId }) => threadId);

  it("stays on the calling thread if what is left would not repay a worker", async () => {
    expect(threadsOf(await open().map(ticking(10), numbered(50)))).toEqual(Array(50).fill(0));
  });

  it("is shared with one worker, on two threads, once it proves longer", async () => {
    const outputs = await open().map(ticking(10), numbered(200));
    expect(outputs.map(({ own }) => ({ own }))).toEqual(numbered(200));
    const threads = threadsOf(outputs);
    expect(threads.findIndex((thread) => thread > 0)).toBe(15);
    expect(new Set(threads.slice(15)).size).toBe(2);
    expect(threads.slice(15)).toContain(0);
  });

  it("is judged over all the calls under way", async () => {
    const pool = open();
    const outputs = await Promise.all(numbered(200).map((job) => pool.map(ticking(10), [job])));
    expect(threadsOf(outputs.flat()).findIndex((thread) => thread > 0)).toBe(15);
  });

  it("is left to two workers once it proves very long", async () => {
    const threads = threadsOf(await open().map(ticking(1000), numbered(20)));
    expect(threads.lastIndexOf(0)).toBe(0);
    expect(new Set(threads).size).toBe(3);
  });

  it("goes to workers at once if its task says it is long", async () => {
    const [{ threadId }] = await open().map({ ...inspect, isLong: () => true }, [{}]);
    expect(threadId).toBeGreaterThan(0);
  });

  it("survives the abort of another call that shared its worker", async () => {
    const pool = open();
    const controller = new AbortController();
    const task = ticking(10);
    await pool.map(task, numbered(70));
    const aborted = pool.map(task, [{ sleep: 60_000 }], { signal: controller.signal });
    const other = pool.map(task, numbered(20));
    controller.abort();
    await expect(aborted).rejects.toMatchObject({ name: "AbortError" });
    expect((await other).map(({ own }) => ({ own }))).toEqual(numbered(20));
  });

  it("may itself call the pool, from a job on the calling thread", async () => {
    const pool = open();
    const outer = { name: "outer", run: (own) => pool.map(inspect, [{ own }]) };
    expect(await pool.map(outer, [1, 2])).toMatchObject([[{ own: 1 }], [{ own: 2 }]]);
  });
});

it("gives replicates independent streams and seeds, which more replicates extend", async () => {
  const task = replicateTask("draw", (_, { random, seed }) => ({ x: random.normal(), seed }));
  const draws = await runReplicates(task, null, { replicates: 4000, seed: 3 });
  const xs = draws.map(({ x }) => x);
  // Four standard errors each.
  expect(Math.abs(mean(xs))).toBeLessThan(0.064);
  expect(Math.abs(standardDeviation(xs) - 1)).toBeLessThan(0.045);
  expect(Math.abs(mean(xs.slice(1).map((x, i) => x * xs[i])))).toBeLessThan(0.064);
  expect(await runReplicates(task, null, { replicates: 5, seed: 3 })).toEqual(draws.slice(0, 5));
  const others = await runReplicates(task, null, { replicates: 100, seed: 4 });
  expect(new Set([...draws, ...others].map(({ seed }) => seed)).size).toBe(4100);
});

describe("a team", () => {
  async function start() {
    const state = { counts: sharedArray(Int32Array, 8), threadOf: sharedArray(Int32Array, 8) };
    const workerModule = new URL("kernel-worker.js", import.meta.url);
    return {
      ...state,
      team: await startTeam(counting, state, { workerModule, threads: 2, inlineBudget: 5 }),
    };
  }

  it("runs each chunk of each step once, on both threads", async () => {
    const { team, counts, threadOf } = await start();
    let steps = 0;
    for (let sharedSteps = 0; sharedSteps < 50; steps++) {
      await team.run(ADD, 8);
      if (threadOf.some((thread) => thread > 0)) sharedSteps++;
    }
    await team.close();
    expect([...counts]).toEqual(Array(8).fill(1000 * steps));
  });

  it.each([THROW_IN_WORKER, DIE_IN_WORKER])("fails instead of hanging (%i)", async (step) => {
    const { team } = await start();
    const runForever = async () => {
      for (;;) await team.run(step, 8);
    };
    await expect(runForever()).rejects.toMatchObject({ code: "worker-failed" });
    await team.close();
  });
});

it("starts by default with one thread for each core", async () => {
  expect(defaultThreads()).toBe(availableParallelism());
});
