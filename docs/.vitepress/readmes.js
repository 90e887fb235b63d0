import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const DOCS = join(ROOT, "docs");

/** The README of each package and example, by its folder's name. The site shows them as quick starts. */
export const readmes = new Map(
  ["packages", "examples"]
    .flatMap((group) =>
      readdirSync(join(ROOT, group)).map((name) => [name, join(ROOT, group, name, "README.md")]),
    )
    .filter(([, file]) => existsSync(file)),
);
