import { addPlacementFlags, withRun, type Placement } from "@twosided/cluster";
import { listFlag, numberFlag, runCommand, showProgress } from "@twosided/report/files";
import { Command } from "commander";
import { describeFinding } from "./finding";
import { renderReport } from "./report";
import { runStudy, type StudyOptions } from "./study";

const numbers = (text: string): number[] => listFlag(text).map(numberFlag);

const command = new Command("marketplace")
  .description("Plots what privacy and each ranking rule cost consumers, sellers and the platform.")
  .option("--epsilons <values>", "each seller's privacy levels (default: 10,1,0.1)", numbers)
  .option("--days <count>", "of 200 consumers each (default: 40)", numberFlag)
  .option("--replicates <count>", "markets to simulate (default: 8)", numberFlag)
  .option("--seed <integer>", "(default: 1)", numberFlag)
  .option("--out <folder>", "where the files go", "out/marketplace");

const flags = addPlacementFlags(command).parse().opts<StudyOptions & Placement & { out: string }>();
const { out, threads, queue, queueWait, checkpoints = out, ...options } = flags;
const workerModule = new URL("./worker.js", import.meta.url);
const placement = { threads, queue, queueWait, checkpoints, workerModule };

await runCommand(
  out,
  (save) =>
    withRun({ ...placement, code: import.meta.url, run: options }, async ({ executor }) => {
      const study = await runStudy({
        ...options,
        executor,
        onProgress: (progress) => showProgress({ ...progress, stage: "Simulating markets" }),
      });
      await save(() => renderReport(study), study);
      console.log(describeFinding(study.mainEffects).join("\n"));
    }),
  command,
);
