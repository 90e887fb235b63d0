// Loaded before a command, to record its peak memory.
import { writeFileSync } from "node:fs";
import { isMainThread } from "node:worker_threads";
import { peakMiB } from "./peak.js";

if (isMainThread) {
  process.on("exit", () =>
    writeFileSync(process.env.BENCH_OUTPUT, JSON.stringify({ peakMiB: peakMiB() })),
  );
}
