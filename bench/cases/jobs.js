import { join } from "node:path";
import { withRun } from "@twosided/cluster";
import { runReplicates } from "@twosided/core-math";
import { runCall } from "../harness/processes.js";
import { onQueue } from "../harness/queue.js";
import { meanOfDraws } from "../inputs/jobs.js";

const workerModule = new URL("../harness/worker.js", import.meta.url);

const replicating = ({ keepsCheckpoints = false } = {}) => ({
  unit: "replicates",
  sizes: [10, 100, 1000],
  threads: true,
  prepare({ size, threads, queue, folder }) {
    const checkpoints = keepsCheckpoints && join(folder, "checkpoints");
    const options = { threads, queue, checkpoints, workerModule, code: workerModule, run: size };
    return () =>
      withRun(options, ({ executor }) =>
        runReplicates(meanOfDraws, { draws: 200_000 }, { replicates: size, executor }),
      );
  },
});

export default [
  {
    name: "jobs/threads",
    title: "`runReplicates` in `withRun`: each takes the mean of 200,000 normal draws",
    ...replicating(),
  },
  {
    name: "jobs/checkpoints",
    title: "The same, with checkpoints",
    ...replicating({ keepsCheckpoints: true }),
  },
  {
    name: "jobs/queue",
    title: "The same on a queue, with a worker process for each thread",
    ...replicating(),
    isOnce: true,
    measure: onQueue(workerModule, (orders) => runCall("node", orders)),
  },
];
