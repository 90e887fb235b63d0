import { isMainThread } from "node:worker_threads";
import { serveTasks } from "@twosided/core-math";
import { learningToRankModels } from "../dist/index.js";

export const scoreTask = {
  name: "score",
  isLong: () => true,
  run: ({ model, rows }) => ({ isMainThread, scores: model.predict(rows) }),
};

await serveTasks([scoreTask], learningToRankModels);
