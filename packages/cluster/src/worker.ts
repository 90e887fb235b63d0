import { isTwosidedError, TwosidedError } from "@twosided/core-math";
import { defaultThreads } from "@twosided/core-math/internal";
import { codeVersion, engineName, ThreadPool } from "@twosided/core-math/node";
import { Worker, type Job } from "bullmq";
import type { Address } from "./address";
import { BlobCache, MissingBlob } from "./blobs";
import {
  connect,
  removeIdleQueue,
  replies,
  serverError,
  subscribers,
  tidyBriefly,
} from "./connection";
import type { WorkerSettings } from "./options";
import {
  batchChannel,
  blobKey,
  jobSchema,
  KEEP_SECONDS,
  PREFIX,
  queueName,
  repliesKey,
  toValue,
  workersChannel,
  workersName,
  type JobData,
} from "./protocol";
import { RunningBatches } from "./running-batches";

export interface QueueWorker {
  /** The server, the version of the code and the tasks, for a log. */
  description: string;
  /** Resolves after `close`, and rejects if the worker gives up on the server. */
  done: Promise<void>;
  /** Stops at once. The jobs under way go to other workers. */
  close(): Promise<void>;
}

/** A job that has outlived this many workers is probably what killed them. */
const MAX_STALLS = 5;

function failureOf(error: unknown): Pick<TwosidedError, "code" | "message"> {
  if (isTwosidedError(error)) return { code: error.code, message: error.message };
  return { code: "worker-failed", message: "A worker could not read its job from the queue." };
}

export async function openWorker(address: Address, settings: WorkerSettings): Promise<QueueWorker> {
  const { workerModule, threads = defaultThreads(), lease, wait, cache } = settings;
  const version = codeVersion([workerModule]);
  const pool = new ThreadPool(workerModule, threads, requireSameCode);
  const tasks = await pool.taskNames();
  // Inputs and outputs have their own connection, so that they never hold up the renewal of a lease.
  const clients = await connect(address, 3, () => true);
  const [redis, presence, freight] = clients;
  const name = workersName(version, engineName());
  const channel = workersChannel(address.database, name);
  const blobs = new BlobCache(cache * 2 ** 20, (study, hash) =>
    freight.getBuffer(blobKey(study, hash)),
  );
  const batches = new RunningBatches(pool, async (batch) => (await subscribers(redis, batch)) > 0);
  let closing: Promise<void> | undefined;

  /** A new thread loads whatever is on the disk now, under the version that was announced. */
  function requireSameCode(): void {
    try {
      if (codeVersion([workerModule]) === version) return;
    } catch {
      // A build has removed the files, and not yet written them again.
    }
    const problem = "The worker's code has changed on the disk since it started. Start it again.";
    const error = new TwosidedError("worker-failed", problem);
    closing ??= shutDown(error);
    throw error;
  }

  /** Null drops the job, which its study will then send again. */
  async function answer(job: Job, data: JobData, batch: string): Promise<Buffer | null> {
    try {
      if (data.version !== version)
        throw new TwosidedError(
          "unsupported",
          `A worker with the code ${name} refused a job of another version.`,
        );
      if (job.stalledCounter >= MAX_STALLS)
        throw new TwosidedError(
          "worker-failed",
          `A job lost its worker ${MAX_STALLS} times. It may need more memory.`,
        );
      const input = await blobs.decode(data.study, data.input);
      if (closing) return null;
      const output = await pool.run({ batch, task: data.task, input });
      return toValue("A job's output", { id: job.id, output });
    } catch (error) {
      if (closing || error instanceof MissingBlob) return null;
      return toValue("An error", { id: job.id, error: failureOf(error) });
    }
  }

  async function process(job: Job): Promise<void> {
    const data = jobSchema.parse(job.data);
    const batch = batchChannel(data.study, data.batch);
    const reply = await batches.run(batch, () => answer(job, data, batch));
    const key = repliesKey(data.study);
    if (reply) await replies(freight.multi().rpush(key, reply).expire(key, KEEP_SECONDS));
  }

  const worker = new Worker(queueName(version), process, {
    connection: redis,
    prefix: PREFIX,
    concurrency: threads,
    lockDuration: Math.round(1000 * lease),
    stalledInterval: Math.round(500 * lease),
    maxStalledCount: Number.MAX_SAFE_INTEGER,
    runRetryDelay: 500,
    removeOnComplete: { count: 0 },
    removeOnFail: { count: 0 },
  });
  // These are lost connections, which are retried, and lost locks, whose jobs are run again.
  worker.on("error", () => {});

  let settle: (failure?: unknown) => void;
  const done = new Promise<void>((resolve, reject) => {
    settle = (failure) => (failure ? reject(failure) : resolve());
  });

  async function shutDown(failure?: unknown): Promise<void> {
    clearInterval(timer);
    const paused = worker.pause();
    await pool.close();
    if (redis.status === "ready") {
      await tidyBriefly(async () => {
        await Promise.all([paused, presence.unsubscribe()]);
        await removeIdleQueue(redis, worker, channel);
      });
    }
    await tidyBriefly(() => worker.close(true));
    for (const client of clients) client.disconnect();
    settle(failure);
  }

  let silentSeconds = 0;
  const timer = setInterval(() => {
    if (silentSeconds++ > wait) {
      closing ??= shutDown(serverError(address, new Error(`no answer in ${wait} s`)));
    } else if (redis.status === "ready") {
      Promise.all([presence.ping(), batches.check()]).then(
        () => (silentSeconds = 0),
        () => {},
      );
    }
  }, 1000);

  const close = (): Promise<void> => (closing ??= shutDown());
  try {
    await worker.waitUntilReady();
    await presence.subscribe(channel);
  } catch (error) {
    await close();
    throw serverError(address, error);
  }
  const description = `${address.shown}, code ${name}, threads ${threads}, tasks ${tasks.join(", ")}`;
  return { description, done, close };
}
