import { availableParallelism } from "node:os";
import { parentPort, Worker } from "node:worker_threads";
import type { Port, WorkerEvents, WorkerPort } from "./port";

export const coreCount: () => number = availableParallelism;
export const sharesMemory = true;

/** Lets waiting messages in, without a timer's delay. */
export const nextTurn = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

export function spawnWorker(module: URL, { onMessage, onFailure }: WorkerEvents): WorkerPort {
  // A worker inherits Node's flags, and under `--input-type` it could not start from a file.
  const importing = (): URL =>
    new URL(`data:text/javascript,${encodeURIComponent(`import ${JSON.stringify(module.href)};`)}`);
  const worker = new Worker(module.protocol === "data:" ? module : importing())
    .on("message", onMessage)
    .on("messageerror", (error) => onFailure(error.message, error))
    .on("error", (error) =>
      onFailure(String(error?.message ?? error).replace(/ imported from data:.*/, ""), error),
    )
    .on("exit", (code) => onFailure(`it exited with code ${code} before it answered`));
  return {
    post: (message) => worker.postMessage(message),
    keepAlive: (isKept) => (isKept ? worker.ref() : worker.unref()),
    stop: () => worker.terminate(),
  };
}

/** Null outside a worker thread. */
export function listenToParent(onMessage: (message: unknown) => void): Port | null {
  const port = parentPort?.on("message", onMessage);
  if (!port) return null;
  return {
    post: (message) => port.postMessage(message),
    keepAlive: (isKept) => (isKept ? port.ref() : port.unref()),
  };
}
