import { lstatSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { markName, markOwner, sha256 } from "@twosided/core-math/node";
import { hashOf, LEDGER, ledgerText, readStages, type Entry, type Stage } from "./ledger";
import { DRAFT, replaceFile } from "./replace";

/** Text or bytes, by file name. */
export type Files = Record<string, string | Uint8Array>;

const isTaken = (path: string): boolean => !!lstatSync(path, { throwIfNoEntry: false });

function move(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  renameSync(from, to);
}

/** An output folder during one save, for which the caller holds its lock. It overwrites no file. */
export class RunFolder {
  /** Where each file of this save is, by its name. */
  readonly paths = new Map<string, string>();
  /** Files of an earlier run that the user has edited, and that stay where they are. */
  readonly edited: string[] = [];
  /** Where earlier files went. */
  earlier: string | null = null;
  readonly #stages: Stage[];
  /** The stage that this save has reached. */
  #depth = -1;

  constructor(readonly path: string) {
    this.#stages = readStages(path);
    for (const name of readdirSync(path))
      if (markOwner(DRAFT, name) === "dead") rmSync(join(path, name));
  }

  /** Takes up the stage that holds these very files, or else begins a new one in place of the old. */
  record(files: Files): void {
    const hashes = Object.entries(files).map(([name, contents]) => [name, sha256(contents)]);
    const next = this.#depth + 1;
    const same = this.#stages.findIndex(
      (stage, depth) =>
        (next === 0 || depth === next) &&
        hashes.every(([name, hash]) => stage[name]?.hash === hash),
    );
    this.#write(files, same < 0 ? next : same, { isNew: same < 0 });
  }

  /** Adds files to the stage that was last recorded. */
  add(files: Files): void {
    this.#write(files, this.#depth, { isNew: false });
  }

  /** All is drafted before anything moves, so a full disk leaves the earlier run as it was. */
  #write(files: Files, depth: number, { isNew }: { isNew: boolean }): void {
    const drafts = Object.entries(files).map(([name, contents]) => {
      const draft = join(this.path, markName(DRAFT));
      return { name, contents, draft, hash: sha256(contents) };
    });
    try {
      for (const { draft, contents } of drafts) writeFileSync(draft, contents, { flush: true });
      if (isNew) this.#retire(depth);
      const stage = (this.#stages[depth] ??= {});
      for (const { name, hash } of drafts) stage[name] = { path: this.#claim(name, hash), hash };
      // The ledger goes first, so that after a kill no file of ours is taken for the user's.
      replaceFile(join(this.path, LEDGER), ledgerText(this.#stages));
      for (const { name, draft } of drafts) {
        const path = join(this.path, stage[name].path);
        if (!isTaken(path)) move(draft, path);
        this.paths.set(name, path);
      }
      this.#depth = depth;
    } finally {
      for (const { draft } of drafts) rmSync(draft, { force: true });
    }
  }

  /** Moves aside the stages from `depth` on. Their new folder has a ledger, and can be reported again. */
  #retire(depth: number): void {
    const retired = this.#stages.splice(depth);
    const staying = new Set(this.#stages.flatMap(Object.values).map(({ path }) => path));
    const isMoved = retired
      .flatMap(Object.values)
      .map((entry) => !staying.has(entry.path) && this.#moveAside(entry));
    if (this.earlier && isMoved.includes(true))
      replaceFile(join(this.earlier, LEDGER), ledgerText(retired));
  }

  #moveAside({ path, hash }: Entry): boolean {
    const from = join(this.path, path);
    if (hashOf(from) !== hash) {
      if (isTaken(from)) this.edited.push(from);
      return false;
    }
    move(from, join((this.earlier ??= this.#makeEarlierFolder()), path));
    return true;
  }

  #makeEarlierFolder(): string {
    const time = new Date().toISOString().slice(0, 19).replaceAll(":", "-");
    for (let attempt = 1; ; attempt++) {
      const path = join(this.path, `earlier-${time}${attempt > 1 ? `-${attempt}` : ""}`);
      if (isTaken(path)) continue;
      mkdirSync(path);
      return path;
    }
  }

  /** A path that is free, or holds these bytes already. It is `name`, unless that is the user's file. */
  #claim(name: string, hash: string): string {
    for (const stage of this.#stages) {
      const entry = stage[name];
      if (!entry) continue;
      if (hashOf(join(this.path, entry.path)) === hash) return entry.path;
      this.#moveAside(entry);
      Reflect.deleteProperty(stage, name);
    }
    const extension = extname(name);
    const stem = name.slice(0, name.length - extension.length);
    for (let attempt = 0; ; attempt++) {
      const mark = attempt === 0 ? "" : attempt === 1 ? ".twosided" : `.twosided-${attempt}`;
      const path = stem + mark + extension;
      if (!isTaken(join(this.path, path)) || hashOf(join(this.path, path)) === hash) return path;
    }
  }
}
