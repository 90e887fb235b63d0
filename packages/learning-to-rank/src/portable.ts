import type { ModelBuilders } from "@twosided/core-math";
import { curveRankerModels } from "./market/curve-ranker";
import { loadFoldRankers } from "./model/fold-rankers";
import { loadRanker } from "./model/ranker";
import { loadPlatformModel } from "./platform/model";

/** For `serveTasks`, to rebuild this package's rankers on a worker. */
export const learningToRankModels: ModelBuilders = {
  ...curveRankerModels,
  "twosided/tree-ranker": loadRanker,
  "twosided/fold-rankers": loadFoldRankers,
  "twosided/platform-model": loadPlatformModel,
};
