import { serveTasks } from "@twosided/core-math";
import { parseBlockTask } from "./csv/parse-block";

void serveTasks([parseBlockTask]);
