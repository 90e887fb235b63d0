import { createReadStream } from "node:fs";

export function openFile(path: string): AsyncIterable<Uint8Array> {
  return createReadStream(path, { highWaterMark: 1 << 20 });
}

export const workerModule: URL | undefined = new URL("../worker.js", import.meta.url);
