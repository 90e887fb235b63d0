// One file to which all servers append, in place of a message queue.
import { appendFileSync, closeSync, openSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Entry } from "./messages";

const READ_BYTES = 1 << 20;

const logIn = (folder: string): string => join(folder, "log.jsonl");

/** An entry starts with a line break too, so that one cut short by a crash cannot spoil the next. */
export function openLog(folder: string): (entry: Entry) => void {
  const file = openSync(logIn(folder), "a");
  return (entry) => appendFileSync(file, `\n${JSON.stringify(entry)}\n`);
}

/** Some of the whole lines from a byte onwards, and the byte after them. */
export function readLog(folder: string, start: number): { lines: string[]; end: number } {
  const file = openSync(logIn(folder), "a+");
  const buffer = Buffer.allocUnsafe(READ_BYTES);
  const bytes = buffer.subarray(0, readSync(file, buffer, 0, READ_BYTES, start));
  closeSync(file);
  const length = bytes.lastIndexOf("\n") + 1;
  const lines = bytes.toString("utf8", 0, length).split("\n");
  return { lines: lines.filter((line) => line !== ""), end: start + length };
}

export function logLength(folder: string): number {
  return statSync(logIn(folder)).size;
}
