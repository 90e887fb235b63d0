import { randomUUID } from "node:crypto";
import { TwosidedError } from "@twosided/core-math";
import { fromBytes } from "@twosided/core-math/node";
import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import type { Blob } from "./blobs";
import { removeIdleQueue, replies, wasCutOff } from "./connection";
import {
  blobKey,
  KEEP_SECONDS,
  PREFIX,
  queueName,
  repliesKey,
  replySchema,
  type JobData,
} from "./protocol";

export interface Outgoing extends Pick<JobData, "batch" | "task" | "input"> {
  blobs: Blob[];
}

interface Pending extends Outgoing {
  id: string;
  sends: number;
  resolve(output: unknown): void;
  reject(reason: unknown): void;
}

const MAX_SENDS = 20;
/** Jobs or replies in one round trip. */
const BUNDLE = 200;

/** One study's unanswered jobs, which it keeps on the queue until each has a reply. */
export class Dispatcher {
  readonly study = randomUUID();
  readonly #queue: Queue<JobData>;
  readonly #pending = new Map<string, Pending>();
  readonly #blobKeys = new Set<string>();
  #unsent: Pending[] = [];
  #writes: Promise<unknown> = Promise.resolve();
  #count = 0;

  constructor(
    private readonly redis: Redis,
    private readonly version: string,
    private readonly onError: (error: unknown) => void,
  ) {
    this.#queue = new Queue<JobData>(queueName(version), {
      connection: redis,
      prefix: PREFIX,
      streams: { events: { maxLen: 10 } },
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
    });
    // A lost connection is retried. Any other error rejects its own command.
    this.#queue.on("error", () => {});
  }

  /** Writes go in turn, so that a job is never looked for, or removed, before it has been added. */
  #write(action: () => Promise<unknown>): Promise<unknown> {
    // What is cut off is left to the next repair.
    const report = (error: unknown): unknown => wasCutOff(error) || this.onError(error);
    return (this.#writes = this.#writes.then(action).catch(report));
  }

  run(job: Outgoing): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const pending = { ...job, id: `${this.study}-${this.#count++}`, sends: 0, resolve, reject };
      this.#pending.set(pending.id, pending);
      if (this.#unsent.push(pending) === 1)
        void this.#write(() => this.#send(this.#unsent.splice(0)));
    });
  }

  async #send(jobs: Pending[]): Promise<void> {
    const { study, version } = this;
    if (jobs.some((job) => ++job.sends > MAX_SENDS))
      throw new Error(`a job was lost ${MAX_SENDS} times. Does the server evict keys?`);
    for (let start = 0; start < jobs.length; start += BUNDLE) {
      const bundle = jobs.slice(start, start + BUNDLE).filter(({ id }) => this.#pending.has(id));
      await this.#store(bundle);
      await this.#queue.addBulk(
        bundle.map(({ id, batch, task, input }) => ({
          name: "job",
          data: { version, study, batch, task, input },
          opts: { jobId: id },
        })),
      );
    }
  }

  /** Renews the jobs' blobs, and sends those that the server lacks. */
  async #store(jobs: Pending[]): Promise<void> {
    const blobs = new Map<string, Buffer>();
    for (const job of jobs)
      for (const { hash, bytes } of job.blobs) blobs.set(blobKey(this.study, hash), bytes);
    const keys = [...blobs.keys()];
    const renewals = this.redis.pipeline();
    for (const key of keys) {
      this.#blobKeys.add(key);
      renewals.expire(key, KEEP_SECONDS);
    }
    const found = await replies(renewals);
    const missing = [...blobs].filter((_, i) => !found[i]);
    await Promise.all(
      missing.map(([key, bytes]) => this.redis.set(key, bytes, "EX", KEEP_SECONDS)),
    );
  }

  /** Waits up to a second for replies, on a connection that has nothing else to do. */
  async receive(listener: Redis): Promise<void> {
    const first = await listener.blpopBuffer(repliesKey(this.study), 1);
    if (!first) return;
    this.#deliver(first[1]);
    if (this.#pending.size > 0) await this.#drain(listener);
  }

  async #drain(redis: Redis): Promise<void> {
    for (let count = BUNDLE; count === BUNDLE;) {
      const found = (await redis.lpopBuffer(repliesKey(this.study), BUNDLE)) ?? [];
      for (const bytes of found) this.#deliver(bytes);
      count = found.length;
    }
  }

  /** A job may be answered twice, or not readably. In the second case it is sent again. */
  #deliver(bytes: Buffer): void {
    let reply;
    try {
      reply = replySchema.parse(fromBytes(bytes));
    } catch {
      return;
    }
    const job = this.#pending.get(reply.id);
    this.#pending.delete(reply.id);
    if ("error" in reply) job?.reject(new TwosidedError(reply.error.code, reply.error.message));
    else job?.resolve(reply.output);
  }

  /** Sends again whatever the server has lost, or a worker has dropped. */
  repair(): Promise<unknown> {
    return this.#write(async () => {
      const sent = [...this.#pending.values()].filter(({ sends }) => sends > 0);
      await this.#store(sent);
      const checks = this.redis.pipeline();
      for (const { id } of sent) checks.exists(this.#queue.toKey(id));
      const found = await replies(checks);
      // A worker replies before it removes a job, so the replies of those that ended are here now.
      await this.#drain(this.redis);
      await this.#send(sent.filter((_, i) => !found[i]));
    });
  }

  /** Fails the unanswered jobs of one batch or of all, and takes them off the queue. */
  withdraw(reason: unknown, batch?: number): void {
    const jobs = [...this.#pending.values()].filter((job) => (batch ?? job.batch) === job.batch);
    for (const { id, reject } of jobs) {
      this.#pending.delete(id);
      reject(reason);
    }
    const sent = jobs.filter(({ sends }) => sends > 0);
    if (sent.length > 0)
      void this.#write(() => Promise.allSettled(sent.map(({ id }) => this.#queue.remove(id))));
  }

  /** Removes all that this study has stored, and the queue too if no worker is on the channel `workers`. */
  clear(workers: string): Promise<unknown> {
    return this.#write(async () => {
      const removals = this.redis.pipeline().unlink(repliesKey(this.study));
      for (const key of this.#blobKeys) removals.unlink(key);
      await replies(removals);
      await removeIdleQueue(this.redis, this.#queue, workers);
    });
  }
}
