import { randomUUID } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { TwosidedError } from "../errors";
import { fromBytes, toBytes } from "./bytes";
import { sha256 } from "./digest";

const OWN_FILE = /^[0-9a-f]{64}(\.[0-9a-f-]{36}\.partial)?$/;
const USER_FILE = /^user-([0-9a-f]{8})-(\d+)-[0-9a-f-]{36}$/;
const SEAL_LENGTH = 64;

const thisHost = (): string => sha256(hostname()).slice(0, 8);
/** Ties a file's content to its name. */
const sealOf = (key: string, bytes: Uint8Array): string => sha256(key + sha256(bytes));

function isLiveUser(name: string): boolean {
  const [, host, pid] = USER_FILE.exec(name) ?? [];
  try {
    return host === thisHost() && process.kill(Number(pid), 0);
  } catch {
    return false;
  }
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
    this.#userFile = join(path, `user-${thisHost()}-${process.pid}-${this.#id}`);
    try {
      this.#enter();
    } catch (error) {
      const message = `Cannot keep checkpoints in ${path}. ${(error as Error).message}`;
      throw new TwosidedError("invalid-option", message, { cause: error });
    }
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
      writeFileSync(partial, Buffer.concat([Buffer.from(sealOf(key, bytes)), bytes]));
      renameSync(partial, join(this.path, key));
    } catch (error) {
      if (existsSync(partial)) rmSync(partial);
      if (this.#hasWarned) return;
      this.#hasWarned = true;
      process.emitWarning(`Cannot write a checkpoint in ${this.path}. ${(error as Error).message}`);
    }
  }

  /** Leaves the folder, and removes it if nothing is kept there. */
  leave({ clears }: { clears: boolean }): void {
    try {
      rmSync(this.#userFile, { force: true });
      const names = readdirSync(this.path);
      if (names.some(isLiveUser)) return;
      for (const name of names) {
        if (USER_FILE.test(name) || (clears && OWN_FILE.test(name)))
          rmSync(join(this.path, name), { force: true });
      }
      rmdirSync(this.path);
    } catch {
      // The folder is gone already, or still holds files.
    }
  }
}
