// Usage: node bench/accuracy.js [seed...]
import { formatTable } from "@twosided/report";
import { runStudy } from "../dist/index.js";
import { scoreStudy } from "./score.js";

const seeds = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [41, 42, 43, 44, 45];
const rows = [];
for (const seed of seeds) {
  rows.push({ seed, ...scoreStudy(await runStudy(null, { seed })) });
  console.error(JSON.stringify(rows.at(-1)));
}
console.log(formatTable(rows, { format: "markdown" }));
