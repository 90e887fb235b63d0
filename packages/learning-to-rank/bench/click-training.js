// How much of the true gain early stopping keeps on biased clicks, and what cross-validation chooses.
// Usage: node bench/click-training.js [runs]
import { mean } from "@twosided/core-math";
import { compareRankers, crossValidate, fitLambdaMart } from "../dist/index.js";
import { CLICKS, simulateClickLog, trueMetric } from "../test/simulate-clicks.js";

const [runs = 10] = process.argv.slice(2);
const features = ["good", "promo"];
const options = { ...CLICKS, features, threads: 1 };
const propensities = { features };
const LOGS = {
  plain: { drift: 0.5 },
  curved: { drift: 0.5, appealOf: ({ good, promo }) => good - Math.abs(promo) - 0.5 },
};

for (const [name, design] of Object.entries(LOGS)) {
  const test = simulateClickLog({ ...design, searches: 3000, seed: 0 });
  const trueClicks = (scores) => trueMetric(test, scores, (rank) => 1 / rank);
  const gainOf = (ranker) => trueClicks(ranker.predict(test)) - trueClicks(test.old);
  const kept = {};
  const choices = { "where shown": [], "by propensities": [] };
  for (let seed = 1; seed <= runs; seed++) {
    const train = simulateClickLog({ ...design, searches: 4000, seed });
    const data = simulateClickLog({ ...design, searches: 1500, seed: -seed });
    const slotless = { ...data };
    delete slotless.slot;
    const full = gainOf(await fitLambdaMart(train, options));
    for (const [way, earlyStopping] of Object.entries({
      "raw clicks": { data: slotless },
      "where shown": { data },
      "by propensities": { data, propensities },
    })) {
      const ranker = await fitLambdaMart(train, { ...options, earlyStopping });
      (kept[way] ??= []).push(gainOf(ranker) / full);
    }
    const quick = { ...options, folds: 2, trees: 100, learningRate: 0.1 };
    const corrected = await crossValidate(train, quick);
    const biased = await crossValidate(train, { ...quick, slot: undefined });
    choices["where shown"].push(corrected.ndcg > biased.ndcg);
    const compared = { ...CLICKS, propensities, replicates: 100 };
    const { difference } = compareRankers(train, corrected.scores, biased.scores, compared);
    choices["by propensities"].push(difference > 0);
  }
  console.log(`${name}: ${runs} runs`);
  const rows = Object.entries(kept).map(([way, shares]) => {
    const row = {
      "mean gain kept": +mean(shares).toFixed(3),
      least: +Math.min(...shares).toFixed(3),
      "runs in which folds prefer `slot`": choices[way]?.filter(Boolean).length ?? "",
    };
    return [way, row];
  });
  console.table(Object.fromEntries(rows));
}
