import { wrap, type Remote } from "comlink";

export interface Connection<Api> {
  /** Rejects if the worker fails to load or is stopped, where a bare call would wait for ever. */
  call<Result>(request: (api: Remote<Api>) => Promise<Result>): Promise<Result>;
  stop(): void;
}

export function connect<Api>(worker: Worker): Connection<Api> {
  const api = wrap<Api>(worker);
  const { promise: ended, reject } = Promise.withResolvers<never>();
  ended.catch(() => {});
  worker.addEventListener("error", () => {
    reject(new Error("The page’s worker could not run. Reload the page to try again."));
  });
  return {
    call: (request) => Promise.race([ended, request(api)]),
    stop() {
      worker.terminate();
      reject(new DOMException("Stopped.", "AbortError"));
    },
  };
}

export const wasStopped = (error: unknown): boolean => (error as Error).name === "AbortError";
