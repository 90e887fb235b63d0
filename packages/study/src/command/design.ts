import { dirname, join, resolve } from "node:path";
import { TwosidedError } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import {
  jsonFile,
  listFlag,
  numberFlag,
  prepareFolder,
  saveRun,
  showProgress,
} from "@twosided/report/files";
import { InvalidArgumentError } from "commander";
import { readYaml } from "../config/read-config";
import { renderDesignReport, renderDesignText } from "../design/report";
import { DESIGNED } from "../design/results";
import { designSchema, problemSchema, type DesignOptions } from "../design/schema";
import { loadMarketplace } from "../marketplace";
import { withModelsIn } from "../policies/schema";
import { asFiles } from "../report/tidy";
import { recorded, withStudyRun } from "../run";
import { MARKETPLACE, type Output } from "./actions";
import { readSavedFile } from "./files";

const BOUNDED = Object.keys(designSchema.shape.atLeast.unwrap().shape);

/** Numbers by name, as in `profit=-0.05,platformRevenue=0`. */
export function boundsFlag(
  text: string,
  earlier: Record<string, number> = {},
): Record<string, number> {
  const bounds = listFlag(text).map((part) => {
    const [name, value, ...others] = part.split("=");
    if (!value || others.length > 0) throw new InvalidArgumentError("Write each as name=number.");
    if (BOUNDED.includes(name.trim())) return [name.trim(), numberFlag(value)];
    throw new InvalidArgumentError(`"${name}" is none of ${BOUNDED.join(", ")}.`);
  });
  return { ...earlier, ...Object.fromEntries(bounds) };
}

/** A file's models are named from that file's folder. */
async function readProblem(path: string): Promise<DesignOptions> {
  const contents = (await readYaml(path)) as DesignOptions;
  const { policy, compare } = parseOptions(path, problemSchema, contents);
  const { model } = policy ?? {};
  try {
    return {
      ...contents,
      ...(typeof model === "string" && {
        policy: { ...policy, model: resolve(dirname(path), model) },
      }),
      ...(compare && { compare: withModelsIn(dirname(path), compare) }),
    };
  } catch (error) {
    throw new TwosidedError("invalid-option", `${path}: ${(error as Error).message}`);
  }
}

export async function design(
  place: string,
  file: string | undefined,
  { out, format, ...flags }: DesignOptions & Output,
): Promise<void> {
  parseOptions("design", designSchema, flags);
  const problem: DesignOptions = file === undefined ? {} : await readProblem(file);
  const { value: marketplace, folder } = await readSavedFile(place, MARKETPLACE, loadMarketplace);
  const into = out ?? join(folder, "design");
  const options = {
    checkpoints: into,
    ...problem,
    ...flags,
    atLeast: { ...problem.atLeast, ...flags.atLeast },
    onProgress: showProgress,
  };
  await prepareFolder(into);
  await withStudyRun(options, ["design", place, recorded(options)], async (run) => {
    const found = await marketplace.design({ ...options, run });
    const { policy, ranker, rows, constraints, frontier } = found;
    console.log(`\n${renderDesignText(found)}\n`);
    await saveRun(into, {
      results: { "design.json": jsonFile(found) },
      derived: async () => ({
        "report.html": renderDesignReport(found),
        ...(policy && { "policy.json": jsonFile({ [DESIGNED]: policy }) }),
        ...(ranker && { "ranker.json": jsonFile(ranker) }),
        ...(await asFiles({ effects: rows, constraints, frontier }, format)),
      }),
    });
  });
}
