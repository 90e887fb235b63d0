import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";

export function openFile(path: string): AsyncIterable<Uint8Array> {
  return createReadStream(path, { highWaterMark: 1 << 20 });
}

export async function fileSize(path: string): Promise<number> {
  return (await stat(path)).size;
}

/** The paths of all files within a folder, with / between names. Undefined if it is no folder. */
export async function listFolder(path: string): Promise<string[] | undefined> {
  if (!(await stat(path)).isDirectory()) return undefined;
  const files: string[][] = [];
  for (const name of await readdir(path)) {
    const inner = await listFolder(`${path}/${name}`);
    files.push(inner?.map((file) => `${name}/${file}`) ?? [name]);
  }
  return files.flat();
}
