import { serveTasks } from "@twosided/core-math";
import { auditTask } from "./audits";
import { fairnessTask } from "./fairness";
import { regretTask } from "./regret";

await serveTasks([regretTask, auditTask, fairnessTask]);
