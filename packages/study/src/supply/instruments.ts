// With b from the regression of log q on the features x within markets, features alone predict
//   q̂_j = units sought in the market · exp(b · x_j) / Σ_k exp(b · x_k).
// Symbols: docs/notation.md#prices-and-welfare.
import { groupRows, leastSquares, rowsOfGroup, type Table } from "@twosided/core-math";
import { crossProducts, findCollinear, groupMeans } from "@twosided/core-math/internal";
import { blpInstruments, differentiationInstruments } from "@twosided/welfare";

/**
 * The units that a product would sell if shares were a logit in features alone. It moves with
 * rivals' features and the size of the market, as sales do, but not with the product's own cost.
 */
function salesFromFeatures(cells: Table, features: string[]): Float64Array {
  const quantity = cells.quantity as Float64Array;
  const sought = cells.unitsSought as Float64Array;
  const markets = groupRows(cells, "market");
  const centred = (values: Float64Array): Float64Array => {
    const means = groupMeans(values, markets);
    return values.map((value, row) => value - means[row]);
  };
  const columns = features.map((name) => centred(cells[name] as Float64Array));
  const { independent } = findCollinear(crossProducts(columns), columns.length);
  const logQuantity = centred(quantity.map(Math.log));
  const { residuals } = leastSquares(
    logQuantity,
    independent.map((i) => columns[i]),
    independent.map((i) => features[i]),
  );
  const appeal = logQuantity.map((value, row) => Math.exp(value - residuals[row]));
  const means = groupMeans(appeal, markets);
  const products = (row: number): number => rowsOfGroup(markets, markets.groupOf[row]).length;
  return appeal.map((value, row) => (sought[row] * value) / (means[row] * products(row)));
}

/** Instruments for a product's quantity, from the features of its rivals and of its seller's other products. `own` are those that predict its sales. */
export function quantityInstruments(cells: Table, own: string[], ofRivals: string[]): Table {
  const rivals = { market: "market", owner: "seller", features: ofRivals };
  const fromRivals = {
    ...blpInstruments(cells, rivals),
    ...differentiationInstruments(cells, { ...rivals, form: "local" }),
  };
  return {
    // Where each product is its own firm, the sums over a firm's other products are all zero.
    ...Object.fromEntries(
      Object.entries(fromRivals).filter(
        ([name, sums]) => name.startsWith("rival_") || sums.some(Boolean),
      ),
    ),
    salesFromFeatures: salesFromFeatures(cells, own),
  };
}
