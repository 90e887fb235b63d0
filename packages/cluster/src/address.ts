import { readFileSync } from "node:fs";
import { isIP } from "node:net";
import { TwosidedError } from "@twosided/core-math";
import type { RedisOptions } from "ioredis";

/** Where a server is, and how to log in. */
export interface Address {
  /** Without the user or password, for messages. */
  shown: string;
  database: number;
  options: RedisOptions;
  /** Takes the password out of another program's message. */
  redact(text: string): string;
}

function tlsFile(variable: string): Buffer | undefined {
  const path = process.env[variable];
  try {
    return path ? readFileSync(path) : undefined;
  } catch (error) {
    throw new TwosidedError("unreadable-file", `${variable}: ${(error as Error).message}`);
  }
}

function parseUrl(text: string): { url: URL; username: string; password: string } {
  try {
    const url = new URL(text);
    const isBare = !url.search && !url.hash && /^\/?\d*$/.test(url.pathname);
    if (/^rediss?:$/.test(url.protocol) && url.hostname && isBare) {
      const [username, password] = [url.username, url.password].map(decodeURIComponent);
      return { url, username, password };
    }
  } catch {
    // The URL's own error would quote it, password and all.
  }
  throw new TwosidedError(
    "invalid-option",
    "The queue's URL must look like redis://HOST:PORT/DATABASE, or rediss://… for TLS. Give a password in TWOSIDED_QUEUE_PASSWORD.",
  );
}

export function parseAddress(text: string): Address {
  // Setting the title overwrites the command line that other users of the machine can list.
  if (text.includes("@") && process.argv.some((argument) => argument.includes(text)))
    process.title = "twosided";
  const { url, username, ...login } = parseUrl(text);
  const password = login.password || process.env.TWOSIDED_QUEUE_PASSWORD || undefined;
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const port = Number(url.port || 6379);
  const database = Number(url.pathname.slice(1));
  const options: RedisOptions = { host, port, db: database, username, password };
  if (url.protocol === "rediss:") {
    options.tls = {
      servername: isIP(host) ? undefined : host,
      ca: tlsFile("TWOSIDED_QUEUE_CA"),
      cert: tlsFile("TWOSIDED_QUEUE_CERT"),
      key: tlsFile("TWOSIDED_QUEUE_KEY"),
    };
  }
  return {
    shown: `${url.protocol}//${url.hostname}:${port}${database ? `/${database}` : ""}`,
    database,
    options,
    redact: (message) => (password ? message.replaceAll(password, "…") : message),
  };
}
