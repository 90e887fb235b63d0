// Propensities and comparisons on simulated click logs, against the truth, over many seeds.
// Usage: node bench/click-logs.js [only the logs whose names hold this]
import { findRoot, mean, Random } from "@twosided/core-math";
import { compareRankers, estimatePropensities } from "../dist/index.js";
import { CLICKS, simulateClickLog, trueMetric } from "../test/simulate-clicks.js";

const [only = ""] = process.argv.slice(2);
const KNOWN = Array.from({ length: 10 }, (_, n) => 1 / (n + 1));
const ESTIMATED = {
  randomOrder: { randomOrder: "isRandom" },
  product: { product: "product" },
  features: { features: ["good", "promo"] },
};
const LOGS = {
  plain: { runs: 400 },
  "graded, scrolling": { runs: 400, searches: 1000, browsing: "scroll", label: "grade" },
  "appeal drifts": { drift: 1 },
  "unlogged trait": { secret: 0.7 },
  "features interact": { appealOf: ({ good, promo }) => good + 0.5 * good * promo - 1 },
  cascade: { browsing: "cascade" },
};

/** A ranker that owes nothing to the logged order: true appeal, blurred. */
function blurred(log, blur, seed) {
  const random = Random.fromSeed(seed, "blur");
  return log.appeal.map((appeal) => Math.log(appeal) + blur * random.normal());
}

function unlessRefused(run) {
  try {
    return run();
  } catch (error) {
    if (error.code === "not-identified") return null;
    throw error;
  }
}

const percent = (values) => (values.length > 0 ? +(100 * mean(values.map(Number))).toFixed(1) : "");

for (const [name, { runs = 50, label = "click", ...changes }] of Object.entries(LOGS)) {
  if (!name.includes(only)) continue;
  const design = { searches: 2000, randomShare: 0.2, ...changes };
  const large = simulateClickLog({ ...design, searches: 50_000, seed: 0 });
  const today = trueMetric(large, large.old);
  const blur = findRoot((x) => trueMetric(large, blurred(large, x, 0)) / today - 1.05, {
    lower: 0,
    upper: 20,
    tolerance: 1e-3,
  });
  const gap = 0.05 * today;
  const found = {};
  for (let seed = 1; seed <= runs; seed++) {
    const log = simulateClickLog({ ...design, seed });
    const scores = blurred(log, blur, seed);
    const roles = { ...CLICKS, label };
    for (const [way, propensities] of Object.entries({ raw: null, known: KNOWN, ...ESTIMATED })) {
      const correction = propensities ? { propensities } : { slot: undefined };
      const options = { ...roles, ...correction, replicates: 500, seed };
      (found[way] ??= []).push(
        unlessRefused(() => ({
          comparison: compareRankers(log, scores, log.old, options),
          slots:
            way in ESTIMATED
              ? estimatePropensities(log, { ...roles, ...propensities }).slots.slice(1)
              : [],
        })),
      );
    }
  }
  console.log(`${name}: ${design.searches} searches, ${runs} runs; all figures are percentages`);
  const rows = Object.entries(found).map(([way, all]) => {
    const answered = all.filter(Boolean);
    const comparisons = answered.map(({ comparison }) => comparison);
    const slots = answered.flatMap((run) => run.slots);
    const row = {
      refused: percent(all.map((run) => !run)),
      "picks the better": percent(comparisons.map(({ difference }) => difference > 0)),
      "gain found": percent(comparisons.map(({ difference, second }) => difference / second)),
      covers: percent(comparisons.map(({ lower, upper }) => lower <= gap && gap <= upper)),
      "slots covered": percent(
        slots.map((one) => one.lower <= 1 / one.slot && 1 / one.slot <= one.upper),
      ),
      "error in slot 10": percent(
        slots.filter(({ slot }) => slot === 10).map(({ estimate }) => 10 * estimate - 1),
      ),
    };
    return [way, row];
  });
  console.table(Object.fromEntries(rows));
}
