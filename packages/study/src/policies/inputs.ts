import {
  isTwosidedError,
  numberColumn,
  TwosidedError,
  type Column,
  type Table,
} from "@twosided/core-math";
import { selectColumns } from "@twosided/datasets";
import { featureScope } from "../config/features";
import {
  configError,
  evaluator,
  numericInputs,
  parseFormula,
  type Formula,
} from "../config/formula";
import type { Config } from "../config/schema";
import type { Log } from "../log/log";
import { policyError, type CheckedPolicy, type ScoringModel } from "./schema";

/** Runs the part of a policy under one key, and names both in whatever goes wrong. */
export function underKey<Result>(subject: string, key: string, run: () => Result): Result {
  try {
    return run();
  } catch (error) {
    // The parser of formulas throws plain errors, with the place of the fault.
    if (!isTwosidedError(error) && !Object.hasOwn(error as object, "index")) throw error;
    throw policyError(subject, key, (error as Error).message);
  }
}

function followingOwnPrice(name: string, formula: Formula): Formula {
  if (!formula.movesWithRivals) return formula;
  throw configError(
    `${name} compares prices within the list. Use logPriceOverList or standardPrice for that`,
  );
}

/** A formula that gives a number, over a config's features and any column. */
export function numberFormula(config: Config, text: string): Formula {
  const formula = followingOwnPrice("it", parseFormula(text, featureScope(config)));
  return { ...formula, inputs: numericInputs(formula) };
}

/** The formula behind each of a model's inputs. */
export function modelFormulas(
  config: Config,
  { features }: ScoringModel,
  { features: names = [...features] }: CheckedPolicy,
): Formula[] {
  if (names.length !== features.length)
    throw configError(
      `the model has ${features.length} inputs, and "features" names ${names.length}`,
    );
  const lookUp = featureScope(config);
  return names.map((name) => followingOwnPrice(`"${name}"`, lookUp(name)));
}

/** The sample's rows are not the file's, so this names the value in place of its row. */
function asNumbers(table: Table, name: string): Float64Array {
  try {
    return numberColumn(table, name, { allowMissing: true });
  } catch (error) {
    throw new TwosidedError("invalid-data", (error as Error).message.replace(/, row \d+/, ""));
  }
}

/** Computes formulas for a log's rows, where each row's own price may be moved while its rivals' stay. */
export function formulaValues(
  log: Log,
  formulas: Formula[],
): (ownPrices?: Float64Array) => Column[] {
  const { price: priceColumn } = log.design.config.columns;
  const inputs = formulas.flatMap((formula) => formula.inputs);
  const found = selectColumns(log.source, [priceColumn, ...inputs.map(({ column }) => column)]);
  const prices = Object.keys(found).filter((name) => found[name] === found[priceColumn]);
  for (const { column, asNumber } of inputs) if (asNumber) found[column] = asNumbers(found, column);
  return (price = log.price) => {
    const source = { ...found, ...Object.fromEntries(prices.map((name) => [name, price])) };
    return formulas.map(evaluator({ search: log.search, price, listedPrice: log.price, source }));
  };
}

/** Refuses values with a gap, and says where the first one is. */
export function requireFinite(log: Log, values: Float64Array, when = ""): Float64Array {
  const row = values.findIndex((value) => !Number.isFinite(value));
  if (row < 0) return values;
  const [product] = log.design.config.words.product;
  throw configError(
    `it has no value for ${product} ${log.product[row]} in search ${log.search[row]}${when}. Give it one with fill()`,
  );
}
