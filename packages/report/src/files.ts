export { reportFailure } from "@twosided/core-math/node";
export { jsonFile, listFlag, numberFlag, runCommand, showProgress } from "./output/command";
export type { SaveStudy } from "./output/command";
export { flagsOf, inFlags, reportFailureIn } from "./output/flags";
export type { FlagOwner, Flags } from "./output/flags";
export type { Files } from "./output/run-folder";
export { prepareFolder, saveRun } from "./output/save-run";
export type { RunFiles, SavedRun } from "./output/save-run";
export { writeOutputs } from "./output/write";
