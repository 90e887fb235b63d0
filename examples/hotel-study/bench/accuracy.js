// Usage: node bench/accuracy.js [--all] [seed...]
// Studies the price-war market. With --all, each study runs again with every market solved.
import { parseArgs } from "node:util";
import { formatTable } from "@twosided/report";
import { runStudy } from "../dist/index.js";
import { scoreStudy } from "./score.js";

/** The headline's change in surplus at each pricing, in percent of revenue. */
function headlines({ welfare, headline }) {
  const baselines = welfare.filter(({ ranker }) => ranker === "baseline");
  return welfare
    .filter(({ ranker }) => ranker === headline)
    .map((row, i) => (100 * row.consumerSurplusChange) / baselines[i].revenue);
}

function gapsToAll(sampled, all) {
  const whole = headlines(all);
  return headlines(sampled)
    .map((change, i) => (change - whole[i]).toFixed(2))
    .join(" ");
}

const { values, positionals } = parseArgs({
  options: { all: { type: "boolean" } },
  allowPositionals: true,
});
const simulation = { market: "price-war" };
const rows = [];
for (const seed of positionals.length > 0 ? positionals.map(Number) : [61, 62, 63, 64, 65]) {
  const results = await runStudy(null, { seed, simulation });
  const all = values.all && (await runStudy(null, { seed, simulation, destinations: "all" }));
  rows.push({ seed, ...scoreStudy(results), ...(all && { gapsToAll: gapsToAll(results, all) }) });
  console.error(JSON.stringify(rows.at(-1)));
}
console.log(formatTable(rows, { format: "markdown" }));
