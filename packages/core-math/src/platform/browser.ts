import type { Port, WorkerEvents, WorkerPort } from "./port";

export const coreCount = (): number => navigator.hardwareConcurrency;
export const sharesMemory = globalThis.crossOriginIsolated;

/** Lets waiting messages in, without a timer's delay. */
export function nextTurn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

export function spawnWorker(module: URL, { onMessage, onFailure }: WorkerEvents): WorkerPort {
  const worker = new Worker(module, { type: "module" });
  // A browser drops messages that come before the worker listens, so they wait for its first word.
  let waiting: unknown[] | undefined = [];
  worker.onmessage = ({ data }) => {
    try {
      waiting?.forEach((message) => worker.postMessage(message));
    } catch (error) {
      return onFailure((error as Error).message, error);
    }
    waiting = undefined;
    onMessage(data);
  };
  worker.onmessageerror = () => onFailure("its answer could not be read");
  worker.onerror = (event) => {
    event.preventDefault();
    onFailure(event.message ?? `${module.href} could not be loaded`);
  };
  return {
    post: (message) => (waiting ? waiting.push(message) : worker.postMessage(message)),
    keepAlive() {},
    stop: async () => worker.terminate(),
  };
}

/** Null outside a worker thread. */
export function listenToParent(onMessage: (message: unknown) => void): Port | null {
  if ("document" in globalThis) return null;
  addEventListener("message", ({ data }) => onMessage(data));
  addEventListener("messageerror", () => reportError(new Error("its job could not be read")));
  return { post: (message) => postMessage(message), keepAlive() {} };
}
