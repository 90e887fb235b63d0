import { serveTasks } from "@twosided/core-math";
import { learningToRankModels } from "@twosided/learning-to-rank";
import { searchDemandModels } from "@twosided/search-demand";
import { welfareModels, welfareTasks } from "@twosided/welfare";
import { designModels } from "./config/portable-design";
import { predictTask } from "./demand-checks";
import { replicateStudyTask } from "./intervals";
import { platformTask } from "./platform";
import { rankerTask } from "./rankers";
import { traceTask } from "./score-curves";

void serveTasks(
  [...welfareTasks, platformTask, rankerTask, traceTask, predictTask, replicateStudyTask],
  {
    ...welfareModels,
    ...searchDemandModels,
    ...learningToRankModels,
    ...designModels,
  },
);
