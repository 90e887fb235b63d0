// Prints what a job costs on each executor, and what a bootstrap would take on many workers.
// Usage: node bench/overhead.js [SECONDS_PER_REPLICATE] [INPUT_MB]. It needs valkey-server.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { median, poolExecutor, runReplicates } from "@twosided/core-math";
import { openCheckpoints } from "@twosided/core-math/node";
import { queueExecutor } from "../dist/index.js";
import { startServer, startWorkerProcess, stopAll } from "../test/processes.js";
import { echo, idle } from "./tasks.js";

const [replicateSeconds = 14, inputMb = 155] = process.argv.slice(2).map(Number);
const JOBS = 1000;
const OUTPUT_NUMBERS = 1000;
const REPLICATES = 1000;
const WORKERS = 100;

const workerModule = new URL("tasks.js", import.meta.url);
const folder = mkdtempSync(join(tmpdir(), "twosided-"));

let nextValue = 0;
const newColumns = (count, bytes) =>
  Array.from({ length: count }, () =>
    new Float64Array(Math.round(bytes / count / 8)).fill(nextValue++),
  );

async function seconds(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** The median of three, after one to warm up. */
async function usualSeconds(work) {
  const times = [];
  for (let repeat = 0; repeat < 4; repeat++) times.push(await seconds(work));
  return median(times.slice(1));
}

const replicates = (executor, count, columns = []) =>
  runReplicates(
    idle,
    { outputs: OUTPUT_NUMBERS, columns },
    { replicates: count, executor, seed: nextValue++ },
  );

/** Like welfare's jobs, each has a market of its own, which comes again in the next call. */
const markets = Array.from({ length: 16 }, () => ({ columns: newColumns(10, 300_000) }));

async function jobCosts(executor) {
  const replicate = (await usualSeconds(() => replicates(executor, JOBS))) / JOBS;
  const calls = async () => {
    for (let call = 0; call < 10; call++) await executor.map(echo, markets);
  };
  const market = (await usualSeconds(calls)) / (10 * markets.length);
  const columns = newColumns(30, inputMb * 1e6);
  return { replicate, market, input: await seconds(() => replicates(executor, 20, columns)) };
}

/** Bytes through the server, and processor seconds in it and in this process. */
async function usage(server, work) {
  const read = async () => {
    const sum = async (...names) =>
      (await Promise.all(names.map(server.statistic))).reduce((a, b) => a + b);
    const { user, system } = process.cpuUsage();
    return {
      bytes: await sum("total_net_input_bytes", "total_net_output_bytes"),
      server: await sum("used_cpu_user", "used_cpu_sys"),
      study: (user + system) / 1e6,
    };
  };
  const before = await read();
  await work();
  const after = await read();
  return Object.fromEntries(Object.keys(after).map((key) => [key, after[key] - before[key]]));
}

try {
  const pool = poolExecutor({ workerModule, threads: 1, inlineBudget: 0 });
  const checkpoints = openCheckpoints(folder, { code: [workerModule], run: "bench" });
  const server = await startServer(folder);
  await startWorkerProcess(server.url, workerModule, { flags: [] });
  const queue = await queueExecutor({ url: server.url, workerModule });

  const costs = {
    thread: await jobCosts(pool),
    "thread, with checkpoints": await jobCosts(checkpoints.wrap(pool)),
    queue: await jobCosts(queue),
  };
  for (const [name, { replicate, market, input }] of Object.entries(costs)) {
    // With checkpoints, the markets that come again are not run.
    const marketCost = name.includes("checkpoints")
      ? ""
      : `, ${(1000 * market).toFixed(2)} ms a market`;
    console.log(
      `${name}: ${(1000 * replicate).toFixed(2)} ms a replicate${marketCost}, ${input.toFixed(2)} s for ${inputMb} MB`,
    );
  }

  const job = await usage(server, () => replicates(queue, JOBS));
  const again = await usage(server, () => queue.map(echo, markets));
  const input = await usage(server, () => replicates(queue, 20, newColumns(30, inputMb * 1e6)));
  console.log(
    `Through the server: ${(job.bytes / JOBS).toFixed(0)} bytes a replicate, of which ${2 * 8 * OUTPUT_NUMBERS} are its output in and out;`,
  );
  console.log(
    `${(again.bytes / markets.length).toFixed(0)} for a market seen before; ${(input.bytes / 1e6).toFixed(1)} MB for the input, in and out.`,
  );
  console.log(
    `Processor time a replicate: ${((1000 * job.server) / JOBS).toFixed(2)} ms in the server, ${((1000 * job.study) / JOBS).toFixed(2)} ms in the study.`,
  );
  console.log(`For the input: ${input.server.toFixed(2)} s in the server.`);

  // Nothing is taken to overlap: first the input reaches every worker, then the replicates run.
  const running = Math.ceil(REPLICATES / WORKERS) * (replicateSeconds + costs.queue.replicate);
  const central = (REPLICATES * (job.server + job.study)) / JOBS;
  for (const gigabits of [1, 10]) {
    const eachCopy = Math.max((8 * inputMb) / 1000 / gigabits, input.server / 2);
    const sending = costs.queue.input + (WORKERS + 1) * eachCopy;
    const total = sending + running + central;
    console.log(
      `${REPLICATES} replicates of ${replicateSeconds} s on ${WORKERS} workers at ${gigabits} Gbit/s: ${total.toFixed(0)} s, of which ${sending.toFixed(0)} s send the input.`,
    );
  }
  await Promise.all([pool.close(), queue.close()]);
} finally {
  await stopAll();
  rmSync(folder, { recursive: true });
}
