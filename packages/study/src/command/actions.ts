import { writeFile } from "node:fs/promises";
import { TwosidedError } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { readTable } from "@twosided/datasets";
import type { Command } from "commander";
import { flagsOf, jsonFile, prepareFolder, saveRun, showProgress } from "@twosided/report/files";
import { checkMarketplace } from "../check";
import { fitMarketplace } from "../fit/fit";
import { loadMarketplace } from "../marketplace";
import {
  evaluateSchema,
  fitSchema,
  type EvaluateOptions,
  type MarketplaceOptions,
} from "../options";
import { adviceInFlags } from "../report/advice";
import { exportResults, exportSchema, type ExportOptions } from "../report/export";
import { renderReport } from "../report/html";
import { renderCheck, renderEstimates, renderText } from "../report/text";
import { asFiles, fitTables, resultTables, type TABLE_FORMATS } from "../report/tidy";
import type { MarketplaceResults } from "../results";
import { recorded, withStudyRun } from "../run";
import { draftConfig } from "./draft";
import { parseResults, readPolicies, readSavedFile } from "./files";

export const MARKETPLACE = "marketplace.json";
const RESULTS = "results.json";

export interface Output {
  out?: string;
  format: (typeof TABLE_FORMATS)[number];
}

function reportFor({ parent }: Command, results: MarketplaceResults): string {
  return renderReport(adviceInFlags(results, parent ? flagsOf(parent) : {}));
}

export async function init(
  log: string,
  { out, decimal }: { out?: string; decimal?: "." | "," },
): Promise<void> {
  const draft = draftConfig(await readTable(log, { decimal, compact: true }));
  if (out === undefined) return void process.stdout.write(draft);
  try {
    await writeFile(out, draft, { flag: "wx" });
  } catch (error) {
    const message = `${out} was not written, and no file is ever replaced. ${(error as Error).message}`;
    throw new TwosidedError("invalid-option", message);
  }
  console.log(`Wrote ${out}. Check it, then run: twosided check ${log} --config ${out}`);
}

export async function check(log: string, options: MarketplaceOptions): Promise<void> {
  console.log(renderCheck(await checkMarketplace(log, options)));
}

export async function fit(
  log: string,
  { out = "out", format, ...flags }: MarketplaceOptions & Output,
): Promise<void> {
  const options = { checkpoints: out, ...flags, onProgress: showProgress };
  parseOptions("fit", fitSchema, options);
  await prepareFolder(out);
  await withStudyRun(options, ["fit", log, recorded(options)], async (run) => {
    const marketplace = await fitMarketplace(log, { ...options, run });
    console.log(`\n${renderEstimates(marketplace.estimates)}\n`);
    await saveRun(out, {
      results: { [MARKETPLACE]: JSON.stringify(marketplace) },
      derived: () => asFiles(fitTables(marketplace), format),
    });
  });
}

export async function evaluate(
  place: string,
  file: string | undefined,
  { out, format, ...flags }: EvaluateOptions & Output,
  command: Command,
): Promise<void> {
  parseOptions("evaluate", evaluateSchema, flags);
  const {
    value: marketplace,
    text,
    folder,
  } = await readSavedFile(place, MARKETPLACE, loadMarketplace);
  const policies = file === undefined ? undefined : await readPolicies(file, marketplace.config);
  if (Object.keys(policies ?? marketplace.config.policies ?? {}).length === 0) {
    const problem =
      "There is no policy to evaluate. Name a file of policies, or fit with a config that has some.";
    throw new TwosidedError("invalid-option", problem);
  }
  const into = out ?? folder;
  const options = { checkpoints: into, ...flags, onProgress: showProgress };
  await prepareFolder(into);
  await withStudyRun(
    options,
    ["evaluate", place, recorded({ ...options, policies })],
    async (run) => {
      const evaluation = await marketplace.evaluate(policies, { ...options, run });
      console.log(`\n${renderText(evaluation)}\n`);
      await saveRun(into, {
        basedOn: { [MARKETPLACE]: text },
        results: { [RESULTS]: jsonFile({ ...evaluation, rows: undefined }) },
        derived: async () => ({
          ...(await asFiles(resultTables(evaluation), format)),
          "report.html": reportFor(command, evaluation),
        }),
      });
    },
  );
}

export async function report(
  place: string,
  { out, export: formats = [] }: { out?: string; export?: ExportOptions["formats"] },
  command: Command,
): Promise<void> {
  parseOptions("--export", exportSchema, { formats });
  const { value: results, text, folder } = await readSavedFile(place, RESULTS, parseResults);
  console.log(`${renderText(results)}\n`);
  await saveRun(out ?? folder, {
    results: { [RESULTS]: text },
    derived: () => ({
      "report.html": reportFor(command, results),
      ...exportResults(results, { formats }),
    }),
  });
}
