import { addPlacementFlags, withRun, type Placement } from "@twosided/cluster";
import { listFlag, numberFlag, runCommand } from "@twosided/report/files";
import { Command } from "commander";
import { renderReport, renderText } from "./report";
import { runStudy, type StudyOptions } from "./study";

const command = new Command("private-pricing")
  .description("Plots what privacy and fairness cost a seller, and audits the privacy.")
  .argument("[sales]", "past sales to fit demand to (default: simulated demand)")
  .option("--demand <column>", "whether each customer bought")
  .option(
    "--bought <values>",
    "the values of that column that mean a purchase (default: 1)",
    listFlag,
  )
  .option("--price <column>", "the price that she saw")
  .option("--features <columns>", "other numeric columns, separated by commas", listFlag)
  .option("--categories <columns>", "columns of labels, such as a region", listFlag)
  .option("--customer <column>", "whose row it is, if anyone has several")
  .option("--customers <count>", "how many to simulate (default: 30000)", numberFlag)
  .option("--replicates <count>", "of each policy (default: 2)", numberFlag)
  .option("--trials <count>", "for each audit (default: 1000)", numberFlag)
  .option("--seed <integer>", "(default: 1)", numberFlag)
  .option("--out <folder>", "where the files go", "out/private-pricing");
addPlacementFlags(command).parse();

const flags = command.opts<StudyOptions & Placement & { out: string }>();
const { out, threads, queue, queueWait, checkpoints = out, ...chosen } = flags;
const options = { ...chosen, sales: command.args[0] };
const run = {
  threads,
  queue,
  queueWait,
  checkpoints,
  workerModule: new URL("worker.js", import.meta.url),
  code: import.meta.url,
  run: { study: "private-pricing", ...options },
  onResumed: (jobs: number) => console.error(`Reused ${jobs} runs of an earlier attempt`),
};

await runCommand(
  out,
  (save) =>
    withRun(run, async ({ executor }) => {
      const study = await runStudy(options, executor);
      console.log(`${renderText(study)}\n`);
      await save(() => renderReport(study), study);
    }),
  command,
);
