import { listFlag, numberFlag } from "@twosided/report/files";
import type { Command } from "commander";

/** A list of markets, or the word for every one. */
export function marketsFlag(text: string): string[] | "all" {
  return text === "all" ? text : listFlag(text);
}

/** The flags of every command that reads a log. */
export function addLogFlags(command: Command): Command {
  return command
    .option(
      "--min-price <amount>",
      "set aside searches that show a lower price (default: the config's)",
      numberFlag,
    )
    .option(
      "--max-price <amount>",
      "set aside searches that show a higher price (default: the config's)",
      numberFlag,
    )
    .option(
      "--date-order <order>",
      "day-first, month-first or year-first, if the dates do not show it",
    )
    .option("--decimal <mark>", '"." or ",", if the numbers do not show it')
    .optionsGroup("The model:")
    .option(
      "--commission <share>",
      "the platform's share of revenue today (default: the config's, or 0.1)",
      numberFlag,
    )
    .option(
      "--click-rate <share>",
      "the share of all searches with a click, if the log keeps only those",
      numberFlag,
    )
    .option("--lambda <share>", "hold the visible share of match quality at this value", numberFlag)
    .option(
      "--draws <count>",
      "simulated consumers over all solved markets (default: 3200)",
      numberFlag,
    )
    .option("--seed <integer>", "seed of every random draw (default: 1)", numberFlag);
}

/** The flags of every command that evaluates policies. */
export function addResultFlags(command: Command): Command {
  return command
    .option(
      "--intervals <method>",
      "for the 90% intervals: linear (default), covariance, bootstrap or none",
    )
    .option(
      "--replicates <count>",
      "replicates behind the intervals (default: 24 if linear, else 39)",
      numberFlag,
    )
    .option(
      "--smoothing <width>",
      "width in log price over which a score's steps are smoothed (default: from the log)",
      numberFlag,
    );
}
