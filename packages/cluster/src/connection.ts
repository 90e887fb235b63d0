import { isTwosidedError, TwosidedError } from "@twosided/core-math";
import type { QueueBase } from "bullmq";
import { Redis, type ChainableCommander } from "ioredis";
import type { Address } from "./address";

const CONNECT_MS = 10_000;
const RETRY_MS = 250;

/** The client's errors hold the command that failed, which may be the login. So none is a cause. */
export function serverError(address: Address, error: unknown): TwosidedError {
  if (isTwosidedError(error)) return error;
  const { message, code } = error as NodeJS.ErrnoException;
  const problem = address.redact(message || String(code));
  const advice = /NOAUTH|WRONGPASS/.test(problem) ? " Check TWOSIDED_QUEUE_PASSWORD." : "";
  return new TwosidedError(
    "worker-failed",
    `Cannot use the queue at ${address.shown}: ${problem.replace(/\.$/, "")}.${advice}`,
  );
}

/**
 * Opens connections, or fails at the first refusal. Later, they reconnect for as long as `isNeeded`,
 * and commands wait for them.
 */
export async function connect(
  address: Address,
  count: number,
  isNeeded: () => boolean,
): Promise<Redis[]> {
  let isOpen = false;
  const clients = Array.from(
    { length: count },
    () =>
      new Redis({
        ...address.options,
        lazyConnect: true,
        maxRetriesPerRequest: null,
        keepAlive: 30_000,
        disconnectTimeout: 100,
        retryStrategy: () => (isOpen && isNeeded() ? RETRY_MS : null),
      }),
  );
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise((resolve, reject) => {
      timer = setTimeout(reject, CONNECT_MS, new Error(`no answer in ${CONNECT_MS / 1000} s`));
      // The event names the cause. The rejection says only that the connection closed.
      for (const client of clients) client.on("error", reject);
      Promise.all(clients.map((client) => client.connect())).then(resolve, reject);
    });
  } catch (error) {
    for (const client of clients) {
      // The client hears only a socket's first error. A handshake that is cut short has two.
      client.stream?.on("error", () => undefined);
      client.disconnect();
    }
    throw serverError(address, error);
  } finally {
    clearTimeout(timer);
  }
  isOpen = true;
  return clients;
}

/** Whether the connection dropped in the middle of a pipeline. Other commands are sent again. */
export const wasCutOff = (error: unknown): boolean => (error as Error).name === "AbortError";

/** A pipeline's replies. It throws the first error among them. */
export async function replies(pipeline: ChainableCommander): Promise<unknown[]> {
  return ((await pipeline.exec()) ?? []).map(([error, reply]) => {
    if (error) throw error;
    return reply;
  });
}

export async function subscribers(redis: Redis, channel: string): Promise<number> {
  return Number((await redis.pubsub("NUMSUB", channel))[1]);
}

/** Removes the keys of a queue with no job, and no one on the channel `workers`. BullMQ remakes them. */
export async function removeIdleQueue(
  redis: Redis,
  queue: QueueBase,
  workers: string,
): Promise<void> {
  const keys = (...names: string[]): string[] => names.map((name) => queue.toKey(name));
  if ((await subscribers(redis, workers)) + (await redis.exists(keys("wait", "active"))) === 0)
    await redis.unlink(keys("meta", "id", "events", "marker", "stalled", "stalled-check"));
}

/** Tidying is skipped if the server does not answer in time: what it removes would expire. */
export async function tidyBriefly(tidy: () => Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise((resolve) => (timer = setTimeout(resolve, 3000)));
  await Promise.race([tidy().catch(() => {}), late]);
  clearTimeout(timer);
}
