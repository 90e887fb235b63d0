import { serveTasks } from "@twosided/core-math";
import { rankerTasks } from "../dist/index.js";

await serveTasks(rankerTasks);
