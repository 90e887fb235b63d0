import { readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { format, resolveConfig } from "prettier";
import { renderResults } from "./page.js";

const RESULTS = fileURLToPath(new URL("../results.jsonl", import.meta.url));
const PAGE = fileURLToPath(new URL("../../docs/performance.md", import.meta.url));
const MARK = "<!-- `npm run bench` writes everything below this line. -->";

/** The latest result for each size of each case that still exists, in the order of the cases. */
export function mergeResults(cases, results) {
  return cases.flatMap(({ name, sizes }) =>
    sizes.flatMap(
      (size) => results.findLast((one) => one.name === name && one.size === size) ?? [],
    ),
  );
}

const rounded = (key, value) =>
  typeof value === "number" && key !== "size" ? Number(value.toPrecision(4)) : value;

/** Adds a result to those stored, and writes the page's tables from them all. */
export async function publish(cases, result) {
  const stored = readFileSync(RESULTS, "utf8").split("\n").filter(Boolean).map(JSON.parse);
  const results = mergeResults(cases, [...stored, JSON.parse(JSON.stringify(result, rounded))]);
  const [prose] = readFileSync(PAGE, "utf8").split(MARK);
  const page = `${prose}${MARK}\n\n${renderResults(cases, results)}`;
  await writeFile(RESULTS, results.map((one) => `${JSON.stringify(one)}\n`).join(""));
  await writeFile(PAGE, await format(page, { ...(await resolveConfig(PAGE)), filepath: PAGE }));
}
