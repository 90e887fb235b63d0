import { isTwosidedError, TwosidedError, type TableInput } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { readConfig } from "../config/read-config";
import { loadData, type StudyData } from "../log/data";
import { having } from "../log/searches";
import { chooseSamples, type Samples } from "../markets/choose";
import { fitSchema, type FitChoices, type MarketplaceOptions } from "../options";
import { columnsOfPolicy } from "../policies/columns";
import { numberFormula, underKey } from "../policies/inputs";
import { readModelFiles, type ModelFiles } from "../policies/model-files";
import { planPolicies, type Setting } from "../policies/plan";
import {
  checkOwnRanking,
  checkPolicies,
  OWN_RANKING,
  policyError,
  subjectOf,
  type CheckedPolicy,
} from "../policies/schema";
import { knownIdsOf } from "../policies/select";
import { announce } from "../run";
import { OWN_COSTS, ownSteps, type OwnSteps } from "./own-models";

export const USUAL_COMMISSION = 0.1;

/** A log that is read, sampled and checked against every policy. Nothing is fitted yet. */
export interface Prepared extends Samples {
  choices: FitChoices;
  data: StudyData & { source: string };
  setting: Setting;
  files: ModelFiles;
  /** Over the rows of `costed`. */
  own: OwnSteps;
}

/** Reads the log with the columns that policies and the caller's models need, and blames those for a lack. */
async function loadFor(
  log: string | TableInput,
  choices: FitChoices,
  rules: [string, CheckedPolicy][],
  files: ModelFiles,
): Promise<Prepared["data"]> {
  const { config, costs, keep } = choices;
  const wanted = rules.flatMap(([subject, rule]) => columnsOfPolicy(subject, rule, config, files));
  if (costs !== undefined) {
    const { inputs } = underKey(OWN_COSTS, costs, () => numberFormula(config, costs));
    wanted.push(...inputs.map(({ column }) => ({ column, subject: OWN_COSTS, key: costs })));
  }
  try {
    const columns = keep && [...keep, ...wanted.map(({ column }) => column)];
    return await loadData(log, { ...choices, keep: columns });
  } catch (error) {
    const isLack = isTwosidedError(error) && error.code === "missing-column";
    const lack = isLack && wanted.find(({ column }) => error.message.includes(`"${column}"`));
    throw lack ? policyError(lack.subject, lack.key, (error as TwosidedError).message) : error;
  }
}

export async function prepare(
  caller: string,
  log: string | TableInput,
  options: MarketplaceOptions,
): Promise<Prepared> {
  const parsed = parseOptions(caller, fitSchema, options);
  if (log === undefined || log === null)
    throw new TwosidedError("invalid-data", `${caller} needs a log: a path, or a table.`);
  const config = await readConfig(parsed.config);
  const commission = parsed.commission ?? config.commission ?? USUAL_COMMISSION;
  const choices = { ...parsed, config, commission };

  const policies = checkPolicies(config.policies ?? {});
  const rules = Object.entries(policies).map(([name, policy]): [string, CheckedPolicy] => [
    subjectOf(name),
    policy,
  ]);
  if (choices.ranking) rules.push([OWN_RANKING, checkOwnRanking(choices.ranking)]);
  const files = await readModelFiles(rules);
  if (typeof log === "string") announce(choices, `Reading ${log}`);
  const data = await loadFor(log, choices, rules, files);

  const samples = chooseSamples(data.log, data.searches, choices);
  const setting = { sample: samples.solved, known: knownIdsOf(data.log), levels: choices.levels };
  planPolicies(policies, setting, files);
  const perClick = having(data.log.clicked, data.searches).length === data.searches.length;
  const own = ownSteps(samples.costed, choices, files, perClick);
  return { ...samples, choices, data, setting, files, own };
}
