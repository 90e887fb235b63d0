import { runOptions, threadsOption } from "@twosided/core-math/internal";
import { z } from "zod";

/** Checked by `parseAddress`, since a message from here would quote the password. */
const url = z.string();
const workerModule = z.instanceof(URL);
const seconds = z.number().min(0).max(1e6);

export const queueSchema = z.strictObject({
  /** `redis://USER@HOST:PORT/DATABASE`, or `rediss://…` for TLS. Put a password in `TWOSIDED_QUEUE_PASSWORD`. */
  url,
  /** The module that the workers were started with. Only its code is read here, to tell its version. */
  workerModule,
  /** Seconds to wait for a worker of that version, or for a server that has stopped answering. 30 by default. */
  wait: seconds.default(30),
  /** Ends the wait for the first worker. */
  signal: runOptions.signal,
});
export type QueueOptions = z.input<typeof queueSchema>;
export type QueueSettings = z.output<typeof queueSchema>;

export const workerSchema = z.strictObject({
  /** The queue's URL, as for `queueExecutor`. */
  url,
  /** A module that calls `serveTasks`. */
  workerModule,
  /** Jobs at once, each on its own thread. One for each core by default. */
  threads: threadsOption,
  /** Seconds without a sign of life, after which this worker's jobs go to others. 20 by default. */
  lease: seconds.min(1).default(20),
  /** Seconds without the server, after which this worker gives up. 300 by default. */
  wait: seconds.default(300),
  /** Mebibytes of large inputs to keep, 2,048 by default. What does not fit is fetched again. */
  cache: z
    .int()
    .min(1)
    .max(2 ** 20)
    .default(2048),
});
export type WorkerOptions = z.input<typeof workerSchema>;
export type WorkerSettings = z.output<typeof workerSchema>;
