import { groupRows, type Id, type Table } from "@twosided/core-math";
import { addScaled, gather, groupMeans } from "@twosided/core-math/internal";
import { codesOf } from "../data/labels";
import { termValues, type LinearTerm } from "./terms";

/** What a platform holds for or against each product beyond its features, in units of the score. */
export interface ProductEffects {
  /** The column of product ids. */
  product: string;
  ids: Id[];
  /** By product: the part that its usual price predicts, plus its own shrunken part. */
  values: number[];
  /** How a product's usual value of each price feature predicts its effect. */
  usualPrices: LinearTerm[];
  /** The standard deviation of the products' own parts, in units of the ranking's noise. */
  spread: number;
}

/** Each row's effect. A new product gets what its mean price in the table predicts. */
export function effectsOf(
  { product, ids, values, usualPrices }: ProductEffects,
  table: Table,
): Float64Array {
  const groups = groupRows(table, product);
  const predicted = new Float64Array(groups.groupOf.length);
  for (const term of usualPrices) {
    const gaps = termValues(table, term).map((value) => value - term.fill);
    addScaled(predicted, groupMeans(gaps, groups), term.weight);
  }
  return codesOf(ids)
    .column({ [product]: gather(groups.ids, groups.groupOf) }, product)
    .map((code, row) => (code >= 0 ? values[code] : predicted[row]));
}
