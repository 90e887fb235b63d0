import { serveTasks } from "@twosided/core-math";
import { searchDemandTasks } from "../dist/index.js";

await serveTasks(searchDemandTasks);
