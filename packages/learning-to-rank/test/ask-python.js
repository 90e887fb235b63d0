import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { PEER_PYTHON } from "./real-data.js";

/** Runs a script beside this file, with JSON in and out. Wide whole numbers travel as `{ digits }`. */
export function askPython(script, request) {
  const input = JSON.stringify(request, (_, value) => {
    if (typeof value === "bigint") return { digits: String(value) };
    return ArrayBuffer.isView(value) ? [...value] : value;
  });
  const output = execFileSync(PEER_PYTHON, [join(import.meta.dirname, script)], {
    input,
    maxBuffer: 2 ** 28,
    env: { ...process.env, OMP_NUM_THREADS: "1" },
  });
  return JSON.parse(output, (_, value) => (value?.digits ? BigInt(value.digits) : value));
}
