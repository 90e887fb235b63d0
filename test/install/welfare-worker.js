import { serveTasks } from "@twosided/core-math";
import { welfareModels, welfareTasks } from "@twosided/welfare";

await serveTasks(welfareTasks, welfareModels);
