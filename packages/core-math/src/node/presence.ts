import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { sha256 } from "./digest";

// A process says that it is using a folder by keeping an empty file there, whose name identifies it.

const MARK = /-([0-9a-f]{8})-(\d+)-[0-9a-f-]{36}$/;

const thisHost = (): string => sha256(hostname()).slice(0, 8);

/** A new name for the empty file by which this process marks a folder as in use. */
export function markName(prefix: string): string {
  return `${prefix}-${thisHost()}-${process.pid}-${randomUUID()}`;
}

/** What is known of the process that made a file. Null if the file is no mark with this prefix. */
export function markOwner(prefix: string, name: string): "alive" | "dead" | "elsewhere" | null {
  const [mark, host, pid] = MARK.exec(name) ?? [];
  if (name !== prefix + mark) return null;
  if (host !== thisHost()) return "elsewhere";
  try {
    process.kill(Number(pid), 0);
    return "alive";
  } catch (error) {
    // EPERM means that it is another user's.
    return (error as NodeJS.ErrnoException).code === "EPERM" ? "alive" : "dead";
  }
}
