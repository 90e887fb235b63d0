const listenersOf = new WeakMap<AbortSignal, Set<() => void>>();

/**
 * Listens for an abort, until the returned function is called. Many calls share one signal, and
 * Node warns of a leak if it has over ten listeners of its own.
 */
export function onAbort(signal: AbortSignal | undefined, listener: () => void): () => void {
  if (!signal) return () => {};
  const listeners = listenersOf.get(signal) ?? new Set();
  if (!listenersOf.has(signal)) {
    listenersOf.set(signal, listeners);
    signal.addEventListener("abort", () => listeners.forEach((call) => call()), { once: true });
  }
  listeners.add(listener);
  return () => listeners.delete(listener);
}
