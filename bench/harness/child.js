// Times one case in a process of its own.
import { writeFileSync } from "node:fs";
import { loadCase } from "./catalogue.js";
import { peakMiB } from "./peak.js";
import { loadTable } from "./tables.js";
import { timeCall, warmSeconds } from "./time.js";

const { name, peer, isFirst, ...orders } = JSON.parse(process.argv[2]);
const benchmark = await loadCase(name);
const { prepare } = benchmark.peers?.find((one) => one.name === peer) ?? benchmark;
const context = { ...orders, load: (table) => loadTable(orders.folder, table) };
const call = await prepare(context);
const { result, seconds } = await timeCall(call);
const measured = { seconds, peakMiB: peakMiB() };
if (isFirst) {
  if (!peer && !benchmark.isOnce) measured.warm = await warmSeconds(call, seconds);
  measured.answer = await benchmark.answer?.(result, context);
}
writeFileSync(process.env.BENCH_OUTPUT, JSON.stringify(measured));
