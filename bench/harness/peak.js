import { existsSync, readFileSync } from "node:fs";

/** A process's peak memory, on Linux. Unlike getrusage's figure, it is not inherited from the parent. */
export function peakMiB(pid = "self") {
  const status = `/proc/${pid}/status`;
  return existsSync(status)
    ? /VmHWM:\s*(\d+)/.exec(readFileSync(status, "utf8"))[1] / 1024
    : undefined;
}
