import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { resolve } from "import-meta-resolve";
import { TwosidedError } from "../errors";
import { sha256 } from "./digest";

// A match inside a comment or a string does no harm: it names nothing, or one more file to hash.
const IMPORT = /\b(?:from|import|require)\s*\(?\s*["'`]([^"'`\s]+)["'`]/g;
/** Workers and WebAssembly are named by a URL. */
const CODE_PATH = /\bURL\(\s*["'`]([^"'`\s:]+\.(?:[cm]?[jt]s|wasm))["'`]/g;
const SCRIPT = /\.[cm]?[jt]sx?$/;
const INSTALLED_PACKAGE = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

/** The file that an import names, as Node or a TypeScript loader would find it. */
function locate(specifier: string, importer: string): string | undefined {
  if (isBuiltin(specifier)) return undefined;
  const finders = [
    () => fileURLToPath(resolve(specifier, pathToFileURL(importer).href)),
    () => createRequire(importer).resolve(specifier),
  ];
  for (const find of importer.endsWith(".cjs") ? finders.reverse() : finders) {
    try {
      const path = find();
      const typed = [path.replace(/js$/, "ts"), `${path}.ts`, join(path, "index.ts")];
      const file = [path, ...typed].find(isFile);
      if (file) return realpathSync(file);
    } catch {
      // Not an import after all, or an optional one.
    }
  }
  return undefined;
}

/** Another maker's installed package is known by its version. Ours may come from git, at any commit. */
function releaseOf(file: string): string | undefined {
  const manifest = join(INSTALLED_PACKAGE.exec(file)?.[0] ?? file, "package.json");
  if (!isFile(manifest)) return undefined;
  const { name, version } = JSON.parse(readFileSync(manifest, "utf8"));
  return String(name).startsWith("@twosided/") ? undefined : `${name}@${version}`;
}

/** The engine and processor, on which the last bits of `Math.exp` and its kin depend. */
export function engineName(): string {
  return `Node ${parseInt(process.versions.node)} on ${process.arch}`;
}

/**
 * A hash of the engine, the modules and all that they import. It changes with their code, whatever
 * their stated versions, and not with their place on the disk.
 */
export function codeVersion(modules: readonly (URL | string)[]): string {
  // A worker that a bundle holds as a data URL imports nothing.
  const embedded = modules.map(String).filter((module) => module.startsWith("data:"));
  const entries = modules
    .filter((module) => !embedded.includes(String(module)))
    .map((module) => {
      const file = String(module).startsWith("file:") ? fileURLToPath(module) : String(module);
      if (isFile(file)) return realpathSync(file);
      throw new TwosidedError("unreadable-file", `There is no module at ${file}.`);
    });
  const marks = [engineName(), ...embedded.map(sha256)];
  const files = new Set(entries);
  for (const file of files) {
    const release = entries.includes(file) ? undefined : releaseOf(file);
    if (release) {
      marks.push(release);
      continue;
    }
    const bytes = readFileSync(file);
    marks.push(sha256(bytes));
    const text = SCRIPT.test(file) || entries.includes(file) ? bytes.toString() : "";
    const specifiers = [
      ...Array.from(text.matchAll(IMPORT), (match) => match[1]),
      ...Array.from(text.matchAll(CODE_PATH), (match) => `./${match[1]}`),
    ];
    for (const specifier of new Set(specifiers)) {
      const found = locate(specifier, file);
      if (found) files.add(found);
    }
  }
  return sha256(marks.join("\n"));
}
