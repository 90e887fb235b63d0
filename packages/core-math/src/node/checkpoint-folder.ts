import { randomUUID } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statfsSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { TwosidedError } from "../errors";
import { fromBytes, toBytes } from "./bytes";
import { sha256 } from "./digest";
import { markName, markOwner } from "./presence";

const OWN_FILE = /^[0-9a-f]{64}(\.[0-9a-f-]{36}\.partial)?$/;
const SEAL_LENGTH = 64;
/** The room on the disk that checkpoints leave for results. */
const RESERVE_BYTES = 64 * 2 ** 20;

/** Ties a file's content to its name. */
const sealOf = (key: string, bytes: Uint8Array): string => sha256(key + sha256(bytes));

const openFolders = new Set<CheckpointFolder>();

/** Whether an error says that the disk, or the user's share of it, is full. */
export function isDiskFull(error: unknown): boolean {
  return ["ENOSPC", "EDQUOT"].includes((error as NodeJS.ErrnoException).code ?? "");
}

/** Deletes the checkpoints of this process's runs, to make room for their results. */
export function giveUpCheckpoints(): void {
  for (const folder of openFolders) folder.discard();
}

/**
 * One run's values, a file to each. Calls are synchronous, so that a finished job is on the disk
 * before the next one can hold the thread.
 */
export class CheckpointFolder {
  readonly #id = randomUUID();
  /** Tells a twin of this run, started with the same command, to leave the files. */
  readonly #userFile: string;
  #hasWarned = false;

  constructor(readonly path: string) {
    this.#userFile = join(path, markName("user"));
    try {
      this.#enter();
    } catch (error) {
      const message = `Cannot keep checkpoints in ${path}. ${(error as Error).message}`;
      throw new TwosidedError("invalid-option", message, { cause: error });
    }
    openFolders.add(this);
  }

  #enter(): void {
    mkdirSync(join(this.path, ".."), { recursive: true });
    mkdirSync(this.path, { recursive: true, mode: 0o700 });
    writeFileSync(this.#userFile, "");
  }

  /** Null if the file is absent, cut or damaged. */
  read(key: string): { value: unknown } | null {
    try {
      const file = readFileSync(join(this.path, key));
      const bytes = file.subarray(SEAL_LENGTH);
      const isWhole = file.toString("latin1", 0, SEAL_LENGTH) === sealOf(key, bytes);
      return isWhole ? { value: fromBytes(bytes) } : null;
    } catch {
      return null;
    }
  }

  /** A full disk costs the run its checkpoints, and not its results. */
  write(key: string, value: unknown): void {
    const partial = join(this.path, `${key}.${this.#id}.partial`);
    try {
      if (!existsSync(this.#userFile)) this.#enter();
      const bytes = toBytes(value);
      const { bavail, bsize, blocks } = statfsSync(this.path);
      // Some network file systems state no size.
      if (blocks > 0 && bavail * bsize < RESERVE_BYTES + bytes.length)
        throw new Error("The disk is nearly full, and the rest is kept for the results.");
      writeFileSync(partial, Buffer.concat([Buffer.from(sealOf(key, bytes)), bytes]));
      renameSync(partial, join(this.path, key));
    } catch (error) {
      if (existsSync(partial)) rmSync(partial);
      if (this.#hasWarned) return;
      this.#hasWarned = true;
      process.emitWarning(`Cannot write a checkpoint in ${this.path}. ${(error as Error).message}`);
    }
  }

  discard(): void {
    for (const name of existsSync(this.path) ? readdirSync(this.path) : [])
      if (OWN_FILE.test(name)) rmSync(join(this.path, name), { force: true });
  }

  /** Leaves the folder, and removes it if nothing is kept there. */
  leave({ clears }: { clears: boolean }): void {
    openFolders.delete(this);
    try {
      rmSync(this.#userFile, { force: true });
      const users = readdirSync(this.path).filter((name) => markOwner("user", name));
      if (users.some((name) => markOwner("user", name) === "alive")) return;
      for (const name of users) rmSync(join(this.path, name), { force: true });
      if (clears) this.discard();
      rmdirSync(this.path);
    } catch {
      // The folder is gone already, or still holds files.
    }
  }
}
