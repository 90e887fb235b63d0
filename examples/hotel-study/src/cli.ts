#!/usr/bin/env node
import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { addPlacementFlags } from "@twosided/cluster";
import { TwosidedError } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { reportFailure, writeOutputs } from "@twosided/report/files";
import { Command, InvalidArgumentError, Option } from "commander";
import { version } from "../package.json";
import { EXPEDIA } from "./config/expedia";
import { CONFIG_HELP } from "./config/help";
import { readConfig } from "./config/read-config";
import {
  checkLog,
  exportResults,
  renderCheck,
  renderReport,
  renderText,
  runStudy,
  type ExportOptions,
  type StudyOptions,
  type StudyResults,
} from "./index";
import { STUDIES } from "./options";
import { EXPORT_FORMATS, exportSchema } from "./report/export";
import { writeExports } from "./report/write-exports";

function number(text: string): number {
  if (text.trim() === "" || Number.isNaN(Number(text)))
    throw new InvalidArgumentError("It must be a number.");
  return Number(text);
}

function list(text: string): string[] {
  return text.split(",").map((item) => item.trim());
}

type Flags = StudyOptions & {
  out: string;
  export?: ExportOptions["formats"];
  from?: string;
  check?: true;
  printConfig?: true;
  searches?: number;
  priceWeight?: number;
  heterogeneity?: number;
};

async function readResults(path: string): Promise<StudyResults> {
  try {
    const results = JSON.parse(await readFile(path, "utf8"));
    if (!results?.data?.words || !results.welfare) throw new Error("It is not a study's results.");
    return results;
  } catch (error) {
    const message = `${path}: The file cannot be read. ${(error as Error).message}`;
    throw new TwosidedError("unreadable-file", message, { cause: error });
  }
}

/** Writes `first` before the report is drawn, so that a fault in the drawing loses nothing. */
async function publish(
  results: StudyResults,
  first: Record<string, string>,
  out: string,
  formats: ExportOptions["formats"],
): Promise<void> {
  const paths = [
    ...(await writeOutputs(out, first)),
    ...(await writeOutputs(out, { "report.html": renderReport(results) })),
  ];
  const exports = exportResults(results, { formats });
  const left = await writeExports(out, exports);
  if (formats?.length) paths.push(`${Object.keys(exports).length} tables and charts beside it`);
  console.log(`\n${renderText(results)}\n\nWrote ${paths.join(" and ")}`);
  if ("results.json" in first && left.length > 0)
    console.log(`Left from an earlier study, and not renewed: ${left.join(", ")}`);
}

async function run(file: string | undefined, flags: Flags, command: Command): Promise<void> {
  const { out, export: formats = [], from, check, printConfig, ...rest } = flags;
  const { searches, priceWeight, heterogeneity, ...options } = rest;
  if (printConfig) {
    const { stringify } = await import("yaml");
    const config = options.config === undefined ? EXPEDIA : await readConfig(options.config);
    return console.log(stringify(config).trimEnd());
  }
  if (check) {
    if (file === undefined) command.error("Error: --check needs the log's file.");
    return console.log(renderCheck(await checkLog(file, options)));
  }
  if (from && file !== undefined) command.error("Error: --from takes the place of the log's file.");

  // A wrong format, or a folder that cannot be made, is reported now and not after the study.
  parseOptions("--export", exportSchema, { formats });
  if (from) {
    // The default folder may hold another study, whose report must go on matching its results.
    const folder = command.getOptionValueSource("out") === "default" ? dirname(from) : out;
    return publish(await readResults(from), {}, folder, formats);
  }
  await writeOutputs(out, {});
  const simulation = { searches, priceWeight, heterogeneity };
  await runStudy(file, {
    ...options,
    ...(Object.values(simulation).some((value) => value !== undefined) && { simulation }),
    checkpoints: options.checkpoints ?? out,
    onProgress: ({ stage }) =>
      console.error(`[${(performance.now() / 1000).toFixed(0).padStart(3)} s] ${stage}`),
    onResults: (results) =>
      publish(results, { "results.json": `${JSON.stringify(results, null, 2)}\n` }, out, formats),
  });
}

const command = new Command("hotel-study")
  .description(
    "Measures who gains from personalised rankings in a marketplace, with and without repricing.",
  )
  .version(version)
  .argument("[file]", "a click log: CSV, Parquet or Arrow, gzipped or not (default: simulate one)")
  .option("--out <folder>", "where report.html and results.json go", "out")
  .option("--export <formats>", `also write tables and charts: ${EXPORT_FORMATS.join(",")}`, list)
  .addOption(
    new Option("--from <results.json>", "report and export a finished study again").conflicts([
      "check",
      "config",
    ]),
  )
  .option("--seed <integer>", "seed of every random draw (default: 1)", number)

  .optionsGroup("The log:")
  .option("--config <file>", "what the log's columns mean (default: Expedia's format)")
  .option("--check", "validate the log and config, and say what each step will have; fit nothing")
  .option("--print-config", "print the config, and stop")
  .option(
    "--destinations <ids>",
    "comma-separated values of the market column to reprice (default: the largest)",
    list,
  )
  .option(
    "--min-price <amount>",
    "set aside searches that show a lower price (default: the config's; Expedia's is 10)",
    number,
  )
  .option(
    "--max-price <amount>",
    "set aside searches that show a higher price (default: the config's; Expedia's is 1000)",
    number,
  )
  .option("--date-order <order>", "day-first or month-first, if the dates do not show it")
  .option("--decimal <mark>", '"." or ",", if the numbers do not show it')
  .optionsGroup("The model:")
  .option("--commission <share>", "the platform's share of revenue (default: 0.1)", number)
  .option(
    "--click-rate <share>",
    "the share of all searches with a click, if the log keeps only those",
    number,
  )
  .option("--lambda <share>", "hold the visible share of match quality at this value", number)
  .option(
    "--smoothing <width>",
    "width in log price over which rankers are smoothed (default: 0.4)",
    number,
  )
  .option(
    "--draws <count>",
    "simulated consumers over all repriced markets (default: 3200)",
    number,
  )
  .optionsGroup("Further results:")
  .option("--intervals <method>", "add 90% intervals: bootstrap, or the quicker covariance")
  .option("--replicates <count>", "replicates behind the intervals (default: 39)", number)
  .option("--studies <names>", `comma-separated, from: ${STUDIES.join(", ")}`, list)
  .optionsGroup("The simulated market:")
  .option("--searches <count>", "(default: 45000)", number)
  .option(
    "--price-weight <factor>",
    "multiplies the default ranking's weight on price (default: 1)",
    number,
  )
  .option("--heterogeneity <factor>", "multiplies the spread of tastes (default: 1)", number);

addPlacementFlags(command)
  .addHelpText("after", CONFIG_HELP)
  .action(run)
  .parseAsync()
  .catch(reportFailure);
