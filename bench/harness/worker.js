import { serveTasks } from "@twosided/core-math";
import { searchDemandModels } from "@twosided/search-demand";
import { welfareModels, welfareTasks } from "@twosided/welfare";
import { meanOfDraws } from "../inputs/jobs.js";

await serveTasks([...welfareTasks, meanOfDraws], { ...welfareModels, ...searchDemandModels });
