#!/usr/bin/env node
import { addPlacementFlags } from "@twosided/cluster";
import { parseOptions } from "@twosided/core-math/internal";
import {
  flagsOf,
  jsonFile,
  listFlag,
  numberFlag,
  prepareFolder,
  reportFailureIn,
  saveRun,
  showProgress,
} from "@twosided/report/files";
import { renderCheck, type ExportOptions } from "@twosided/study";
import {
  addLogFlags,
  addResultFlags,
  adviceInFlags,
  CONFIG_HELP,
  EXPORT_FORMATS,
  exportSchema,
  marketsFlag,
  parseResults,
  readSavedFile,
} from "@twosided/study/internal";
import { Command, Option } from "commander";
import { version } from "../package.json";
import { readStudyConfig, STUDIES, usualConfig, type StudyOptions } from "./options";
import { renderPaper } from "./paper/page";
import { exportResults, renderReport, renderText } from "./report/report";
import type { MarketName } from "./simulation/parameters";
import { checkLog, runStudy, type StudyResults } from "./study";

const RESULTS = "results.json";
const EXPEDIA_HELP = `

  Without a config, the log is in Expedia's format. --print-config shows that one, and a config with
  "extends: expedia" holds only what differs from it. With --paper, a config needs "extends: paper".`;

type Flags = StudyOptions & {
  out: string;
  export?: ExportOptions["formats"];
  from?: string;
  check?: true;
  printConfig?: true;
  market?: MarketName;
  searches?: number;
  priceWeight?: number;
  heterogeneity?: number;
};

async function publish(
  results: StudyResults,
  text: string,
  out: string,
  formats: ExportOptions["formats"],
): Promise<void> {
  await saveRun(out, {
    results: { [RESULTS]: text },
    derived: () => {
      console.log(`\n${renderText(results)}\n`);
      return {
        "report.html": renderReport(adviceInFlags(results, flagsOf(command))),
        ...(results.paper && { "paper.html": renderPaper(results) }),
        ...exportResults(results, { formats }),
      };
    },
  });
}

async function run(file: string | undefined, flags: Flags, command: Command): Promise<void> {
  const { out, export: formats = [], from, check, printConfig, ...rest } = flags;
  const { market, searches, priceWeight, heterogeneity, ...options } = rest;
  if (printConfig) {
    const { stringify } = await import("yaml");
    const config =
      options.config === undefined
        ? usualConfig(options)
        : await readStudyConfig(options.config, options.paper);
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
    const { value, text, folder } = await readSavedFile(from, RESULTS, parseResults<StudyResults>);
    return publish(
      value,
      text,
      command.getOptionValueSource("out") === "default" ? folder : out,
      formats,
    );
  }
  await prepareFolder(out);
  const simulation = { market, searches, priceWeight, heterogeneity };
  await runStudy(file, {
    ...options,
    ...(Object.values(simulation).some((value) => value !== undefined) && { simulation }),
    checkpoints: options.checkpoints ?? out,
    onProgress: showProgress,
    onResults: (results) => publish(results, jsonFile(results), out, formats),
  });
}

const command = new Command("hotel-study")
  .description(
    "Measures who gains from personalised rankings in a marketplace, with and without repricing.",
  )
  .version(version)
  .argument("[file]", "a click log: CSV, Parquet or Arrow, gzipped or not (default: simulate one)")
  .option("--out <folder>", "where report.html and results.json go", "out")
  .option(
    "--export <formats>",
    `also write tables and charts: ${EXPORT_FORMATS.join(",")}`,
    listFlag,
  )
  .addOption(
    new Option("--from <results.json>", "report and export a finished study again").conflicts([
      "check",
      "config",
      "paper",
    ]),
  )
  .optionsGroup("The log:")
  .option("--config <file>", "what the log's columns mean (default: Expedia's format)")
  .option("--paper", "follow Kaye's own specification, and write his tables to paper.html (slow)")
  .option("--check", "validate the log and config, and say what each step will have; fit nothing")
  .option("--print-config", "print the config, and stop")
  .option(
    "--destinations <ids>",
    'values of the market column to reprice, with commas, or "all" (default: all, or a sample that stands for all)',
    marketsFlag,
  );

addResultFlags(addLogFlags(command).optionsGroup("Further results:"))
  .option("--studies <names>", `comma-separated, from: ${STUDIES.join(", ")}`, listFlag)
  .optionsGroup("The simulated market:")
  .option(
    "--market <name>",
    "paradox, which is calibrated to Kaye's result, or price-war (default: paradox)",
  )
  .option("--searches <count>", "(default: the market's own)", numberFlag)
  .option(
    "--price-weight <factor>",
    "multiplies the default ranking's weight on price (default: 1)",
    numberFlag,
  )
  .option("--heterogeneity <factor>", "multiplies the spread of tastes (default: 1)", numberFlag);

addPlacementFlags(command)
  .addHelpText("after", CONFIG_HELP + EXPEDIA_HELP)
  .action(run)
  .parseAsync()
  .catch(
    reportFailureIn({
      ...flagsOf(command),
      markets: "--destinations",
      formats: "--export",
      simulation: "A flag of the simulated market",
    }),
  );
