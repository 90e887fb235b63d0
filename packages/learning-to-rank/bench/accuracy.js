// NDCG@10 over five seeds, scored as LightGBM scores it: node bench/accuracy.js [case]
import { mean, standardDeviation } from "@twosided/core-math";
import { expediaFolds, meanNdcg, mq2008Folds } from "../test/real-data.js";

/** @param optionsFor what to make of the features that move with price */
async function studyCase(optionsFor) {
  const { hotelFeatures, rankerSettings } = await import("@twosided/hotel-study");
  let monotone;
  const data = await expediaFolds((log) => {
    const { table, levels, ...constraints } = hotelFeatures(log);
    ({ monotone } = constraints);
    return Object.fromEntries(levels["most-personalized"].map((name) => [name, table[name]]));
  });
  const searches = new Set(data.folds[0].train.query).size;
  return {
    ...data,
    options: { ...rankerSettings(searches), ...optionsFor(monotone) },
  };
}

const CASES = {
  expedia: expediaFolds,
  mq2008: mq2008Folds,
  study: () => studyCase((monotone) => ({ logPriceFeatures: Object.keys(monotone) })),
  "study-steps": () => studyCase((monotone) => ({ monotone })),
};
for (const name of process.argv[2] ? [process.argv[2]] : Object.keys(CASES)) {
  const data = await CASES[name]();
  const bySeed = [];
  const before = process.cpuUsage();
  for (const seed of [1, 2, 3, 4, 5]) bySeed.push(await meanNdcg(data, { ...data.options, seed }));
  console.log(
    `${name}: ${mean(bySeed).toFixed(4)} (sd over seeds ${standardDeviation(bySeed).toFixed(4)}),`,
    `${(process.cpuUsage(before).user / 1e6).toFixed(1)} s of CPU`,
  );
}
