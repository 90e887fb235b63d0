import { serveTasks } from "@twosided/core-math";
import { marketTask } from "./replicate";

await serveTasks([marketTask]);
