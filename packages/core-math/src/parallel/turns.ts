/** Milliseconds for which work may hold the event loop, through which an abort arrives. */
const TURN_INTERVAL = 50;

/** Lets the event loop turn now and then, in work that otherwise never would. */
export class Turns {
  #last = performance.now();

  isDue(interval = TURN_INTERVAL): boolean {
    return performance.now() > this.#last + interval;
  }

  async take(): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve));
    this.#last = performance.now();
  }
}
