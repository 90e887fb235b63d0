import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { runCall, runCommand } from "./processes.js";
import { sharedPath } from "./shared.js";
import { loadTable, saveTable } from "./tables.js";

/** A side whose first process ends within this many seconds gets two more, and its median counts. */
const REPEAT_UNDER = 0.33;

async function medianRun(runOnce) {
  const started = performance.now();
  const first = await runOnce(true);
  if (first.missing || performance.now() - started > 1000 * REPEAT_UNDER) return first;
  const seconds = [first, await runOnce(false), await runOnce(false)].map((run) => run.seconds);
  return { ...first, seconds: seconds.sort((a, b) => a - b)[1] };
}

/** Times a side on one thread, and on two if it can use them. */
async function timeSide(usesThreads, runOnce) {
  const one = await medianRun((isFirst) => runOnce({ threads: 1, isFirst }));
  if (one.missing || !usesThreads) return one;
  const two = await medianRun(() => runOnce({ threads: 2, isFirst: false }));
  return { ...one, two: two.seconds, twoPeakMiB: two.peakMiB };
}

async function timePeer(benchmark, peer, orders, ours, tables) {
  const { name, kind, job, settings, source, upTo = Infinity } = peer;
  if (kind === "recorded") return { name, kind, source, seconds: peer.seconds };
  if (orders.size > upTo) return { name, kind, capped: true };
  try {
    const { answer, ...figures } = await timeSide(peer.threads, (run) =>
      runCall(kind === "paper" ? "node" : kind, { ...orders, ...run, peer: name, job, settings }),
    );
    if (figures.missing) return { name, kind, missing: true };
    return { name, kind, ...figures, ...benchmark.check(ours, answer, tables) };
  } catch (error) {
    return { name, kind, error: error.message };
  }
}

/** Whether other work takes over half a core while the suite rests. */
async function isMachineBusy() {
  const REST = 40;
  const busy = () => cpus().reduce((total, { times }) => total + times.user + times.sys, 0);
  const before = busy();
  const own = process.cpuUsage();
  await setTimeout(REST);
  const { user, system } = process.cpuUsage(own);
  return busy() - before - (user + system) / 1000 > REST / 2;
}

function timeOurs(benchmark, orders) {
  return timeSide(benchmark.threads, (run) => {
    const all = { ...orders, ...run };
    if (benchmark.measure) return benchmark.measure(all);
    return benchmark.command ? runCommand(benchmark.command(all), all) : runCall("node", all);
  });
}

/** Makes a case's input, and times Twosided and then each peer on it. */
export async function measureCase(benchmark, size, { withPeers }) {
  const { name, needs = [], peers = [] } = benchmark;
  const absent = needs.find((path) => !existsSync(sharedPath(path)));
  if (absent) return { name, size, skipped: `it needs ../shared/${absent}` };
  const folder = mkdtempSync(join(tmpdir(), "twosided-bench-"));
  try {
    const tables = (await benchmark.tables?.(size)) ?? {};
    for (const [table, columns] of Object.entries(tables)) saveTable(folder, table, columns);
    await benchmark.files?.({ size, folder, load: (table) => loadTable(folder, table) });
    const wasBusy = await isMachineBusy();
    const orders = { name, size, folder };
    const { answer, missing, ...ours } = await timeOurs(benchmark, orders);
    if (missing) return { name, size, skipped: missing };
    const timed = [];
    for (const peer of withPeers ? peers : []) {
      if (peer.kind === "recorded" && peer.size !== size) continue;
      timed.push(await timePeer(benchmark, peer, orders, answer, tables));
    }
    const machine = `${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.versions.node}`;
    return { name, size, ...ours, peers: timed, machine, wasBusy };
  } catch (error) {
    return { name, size, error: error.message };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
