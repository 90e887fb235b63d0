import { TwosidedError, type ErrorCode } from "@twosided/core-math";
import { toBytes } from "@twosided/core-math/node";
import { z } from "zod";

/*
 * A study owns its jobs, and the server holds nothing that the study cannot send again. So a worker
 * may drop any job: the study sees that it has gone without a reply, and adds it once more.
 *
 * Presence is a subscription, which ends with its process and outlasts a busy event loop.
 */

export const PREFIX = "twosided";

/** Blobs and replies expire this long after their study last used them. */
export const KEEP_SECONDS = 600;

/** Servers refuse a value over 512 MiB. */
const MAX_VALUE_BYTES = 500 * 2 ** 20;

/** Each version of the code has its own queue. */
export const queueName = (version: string): string => version.slice(0, 16);
export const blobKey = (study: string, hash: string): string => `${PREFIX}:${study}:blob:${hash}`;
export const repliesKey = (study: string): string => `${PREFIX}:${study}:replies`;
export const batchChannel = (study: string, batch: number): string =>
  `${PREFIX}:${study}:batch:${batch}`;
/** Channels span a server's databases. */
export const workersChannel = (database: number, name: string): string =>
  `${PREFIX}:workers:${database}:${name}`;
export const workersName = (version: string, engine: string): string =>
  `${queueName(version)} (${engine})`;

export const jobSchema = z.strictObject({
  version: z.string(),
  study: z.uuid(),
  batch: z.int(),
  task: z.string().max(1000),
  /** In base 64. */
  input: z.string(),
});
export type JobData = z.output<typeof jobSchema>;

const errorCode = z.custom<ErrorCode>((code) => typeof code === "string");

export const replySchema = z.union([
  z.strictObject({ id: z.string(), error: z.object({ code: errorCode, message: z.string() }) }),
  z.strictObject({ id: z.string(), output: z.unknown() }),
]);

export function toValue(subject: string, value: unknown): Buffer {
  const bytes = toBytes(value);
  if (bytes.length <= MAX_VALUE_BYTES)
    return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const size = Math.ceil(bytes.length / 2 ** 20);
  throw new TwosidedError("too-large", `${subject} takes ${size} MiB. The queue's limit is 500.`);
}
