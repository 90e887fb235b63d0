import { replicateTask, serveTasks } from "@twosided/core-math";

/** It does no work, so that all of its time is the executor's. */
export const idle = replicateTask("idle", ({ outputs }) => new Float64Array(outputs));
export const echo = { name: "echo", run: ({ columns }) => columns.length };

await serveTasks([idle, echo]);
