import { serveTasks } from "@twosided/core-math";
import { welfareModels, welfareTasks } from "@twosided/welfare";

void serveTasks(welfareTasks, welfareModels);
