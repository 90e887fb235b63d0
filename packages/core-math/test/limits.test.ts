import { expect, test } from "vitest";
import * as math from "../src";

const workerModule = new URL("task-worker.js", import.meta.url);
const calls = {
  gaussHermite: (count) => math.gaussHermite(count),
  gaussLegendre: (count) => math.gaussLegendre(count),
  halton: (count) => math.halton(1, count),
  minimise: (maxIterations) => math.minimise(() => {}, [0], { maxIterations }),
  startTeam: (threads) => math.startTeam({}, null, { workerModule, threads }),
  poolExecutor: (threads) => math.poolExecutor({ workerModule, threads }),
  runReplicates: (replicates) => math.runReplicates({}, null, { replicates }),
};

test.for(Object.keys(calls))("%s refuses an absurd count by name", async (name) => {
  for (const count of [1e12, Infinity, NaN, -1, 1.5]) {
    await expect(async () => calls[name](count)).rejects.toMatchObject({
      name: "TwosidedError",
      message: expect.stringMatching(`^${name}: .* is ${count}`),
    });
  }
});
