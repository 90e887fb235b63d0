import { setTimeout as sleep } from "node:timers/promises";
import {
  inlineExecutor,
  TwosidedError,
  type Executor,
  type MapOptions,
  type Task,
} from "@twosided/core-math";
import {
  codeVersion,
  cutIntoParts,
  engineName,
  gatherJobs,
  onAbort,
} from "@twosided/core-math/node";
import type { Redis } from "ioredis";
import type { Address } from "./address";
import { inputEncoder } from "./blobs";
import { connect, serverError, tidyBriefly } from "./connection";
import { Dispatcher } from "./dispatcher";
import type { QueueSettings } from "./options";
import { batchChannel, workersChannel, workersName } from "./protocol";

/** Jobs of one batch on the queue at once: enough for any cluster, yet another study gets its turn. */
const WINDOW = 10_000;
const REPAIR_SECONDS = 2;

/** Null if a worker has this version of the code. Otherwise, the error to give when patience ends. */
async function missWorkers(
  redis: Redis,
  address: Address,
  version: string,
): Promise<TwosidedError | null> {
  const prefix = workersChannel(address.database, "");
  const channels = (await redis.pubsub("CHANNELS", `${prefix}*`)) as string[];
  const present = channels.map((channel) => channel.slice(prefix.length));
  const wanted = workersName(version, engineName());
  if (present.includes(wanted)) return null;
  const others = present.filter((name) => /^[\w ()]{1,80}$/.test(name)).slice(0, 5);
  const advice =
    others.length > 0
      ? `Its workers have ${others.join(", ")}. Start them on the same build as this study.`
      : "Start one with twosided-worker, or wait longer with --queue-wait.";
  const problem = `The queue at ${address.shown} has no worker with the code ${wanted}.`;
  return new TwosidedError("worker-failed", `${problem} ${advice}`);
}

export async function openQueue(
  address: Address,
  { workerModule, wait, signal: opening }: QueueSettings,
): Promise<Executor> {
  const version = codeVersion([workerModule]);
  const batches = new Map<number, AbortController>();
  let batchCount = 0;
  let isOpening = true;
  let isClosed = false;
  const clients = await connect(address, 3, () => isOpening || batches.size > 0);
  const [redis, listener, presence] = clients;
  const fail = (error: unknown): void => {
    for (const batch of batches.values()) batch.abort(serverError(address, error));
  };
  const dispatcher = new Dispatcher(redis, version, fail);
  const noAnswer = (): TwosidedError => serverError(address, new Error(`no answer in ${wait} s`));

  try {
    for (const end = performance.now() + 1000 * wait; ; await sleep(200)) {
      opening?.throwIfAborted();
      const missing =
        redis.status === "ready" ? await missWorkers(redis, address, version) : noAnswer();
      if (!missing) break;
      if (performance.now() > end) throw missing;
    }
  } catch (error) {
    for (const client of clients) client.disconnect();
    throw opening?.aborted ? opening.reason : serverError(address, error);
  }
  isOpening = false;
  // Only the timer below keeps a script alive, and only while it has jobs.
  for (const client of clients) client.on("connect", () => client.stream.unref()).stream.unref();

  // Time is counted in ticks, so that a busy event loop here is not blamed on the server.
  let silentSeconds = 0;
  let lonelySeconds = 0;
  let sinceRepair = 0;
  let isListening = false;
  let isRepairing = false;
  let timer: NodeJS.Timeout | undefined;

  async function listen(): Promise<void> {
    isListening = true;
    while (batches.size > 0) {
      await dispatcher.receive(listener).catch((error) => (fail(error), sleep(10)));
      silentSeconds = 0;
    }
    isListening = false;
  }

  async function repair(): Promise<void> {
    await dispatcher.repair();
    const missing = await missWorkers(redis, address, version);
    lonelySeconds = missing ? lonelySeconds + REPAIR_SECONDS : 0;
    if (lonelySeconds > Math.max(wait, REPAIR_SECONDS)) fail(missing);
  }

  function tick(): void {
    if (++silentSeconds > wait + 2) return fail(noAnswer());
    if (++sinceRepair < REPAIR_SECONDS || isRepairing) return;
    [sinceRepair, isRepairing] = [0, true];
    void repair()
      .catch(fail)
      .finally(() => (isRepairing = false));
  }

  function wake(): void {
    for (const client of clients) if (client.status === "end") client.connect().catch(() => {});
    [silentSeconds, lonelySeconds, sinceRepair] = [0, 0, 0];
    timer = setInterval(tick, 1000);
    if (!isListening) void listen();
  }

  return {
    async map<Input, Output>(
      task: Task<Input, Output>,
      inputs: readonly Input[],
      run: MapOptions<Output> = {},
    ) {
      if (isClosed) throw new TwosidedError("worker-failed", "The queue's executor is closed.");
      const parts = cutIntoParts(inputs);
      if (!parts) return inlineExecutor.map(task, inputs, run);
      const batch = batchCount++;
      const controller = new AbortController();
      const channel = batchChannel(dispatcher.study, batch);
      run.signal?.throwIfAborted();
      const stopListening = onAbort(run.signal, () => controller.abort(run.signal?.reason));
      if (batches.set(batch, controller).size === 1) wake();
      const encode = inputEncoder();
      const subscribed = presence.subscribe(channel).catch(fail);
      const runJob = async (index: number): Promise<Output> => {
        await subscribed;
        controller.signal.throwIfAborted();
        return dispatcher.run({
          batch,
          task: task.name,
          ...encode(parts[index]),
        }) as Promise<Output>;
      };
      try {
        return await gatherJobs(
          { stage: task.name, count: inputs.length, width: () => WINDOW, run: runJob },
          { ...run, signal: controller.signal },
        );
      } finally {
        stopListening();
        controller.abort();
        dispatcher.withdraw(controller.signal.reason, batch);
        presence.unsubscribe(channel).catch(() => {});
        batches.delete(batch);
        if (batches.size === 0) clearInterval(timer);
      }
    },
    async close() {
      if (isClosed) return;
      isClosed = true;
      const closed = new TwosidedError("worker-failed", "The queue's executor is closed.");
      fail(closed);
      dispatcher.withdraw(closed);
      const workers = workersChannel(address.database, workersName(version, engineName()));
      if (redis.status === "ready") await tidyBriefly(() => dispatcher.clear(workers));
      for (const client of clients) client.disconnect();
    },
  };
}
