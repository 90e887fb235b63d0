import type { Table } from "@twosided/core-math";
import { absentRows, cellError, requireColumn } from "@twosided/core-math/internal";
import { featureColumn, type FeatureColumn } from "../data/columns";
import { codesOf, type Label } from "../data/labels";

/** How a model turns columns into the numbers that its trees compare. Each list is by feature. */
export interface Inputs {
  features: string[];
  /** The categories, whose places here are their codes. Null if values are taken as they are. */
  labels: (Label[] | null)[];
  /** A closed range of numbers that stand for a missing value, as some imported models have. */
  missingValues: ([number, number] | null)[];
  /** Whether an entry that a sparse file left out is missing, as for XGBoost, and not 0. */
  absentIsMissing?: boolean;
  /** Labels that are refused in a column, as they show that an imported model's were given to the wrong one. */
  strayLabels?: Label[][];
}

function requireNoStrays(table: Table, name: string, strays: Label[]): void {
  const cells = requireColumn(table, name);
  const codes = codesOf(strays);
  for (let row = 0; row < cells.length; row++) {
    if (codes.codeOf(cells[row]) === undefined || cells[row] === "") continue;
    throw cellError(
      name,
      row,
      `${cells[row]} is a label that the model's file seemed to give to another column. Import it again, and name the columns that were pandas categories in the option "pandasCategories"`,
    );
  }
}

export function readInput(inputs: Inputs, table: Table, feature: number): FeatureColumn {
  const { features, labels, missingValues, absentIsMissing, strayLabels } = inputs;
  const name = features[feature];
  const known = labels[feature];
  const missing = missingValues[feature];
  if (strayLabels?.[feature].length) requireNoStrays(table, name, strayLabels[feature]);
  let column = known ? codesOf(known).column(table, name) : featureColumn(table, name);
  const absent = absentIsMissing && absentRows(table[name]);
  if (absent) column = column.map((value, row) => (absent[row] && value === 0 ? NaN : value));
  if (missing === null) return column;
  return column.map((value) => (value >= missing[0] && value <= missing[1] ? NaN : value));
}

export function readInputs(inputs: Inputs, table: Table): FeatureColumn[] {
  return inputs.features.map((_, feature) => readInput(inputs, table, feature));
}

/** An empty array of rows names no columns, so it lacks none. */
export function isEmpty(table: Table): boolean {
  return Object.keys(table).length === 0;
}
