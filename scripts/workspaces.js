import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

export const root = readJson(ROOT, "package.json");

/** Each workspace's package.json, with its `folder` from the root. */
export const workspaces = root.workspaces
  .map(dirname)
  .flatMap((parent) => readdirSync(join(ROOT, parent)).map((name) => `${parent}/${name}`))
  .filter((folder) => existsSync(join(ROOT, folder, "package.json")))
  .map((folder) => ({ ...readJson(ROOT, folder, "package.json"), folder }));

export const published = workspaces.filter((workspace) => !workspace.private);

/** The names under which users import a package. */
export function entriesOf({ name, exports }) {
  return Object.keys(exports)
    .filter((path) => path !== "./package.json")
    .map((path) => name + path.slice(1));
}
