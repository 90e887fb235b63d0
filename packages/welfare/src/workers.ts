import type { ModelBuilders, Task } from "@twosided/core-math";
import { recoverTask } from "./costs/recover";
import { buildLogitDemand } from "./demand/logit";
import { buildPooledDemand } from "./demand/periods";
import { buildPinnedDemand } from "./demand/pinned";
import { solveTask } from "./equilibrium/solve";
import { buildAdjustedRanker } from "./ranking/policies";
import { buildScoreRanker } from "./ranking/score-ranker";
import { certifyTask, evidenceTask, reportTask, rootTask } from "./table/jobs";
import { linearTask } from "./table/linear/job";
import { tabulateTask } from "./table/replicate-jobs";
import { returnTask, screenTask, shortOfDrawsTask } from "./table/stability";

/** For a worker module: `serveTasks(welfareTasks, welfareModels)`. */
export const welfareTasks: readonly Task<never, unknown>[] = [
  solveTask,
  recoverTask,
  evidenceTask,
  rootTask,
  certifyTask,
  screenTask,
  shortOfDrawsTask,
  returnTask,
  reportTask,
  tabulateTask,
  linearTask,
];

/** For `serveTasks`, to rebuild this package's demand models and rankers on a worker. */
export const welfareModels: ModelBuilders = {
  "welfare/logit": buildLogitDemand,
  "welfare/periods": buildPooledDemand,
  "welfare/pinned": buildPinnedDemand,
  "welfare/adjusted-ranker": buildAdjustedRanker,
  "welfare/score-ranker": buildScoreRanker,
};
