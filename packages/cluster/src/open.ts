import type { Executor } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { parseAddress } from "./address";
import { queueSchema, workerSchema, type QueueOptions, type WorkerOptions } from "./options";
import type { QueueWorker } from "./worker";

// BullMQ is loaded on demand, so that a run on one machine does not pay for it.

/**
 * An executor whose jobs run on a queue's workers, with the same results as on this machine.
 * It resolves once a worker with this version of the code is there.
 */
export async function queueExecutor(options: QueueOptions): Promise<Executor> {
  const settings = parseOptions("queueExecutor", queueSchema, options);
  const address = parseAddress(settings.url);
  return (await import("./queue-executor")).openQueue(address, settings);
}

/**
 * Takes jobs from a queue until it is closed. It runs only the tasks that its module lists.
 * If its code is rebuilt, it goes on with the old code, and stops when it needs a new thread.
 */
export async function startWorker(options: WorkerOptions): Promise<QueueWorker> {
  const settings = parseOptions("startWorker", workerSchema, options);
  const address = parseAddress(settings.url);
  return (await import("./worker")).openWorker(address, settings);
}
