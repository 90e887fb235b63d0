import { serveTasks } from "@twosided/core-math";
import { searchDemandModels } from "@twosided/search-demand";
import { welfareModels, welfareTasks } from "@twosided/welfare";

await serveTasks(welfareTasks, { ...welfareModels, ...searchDemandModels });
