#!/usr/bin/env node
import { addPlacementFlags } from "@twosided/cluster";
import { flagsOf, listFlag, numberFlag, reportFailureIn } from "@twosided/report/files";
import { Command, Option } from "commander";
import { version } from "../package.json";
import { check, evaluate, fit, init, report } from "./command/actions";
import { boundsFlag, design } from "./command/design";
import { addLogFlags, addResultFlags, marketsFlag } from "./command/flags";
import { CONFIG_HELP } from "./config/help";
import { OUTCOMES, REPRICINGS } from "./design/schema";
import { EXPORT_FORMATS } from "./report/export";
import { TABLE_FORMATS } from "./report/tidy";

const LOG = "a click log, with a row for each product shown in a search";

const program = new Command("twosided")
  .description("Fits a marketplace to its click log, then measures who gains from any policy.")
  .version(version)
  .addHelpText("after", CONFIG_HELP);

function tableFormat(): Option {
  return new Option("--format <format>", "of the tables").choices(TABLE_FORMATS).default("csv");
}

function readingLog(command: Command): Command {
  command
    .argument("<log>", LOG)
    .requiredOption("--config <file>", "what the log's columns mean; `twosided init` drafts one")
    .option(
      "--destinations, --markets <ids>",
      'the values of the market column to solve, with commas, or "all" (default: all, or a sample that stands for all)',
      marketsFlag,
    )
    .addOption(
      new Option(
        "--market-limit <count>",
        "the most markets to solve; a log with more is sampled (default: 64)",
      )
        .argParser(numberFlag)
        .conflicts("markets"),
    )
    .option(
      "--levels <names>",
      'the levels at which to train new rankers, or "none" (default: all four)',
      (text) => (text === "none" ? [] : listFlag(text)),
    )
    .option(
      "--keep <columns>",
      "keep only these for later policies, beside the config's (default: all)",
      listFlag,
    );
  return addLogFlags(command)
    .option(
      "--costs <formula>",
      "the column, or a formula, of marginal costs (default: read off the prices)",
    )
    .option(
      "--bootstrap <count>",
      "estimate again this many times, for bootstrap intervals",
      numberFlag,
    );
}

program
  .command("init")
  .description("draft a config from a log's columns")
  .argument("<log>", LOG)
  .option("--out <file>", "a new file for the draft (default: print it)")
  .option("--decimal <mark>", '"." or ",", if the numbers do not show it')
  .action(init);

readingLog(program.command("check"))
  .description("validate a log, its config and its policies; fit nothing")
  .action(check);

const fitting = program
  .command("fit")
  .description("estimate demand, today's ranking and costs, and save them")
  .option("--out <folder>", "where marketplace.json and the tables go", "out")
  .addOption(tableFormat());
addPlacementFlags(readingLog(fitting)).action(fit);

const evaluating = program
  .command("evaluate")
  .description("measure who gains from each policy")
  .argument("<marketplace>", "the folder that `fit` wrote, or its marketplace.json")
  .argument("[policies]", "a YAML or JSON file of policies by name (default: the config's)")
  .option("--out <folder>", "where the results go (default: beside the marketplace)")
  .addOption(tableFormat())
  .option("--pricing <names>", "any of fixed, constant-cost, cost-curve (default: all)", listFlag)
  .option(
    "--headline <policy>",
    "the policy that the report follows in detail (default: the first)",
  )
  .option("--no-sensitivity", "do not solve the headline again at half and twice its noise");
addPlacementFlags(addResultFlags(evaluating)).action(evaluate);

const designing = program
  .command("design")
  .description("search for the best ranking once sellers have repriced")
  .argument("<marketplace>", "the folder that `fit` wrote, or its marketplace.json")
  .argument("[problem]", "a YAML or JSON file with the goal and the family of rankers")
  .option("--out <folder>", "where the results go (default: `design`, beside the marketplace)")
  .addOption(tableFormat())
  .addOption(
    new Option("--maximise <outcome>", "(default: the file's, or consumerSurplus)").choices(
      OUTCOMES,
    ),
  )
  .option(
    "--at-least <bounds>",
    "the lowest changes allowed, such as platformRevenue=0,classProfit=-0.05",
    boundsFlag,
  )
  .addOption(
    new Option("--pricing <name>", "(default: the curve, unless it is in doubt)").choices(
      REPRICINGS,
    ),
  )
  .option("--rounds <count>", "rounds of search after the first (default: 8)", numberFlag)
  .option(
    "--search-markets <count>",
    "markets on which rankers are tried (default: 12)",
    numberFlag,
  )
  .option(
    "--caution <errors>",
    "standard errors by which a constraint must be cleared (default: 1.5)",
    numberFlag,
  )
  .option("--intervals <method>", "linear (default) or none")
  .option("--replicates <count>", "replicates behind the intervals (default: 24)", numberFlag)
  .option("--smoothing <width>", "as for `evaluate`", numberFlag)
  .option("--seed <integer>", "seed of the search (default: 1)", numberFlag);
addPlacementFlags(designing).action(design);

program
  .command("report")
  .description("draw the report of saved results again, and export its tables and charts")
  .argument("<results>", "the folder that `evaluate` wrote, or its results.json")
  .option("--out <folder>", "(default: beside the results)")
  .option("--export <formats>", `any of ${EXPORT_FORMATS.join(",")}`, listFlag)
  .action(report);

program.parseAsync().catch(reportFailureIn({ ...flagsOf(program), formats: "--export" }));
