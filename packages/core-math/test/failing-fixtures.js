import { isMainThread } from "node:worker_threads";

const spin = () => {
  for (;;);
};

/** The ways in which a worker can go wrong. */
const acts = {
  works: () => 1,
  throws() {
    throw new Error("out of order");
  },
  throwsNothing() {
    throw undefined;
  },
  exits: () => process.exit(0),
  fillsMemory() {
    for (const kept = []; ;) kept.push(new Array(10_000).fill(0.5));
  },
  neverAnswers: () => new Promise(() => {}),
  returnsAFunction: () => spin,
  spins: spin,
};

export const acting = { name: "acting", run: (act) => acts[act]() };

/** A worker acts in its first chunk. The calling thread's chunks wait for that. */
export const actingKernel = {
  name: "acting",
  prepare:
    ({ act, hasActed, callerThrows }) =>
    () => {
      if (isMainThread) {
        Atomics.wait(hasActed, 0, 0, callerThrows ? Infinity : 5);
        if (callerThrows) acts.throws();
        return;
      }
      Atomics.store(hasActed, 0, 1);
      Atomics.notify(hasActed, 0);
      acts[act]();
    },
};
