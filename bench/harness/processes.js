// Runs one side of a case in a fresh process, which writes its figures to a file.
import { spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const script = (path) => fileURLToPath(new URL(path, import.meta.url));

const PROGRAMS = {
  node: [process.execPath, script("child.js")],
  python: [process.env.PEER_PYTHON ?? "python3", script("../peers/peers.py")],
  r: [process.env.PEER_RSCRIPT ?? "Rscript", script("../peers/peers.R")],
};

function run([program, ...args], { folder, threads }) {
  const output = join(folder, "measured.json");
  rmSync(output, { force: true });
  const limit = `${threads}`;
  const started = performance.now();
  const { error, status, signal, stderr } = spawnSync(program, args, {
    env: {
      ...process.env,
      BENCH_OUTPUT: output,
      OMP_NUM_THREADS: limit,
      OPENBLAS_NUM_THREADS: limit,
    },
    stdio: ["ignore", "ignore", "pipe"],
    maxBuffer: Infinity,
  });
  const seconds = (performance.now() - started) / 1000;
  if (error?.code === "ENOENT") return { missing: true };
  if (error) throw error;
  if (status !== 0) throw new Error(`${stderr}`.trim() || `It ended with ${signal ?? status}.`);
  return { seconds, ...JSON.parse(readFileSync(output, "utf8")) };
}

/** A call, which the process times itself. */
export const runCall = (kind, orders) => run([...PROGRAMS[kind], JSON.stringify(orders)], orders);

/** A command, from the start of Node to its exit. */
export const runCommand = (args, orders) =>
  run([process.execPath, "--import", new URL("on-exit.js", import.meta.url).href, ...args], orders);
