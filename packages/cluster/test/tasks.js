import { existsSync, writeFileSync } from "node:fs";
import { replicateTask, serveTasks, TwosidedError } from "@twosided/core-math";

export const line = (slope) => ({
  at: (x) => slope * x,
  toPortable: () => ({ kind: "line", state: slope }),
});

/** Says which process has the job, then holds its thread until the file `gate` exists. */
function waitAt(gate) {
  writeFileSync(`${gate}.pid`, String(process.pid));
  const cell = new Int32Array(new SharedArrayBuffer(4));
  while (!existsSync(gate)) Atomics.wait(cell, 0, 0, 10);
}

export const resample = replicateTask("resample", ({ values, model, gate }, { index, random }) => {
  if (gate && index === 3) waitAt(gate);
  const draws = Float64Array.from({ length: 20 }, () => values[random.integer(values.length)]);
  return { draws: draws.map((x) => Math.exp(model.at(x))), odd: [NaN, -0, undefined] };
});

export const act = {
  name: "act",
  run({ fails, exits, twins }) {
    if (fails) throw new TwosidedError("not-converged", fails);
    if (exits) process.exit(1);
    return twins[0] === twins[1];
  },
};

await serveTasks([resample, act], { line });
