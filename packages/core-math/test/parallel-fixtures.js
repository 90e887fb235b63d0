import { isMainThread, threadId } from "node:worker_threads";
import { TwosidedError } from "../dist/index.js";

export function scaler(factor) {
  return { apply: (x) => factor * x, toPortable: () => ({ kind: "scaler", state: { factor } }) };
}

export const applyModel = {
  name: "apply",
  run({ model, x }) {
    if (x < 0) throw new TwosidedError("invalid-data", `${x} is negative`);
    if (x === 666) process.exit(1);
    return { y: model.apply(x), threadId };
  },
};

const seen = new WeakSet();

/** Returns `own`, and says whether this thread has met the same `shared` object before. */
export const inspect = {
  name: "inspect",
  run({ shared = {}, own, sleep = 0, fails }) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, sleep);
    if (fails) throw new TwosidedError("not-converged", fails);
    const isNew = !seen.has(shared);
    seen.add(shared);
    return {
      isNew,
      own,
      first: shared.column?.[0],
      bufferBytes: own?.buffer?.byteLength,
      threadId,
    };
  },
};

export const ADD = 0;
export const THROW_IN_WORKER = 1;
export const DIE_IN_WORKER = 2;

export const counting = {
  name: "counting",
  prepare:
    ({ counts, threadOf }) =>
    (step, chunk) => {
      if (!isMainThread && step === THROW_IN_WORKER) throw new Error("out of order");
      if (!isMainThread && step === DIE_IN_WORKER) process.exit(1);
      for (let i = 0; i < 1000; i++) Atomics.add(counts, chunk, 1);
      threadOf[chunk] = threadId;
    },
};
