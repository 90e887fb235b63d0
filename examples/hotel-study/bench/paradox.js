// Usage: node bench/paradox.js [--estimates] [seed...]
// The market is calibrated to Kaye's result, on seeds below 100. This tests the method, not his claim.
import { parseArgs } from "node:util";
import { formatTable } from "@twosided/report";
import { fitMarketplace } from "@twosided/study";
import { runStudy, simulateMarket } from "../dist/index.js";

const LEVELS = ["features", "query", "personalized", "most-personalized"];
/** The signs that Table 5 has at every level. */
const SIGNS = {
  quantityChange: -1,
  profitChange: 1,
  consumerSurplusChange: -1,
  choiceUtilityChange: -1,
  searchCostChange: 1,
};

function scoreTable(rows, pricing) {
  const at = (ranker, wanted = pricing) =>
    rows.find((row) => row.ranker === ranker && row.pricing === wanted);
  const baseline = at("baseline");
  const headline = at("most-personalized");
  const percent = (amount, base = baseline.revenue) => ((100 * amount) / base).toFixed(1);
  const surplus = (ranker) => at(ranker).consumerSurplusChange;
  const wrong = LEVELS.flatMap((level) =>
    Object.keys(SIGNS).flatMap((key) =>
      Math.sign(at(level)[key]) === SIGNS[key] ? [] : `${level} ${key}`,
    ),
  );
  return {
    pricing,
    status: headline.status,
    price: Math.round(baseline.revenue / baseline.quantity),
    fixed: percent(at("most-personalized", "fixed").consumerSurplusChange),
    repriced: LEVELS.map((level) => percent(surplus(level))).join(" "),
    personalisation: percent(surplus("most-personalized") - surplus("features")),
    quantity: percent(headline.quantityChange, baseline.quantity),
    profit: percent(headline.profitChange, baseline.profit),
    revenue: percent(headline.revenueChange),
    wrongSigns: wrong.join(", ") || "none",
  };
}

const simulation = { market: "paradox" };

/** The true table alone takes a small part of a study's time, since only the rankers are fitted. */
async function trueTable(seed) {
  const { log, config, truth } = await simulateMarket({ seed, simulation });
  const { demand, ranking, costCurve, baseCost } = truth;
  const known = { config, demand, ranking, costCurve, costs: "baseCost", seed };
  const marketplace = await fitMarketplace({ ...log, baseCost }, known);
  const pricing = ["fixed", "cost-curve"];
  const { rows } = await marketplace.evaluate(undefined, {
    pricing,
    sensitivity: false,
    intervals: "none",
  });
  return [{ seed, table: "truth", ...scoreTable(rows, "cost-curve") }];
}

async function bothTables(seed) {
  const { welfare, truth, why } = await runStudy(null, { seed, simulation });
  return [
    { seed, table: "truth", ...scoreTable(truth.welfare, "cost-curve") },
    { seed, table: "estimate", ...scoreTable(welfare, why.pricing) },
  ];
}

const { values, positionals } = parseArgs({
  options: { estimates: { type: "boolean" } },
  allowPositionals: true,
});
const rows = [];
for (const seed of positionals.length > 0 ? positionals.map(Number) : [911, 912, 913, 914, 915]) {
  const found = await (values.estimates ? bothTables : trueTable)(seed);
  console.error(JSON.stringify(found));
  rows.push(...found);
}
console.log(formatTable(rows, { format: "markdown" }));
