import { groupRows, numberColumn, TwosidedError, type Table } from "@twosided/core-math";
import { cellError } from "@twosided/core-math/internal";
import { listLabels } from "../data/categories";
import { featureColumn } from "../data/columns";
import type { Dataset, RowValues } from "../data/dataset";
import { requireRelevance } from "../measure/gain";
import type { Inputs } from "../model/inputs";
import type { FitSettings } from "./options";

/** Beyond these, gradients would overflow the floats that hold them. */
const MAX_WEIGHT = 1e15;
const MAX_TARGET = 1e15;
const MAX_POSITIONS = 10_000;
/** No log of a price comes near this. */
const MAX_PRICE_FEATURE = 1e9;

function boundedColumn(table: Table, name: string, low: number, high: number): Float64Array {
  const values = numberColumn(table, name);
  const row = values.findIndex((value) => value < low || value > high);
  if (row >= 0) throw cellError(name, row, `${values[row]} is not between ${low} and ${high}`);
  return values;
}

function readLabels(table: Table, { objective, label: name, gain }: FitSettings): Float64Array {
  if (objective === "binary") return boundedColumn(table, name, 0, 1);
  if (objective === "squared-error") return boundedColumn(table, name, -MAX_TARGET, MAX_TARGET);
  const label = numberColumn(table, name);
  if (objective === "ndcg" || objective === "softmax") requireRelevance(label, name, gain);
  if (objective === "map" || objective === "mrr") requireRelevance(label, name, "linear");
  return label;
}

/** Objectives that compare rows would otherwise return a constant score without a word. */
export function requireContrast(
  { start, label }: Dataset,
  { objective, label: name }: FitSettings,
): void {
  if (objective === "binary" || objective === "squared-error") return;
  if (start.some((end, query) => query > 0 && label[start[query - 1]] > label[end - 1])) return;
  throw new TwosidedError(
    "invalid-data",
    `No query has rows with different labels in "${name}", so there is no order to learn.`,
  );
}

/** The values of each row, and the distinct positions, ascending. */
export function readRowValues(
  table: Table,
  settings: FitSettings,
): { values: RowValues; positions: number[] } {
  const values: RowValues = {
    label: readLabels(table, settings),
    offset: settings.offset ?? settings.initialModel?.predict(table),
  };
  if (settings.weight !== undefined)
    values.weight = boundedColumn(table, settings.weight, 0, MAX_WEIGHT);
  if (settings.slot === undefined) return { values, positions: [] };
  const { ids, groupOf } = groupRows({ position: numberColumn(table, settings.slot) }, "position");
  if (ids.length > MAX_POSITIONS) {
    throw new TwosidedError(
      "too-large",
      `Column "${settings.slot}" has ${ids.length} distinct positions, and the limit is ${MAX_POSITIONS}.`,
    );
  }
  return { values: { ...values, position: new Float64Array(groupOf) }, positions: ids as number[] };
}

export function requirePrices(table: Table, logPriceFeatures: string[]): void {
  for (const name of logPriceFeatures) {
    const column = featureColumn(table, name);
    const row = column.findIndex((value) => Math.abs(value) > MAX_PRICE_FEATURE);
    if (row < 0) continue;
    const cause = `${column[row]} cannot be a feature of log price; give NaN for a price of 0 or an unknown one`;
    throw cellError(name, row, cause);
  }
}

/** Checks the options that name features against each other. */
export function checkFeatures(settings: FitSettings): void {
  const { features, categorical, monotone, logPriceFeatures, initialModel } = settings;
  const refuse = (cause: string): never => {
    throw new TwosidedError("invalid-option", `${cause}.`);
  };
  for (const [option, names] of Object.entries({
    categorical,
    logPriceFeatures,
    monotone: Object.keys(monotone),
  })) {
    const stranger = names.find((name) => !features.includes(name));
    if (stranger !== undefined)
      refuse(`Option "${option}" names "${stranger}", which is not among the features`);
  }
  const unordered = categorical.find(
    (name) => Object.hasOwn(monotone, name) && monotone[name] !== 0,
  );
  if (unordered !== undefined) refuse(`"${unordered}" is categorical, so it cannot be monotone`);
  for (const name of logPriceFeatures) {
    if (categorical.includes(name))
      refuse(`"${name}" is categorical, so it cannot move with price`);
    if (Object.hasOwn(monotone, name) && monotone[name] > 0)
      refuse(`"${name}" is among "logPriceFeatures", so the score cannot rise with it`);
  }
  for (const role of ["label", "slot"] as const) {
    if (features.includes(settings[role] as string))
      refuse(`"${settings[role]}" is the ${role}, so it cannot be a feature`);
  }
  if (initialModel && JSON.stringify(initialModel.features) !== JSON.stringify(features)) {
    refuse(
      `Option "features" must be those of "initialModel", in its order: ${initialModel.features.join(", ")}`,
    );
  }
}

export function describeInputs(
  table: Table,
  { features, categorical, initialModel }: FitSettings,
): Inputs {
  return {
    features,
    labels: listLabels(table, features, categorical, initialModel?.state.labels),
    missingValues: initialModel?.state.missingValues ?? features.map(() => null),
    ...(initialModel?.state.absentIsMissing && { absentIsMissing: true }),
  };
}
