import { serveTasks } from "@twosided/core-math";
import { regretTask } from "./study";

await serveTasks([regretTask]);
