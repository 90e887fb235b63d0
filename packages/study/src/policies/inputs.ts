import {
  isTwosidedError,
  numberColumn,
  TwosidedError,
  type Column,
  type Table,
} from "@twosided/core-math";
import { selectColumns } from "@twosided/datasets";
import {
  comparisonsIn,
  isEquality,
  neverOccurs,
  occursIn,
  partsOf,
  type Comparing,
} from "../config/comparisons";
import { featuresOf } from "../config/design";
import { featureScope, inputScope, type Vocabulary } from "../config/features";
import {
  asNumber,
  configError,
  evaluator,
  numericInputs,
  parseFormula,
  type Formula,
} from "../config/formula";
import { PRICE_FEATURES } from "../config/price-features";
import type { Config } from "../config/schema";
import type { Log } from "../log/log";
import { numbersIn } from "../log/try-column";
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
export function numberFormula(config: Vocabulary, text: string): Formula {
  const formula = followingOwnPrice("it", parseFormula(text, featureScope(config)));
  return { ...asNumber(formula), inputs: numericInputs(formula) };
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
  const lookUp = inputScope(config);
  return names.map((name) => followingOwnPrice(`"${name}"`, lookUp(name)));
}

/** The sample's rows are not the file's, so this names the value in place of its row. */
function requireNumbers(table: Table, name: string): void {
  try {
    numberColumn(table, name, { allowMissing: true });
  } catch (error) {
    throw new TwosidedError("invalid-data", (error as Error).message.replace(/, row \d+/, ""));
  }
}

/** Refuses a test for a value that is not in the log. Those of the config's own features were checked with the log. */
function requireOccurring(log: Log, source: Table, formulas: Formula[]): void {
  const keyOf = ({ comparison, inputs }: Comparing): string =>
    JSON.stringify([comparison.spelling, inputs.map(({ column }) => column)]);
  const checked = new Set(
    comparisonsIn(featuresOf(log.design).map(({ formula }) => formula)).map(keyOf),
  );
  const valueOf = evaluator({ search: log.search, price: log.price, source });
  for (const formula of comparisonsIn(formulas)) {
    const { comparison } = formula;
    const { operand } = comparison;
    if (!isEquality(comparison) || operand.price || checked.has(keyOf(formula))) continue;
    const cells = valueOf(operand);
    if (occursIn(cells, comparison)) continue;
    const elsewhere = operand.column === undefined ? [] : log.design.learned()[operand.column];
    if (!occursIn(elsewhere ?? [], comparison))
      throw configError(neverOccurs(comparison, cells, " in the markets that are solved"));
  }
}

/** A file may hold its numbers to two decimals. */
const ROUNDING = 0.01;

/** A built-in feature hides the log's column of that name, on which a model may have been trained. */
function refuseHiddenColumns(log: Log, formulas: Formula[]): void {
  const parts = partsOf(formulas);
  for (const [name, builtIn] of Object.entries(PRICE_FEATURES)) {
    const column = log.source[name] && numbersIn(log.source[name]);
    if (!column || !parts.some(({ compute }) => compute === builtIn.compute)) continue;
    const values = evaluator(log)(builtIn) as Float64Array;
    const row = values.findIndex((value, row) => Math.abs(value - column[row]) > ROUNDING);
    if (row < 0) continue;
    throw configError(
      `"${name}" is built in, and is ${values[row].toPrecision(3)} where the log's column of that name has ${column[row].toPrecision(3)}. Write the one that you mean as a formula of the price, under another name`,
    );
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
  for (const { column, asNumber } of inputs) if (asNumber) requireNumbers(found, column);
  requireOccurring(log, found, formulas);
  refuseHiddenColumns(log, formulas);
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
