export { cite } from "@twosided/core-math";
export { addPlacementFlags } from "./flags";
export { queueExecutor, startWorker } from "./open";
export type { QueueOptions, WorkerOptions } from "./options";
export { placementOptions, withRun } from "./run";
export type { Placement, Run, WithRunOptions } from "./run";
export type { QueueWorker } from "./worker";
