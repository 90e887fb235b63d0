import { spawnSync } from "node:child_process";

/**
 * A case's `measure`, which runs `time` with `orders.queue` set to the URL of a new server on this
 * machine. A worker process for each thread serves the module's tasks there.
 */
export const onQueue = (workerModule, time) => async (orders) => {
  if (spawnSync(process.env.VALKEY_SERVER ?? "valkey-server", ["--version"]).error)
    return { missing: "it needs valkey-server on the path, or VALKEY_SERVER" };
  const processes = await import("../../packages/cluster/test/processes.js");
  try {
    const { url } = await processes.startServer(orders.folder);
    for (let worker = 0; worker < orders.threads; worker++)
      await processes.startWorkerProcess(url, workerModule, { flags: [] });
    return time({ ...orders, queue: url });
  } finally {
    await processes.stopAll();
  }
};
