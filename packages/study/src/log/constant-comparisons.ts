import { takeRows, type Column } from "@twosided/core-math";
import { comparisonsIn, isEquality, neverOccurs, type Comparing } from "../config/comparisons";
import { featuresOf } from "../config/design";
import { within } from "../config/features";
import { configError, evaluator, type Formula } from "../config/formula";
import type { Log } from "./log";
import { rowsOf, type Search } from "./searches";

/** Most comparisons have gone both ways by the end of the first batch, so a long log is seldom read. */
const SEARCHES_IN_BATCH = 2000;

function evaluatorFor(
  log: Log,
  searches: Search[],
  formulas: Formula[],
): (formula: Formula) => Column {
  const rows = rowsOf(searches);
  const columns = formulas.flatMap(({ inputs }) =>
    inputs.map(({ column }) => [column, log.source[column]]),
  );
  const { search, price } = takeRows({ search: log.search, price: log.price }, rows);
  return evaluator({ search, price, source: takeRows(Object.fromEntries(columns), rows) });
}

/** The comparisons that do not go both ways in the log, each with the answer that it gives, if any. */
function constantAmong(
  log: Log,
  searches: Search[],
  formulas: Comparing[],
): Map<Comparing, number | undefined> {
  const answers = new Map<Comparing, number | undefined>(
    formulas.map((formula) => [formula, undefined]),
  );
  for (let from = 0; from < searches.length && answers.size > 0; from += SEARCHES_IN_BATCH) {
    const valueOf = evaluatorFor(log, searches.slice(from, from + SEARCHES_IN_BATCH), [
      ...answers.keys(),
    ]);
    for (const [formula, earlier] of answers) {
      const values = valueOf(formula) as Float64Array;
      const given = [0, 1].filter((answer) => answer === earlier || values.includes(answer));
      if (given.length > 1) answers.delete(formula);
      else answers.set(formula, given[0]);
    }
  }
  return answers;
}

/**
 * Refuses a feature that compares with a label that the log lacks, which is most likely misspelt.
 * A number may well be absent, as five stars are from a small town, so those are only listed.
 */
export function checkComparisons(log: Log, searches: Search[]): string[] {
  const featureOf = new Map<Comparing, string>();
  for (const { name, formula } of featuresOf(log.design))
    for (const each of comparisonsIn([formula]))
      if (!featureOf.has(each)) featureOf.set(each, name);
  const notes = [...constantAmong(log, searches, [...featureOf.keys()])].map(
    ([formula, answer]) => {
      const { comparison } = formula;
      const { operand, operator, spelling } = comparison;
      const name = featureOf.get(formula);
      const cells = evaluatorFor(log, searches.slice(0, SEARCHES_IN_BATCH), [operand])(operand);
      const isLabel =
        comparison.isText ||
        operand.isLabel ||
        (Array.isArray(cells) && cells.some((cell) => typeof cell === "string"));
      if (isLabel && isEquality(comparison) && answer !== +(operator === "=="))
        within(`the feature "${name}"`, () => {
          throw configError(neverOccurs(comparison, cells));
        });
      return `In the feature "${name}", the comparison with ${spelling} is ${answer ? "always" : "never"} true in this log.`;
    },
  );
  return [...new Set(notes)];
}
