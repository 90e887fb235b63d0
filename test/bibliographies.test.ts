import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import FIRST_RELEASE from "../packages/core-math/src/citing/first-release-papers.json";
import { bibliographySchema } from "../packages/core-math/src/citing/references";
import { ROOT, workspaces } from "../scripts/workspaces.js";

const files = workspaces
  .map(({ folder }) => join(ROOT, folder, "src/papers.ts"))
  .filter(existsSync);
const bibliographies = await Promise.all(files.map(async (file) => (await import(file)).PAPERS));

test("a key stands for one entry, field by field, in every package and release", () => {
  const entries = [FIRST_RELEASE, ...bibliographies].flatMap((papers) =>
    Object.entries(papers).map(([key, entry]) => [key, JSON.stringify(entry)]),
  );
  const lastByKey = Object.fromEntries(entries);
  expect(entries).toEqual(entries.map(([key]) => [key, lastByKey[key]]));
});

test("every entry is one that a saved result may hold", () => {
  expect(bibliographies.length).toBeGreaterThan(4);
  for (const papers of bibliographies) expect(bibliographySchema.parse(papers)).toEqual(papers);
});
