// Scores every model on a split in the challenge's format: node rio.js TRAIN TEST TRUTH
import { readTrivago } from "@twosided/datasets";
import { fitSessionRecommender } from "../../dist/sessions.js";

const [train, test, truth] = await Promise.all(
  process.argv.slice(2).map((path) => readTrivago(path)),
);
const recommender = await fitSessionRecommender(train);
console.log(recommender.weights);
const { metrics, differences } = recommender.evaluate(test, { truth });
console.table(metrics.filter(({ metric }) => metric !== "listAuc"));
console.table(differences.filter(({ model }) => model === "ensemble"));
