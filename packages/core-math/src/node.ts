export { openCheckpoints } from "./node/checkpoints";
export type {
  CheckpointedStep,
  CheckpointOptions,
  Checkpoints,
  StepFormat,
} from "./node/checkpoints";
export { codeVersion, engineName } from "./node/code-version";
export { digest, sha256 } from "./node/digest";

// What an executor in another package is built from.
export { fromBytes, toBytes } from "./node/bytes";
export { gatherJobs } from "./parallel/executor";
export type { Jobs } from "./parallel/executor";
export { onAbort } from "./parallel/on-abort";
export { cutIntoParts } from "./parallel/parts";
export type { Part } from "./parallel/parts";
export type { Disguise } from "./parallel/portable";
export { ThreadPool } from "./parallel/thread-pool";
export type { PoolJob } from "./parallel/thread-pool";

// What a command's frame is built from.
export { giveUpCheckpoints, isDiskFull } from "./node/checkpoint-folder";
export { reportFailure, withoutLogins } from "./node/failure";
export { markName, markOwner } from "./node/presence";
