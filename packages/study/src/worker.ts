import { serveTasks } from "@twosided/core-math";
import { learningToRankModels } from "@twosided/learning-to-rank";
import { searchDemandModels } from "@twosided/search-demand";
import { welfareModels, welfareTasks } from "@twosided/welfare";
import { designModels } from "./config/portable-design";
import { predictTask } from "./demand/predict";
import { replicateSolveTask } from "./evaluate/intervals";
import { refitTask } from "./fit/bootstrap";
import { curvesTask } from "./ranking/curves";
import { platformTask } from "./ranking/platform";
import { rankerTask } from "./ranking/trained";

void serveTasks(
  [
    ...welfareTasks,
    platformTask,
    rankerTask,
    curvesTask,
    predictTask,
    refitTask,
    replicateSolveTask,
  ],
  { ...welfareModels, ...searchDemandModels, ...learningToRankModels, ...designModels },
);
