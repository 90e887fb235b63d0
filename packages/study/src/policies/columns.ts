import type { Config } from "../config/schema";
import { modelFormulas, numberFormula, underKey } from "./inputs";
import { modelOf, type ModelFiles } from "./model-files";
import type { CheckedPolicy, Selection } from "./schema";

/** A column of the log, with the policy and the key that ask for it. */
export interface WantedColumn {
  column: string;
  subject: string;
  key: string;
}

/** Compiles a policy's formulas and its model, which needs no log, and lists the columns that they read. */
export function columnsOfPolicy(
  subject: string,
  policy: CheckedPolicy,
  config: Config,
  files: ModelFiles,
): WantedColumn[] {
  const model = policy.model && modelOf(subject, policy.model, files);
  return Object.entries(policy).flatMap(([key, value]) => {
    const formulas = underKey(subject, key, () => {
      if (key === "model") return model ? modelFormulas(config, model, policy) : [];
      const texts =
        key === "score" ? [value] : [value].flat().map((rule) => (rule as Selection)?.where);
      return texts.flatMap((text) => (typeof text === "string" ? numberFormula(config, text) : []));
    });
    return formulas.flatMap(({ inputs }) => inputs.map(({ column }) => ({ column, subject, key })));
  });
}
