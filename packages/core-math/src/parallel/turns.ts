/** Milliseconds for which work may hold the event loop, through which an abort arrives. */
const TURN_INTERVAL = 50;

/** Lets the event loop turn once, so that timers run and an abort can arrive, and throws if one has. */
export async function pause(signal?: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve));
  signal?.throwIfAborted();
}

/** Lets the event loop turn now and then, in work that otherwise never would. */
export class Turns {
  #last = performance.now();

  isDue(interval = TURN_INTERVAL): boolean {
    return performance.now() > this.#last + interval;
  }

  async take(): Promise<void> {
    await pause();
    this.#last = performance.now();
  }
}
