import { readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { format, resolveConfig } from "prettier";
import { renderResults, renderSummary } from "./page.js";

const RESULTS = fileURLToPath(new URL("../results.jsonl", import.meta.url));
const pageAt = (name) => fileURLToPath(new URL(`../../docs/${name}`, import.meta.url));
const SUMMARY = /(?<=<!-- `npm run bench` writes from here -->).*(?=<!-- to here -->)/s;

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

async function writePage(filepath, text) {
  await writeFile(filepath, await format(text, { ...(await resolveConfig(filepath)), filepath }));
}

/** Adds results to those stored, and writes the timings and their summary from them all. */
export async function publish(cases, ...fresh) {
  const stored = readFileSync(RESULTS, "utf8").split("\n").filter(Boolean).map(JSON.parse);
  const results = mergeResults(cases, [...stored, ...JSON.parse(JSON.stringify(fresh, rounded))]);
  await writeFile(RESULTS, results.map((one) => `${JSON.stringify(one)}\n`).join(""));
  await writePage(pageAt("timings.md"), renderResults(cases, results));
  const overview = pageAt("performance.md");
  const summary = `\n\n${renderSummary(results)}\n\n`;
  await writePage(overview, readFileSync(overview, "utf8").replace(SUMMARY, summary));
}
