import { formatSubmission } from "@twosided/learning-to-rank/sessions";
import { numberFlag, runCommand, showProgress } from "@twosided/report/files";
import { Command } from "commander";
import { climbLadder, type LadderOptions } from "./ladder";
import { renderReport, renderText } from "./report";

const command = new Command("session-recommender")
  .description("Compares session recommenders, from popularity to an ensemble.")
  .argument("[log]", "events in the RecSys 2019 challenge's format (default: simulate them)")
  .option("--test <file>", "later events; their empty clickouts go to submission.csv")
  .option("--truth <file>", "the answers to those (default: score the last fifth of the log)")
  .option("--items <file>", "the items' properties")
  .option("--sessions <count>", "how many to simulate (default: 5000)", numberFlag)
  .option("--seed <integer>", "(default: 1)", numberFlag)
  .option("--threads <count>", "(default: one for each core)", numberFlag)
  .option("--out <folder>", "where the files go", "out/session-recommender")
  .parse();

const { out, ...flags } = command.opts<LadderOptions & { out: string }>();

await runCommand(
  out,
  async (save) => {
    const ladder = await climbLadder({
      ...flags,
      log: command.args[0],
      onProgress: showProgress,
    });
    console.log(`${renderText(ladder)}\n`);
    const { recommendations, ...results } = ladder;
    await save(() => renderReport(ladder), results, {
      ...(recommendations.length > 0 && { "submission.csv": formatSubmission(recommendations) }),
    });
  },
  command,
);
