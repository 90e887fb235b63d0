import {
  groupRows,
  logistic,
  numberColumn,
  rowCount,
  toTable,
  type Provenance,
  type TableInput,
  type CoefficientWithStatus,
} from "@twosided/core-math";
import { cellError, idOption, readSaved } from "@twosided/core-math/internal";
import { z } from "zod";
import type { ProductEstimate } from "./terms";

export const SAVED_FIT = { format: "twosided/purchase-fit", formatVersion: 1 };

/** Plain data, which survives `JSON.stringify` and `JSON.parse` as it is. */
export interface PurchaseFit {
  format: string;
  formatVersion: number;
  continueViewing: number;
  continueBuying: number;
  /** q and s; then, with `features`, the intercept and each feature, in log-odds. */
  coefficients: CoefficientWithStatus<null>[];
  /** Without `features`, each product's purchase probability, by ascending id. */
  products: ProductEstimate[];
  /**
   * False without `viewed` when over 1,000 products sold. Their standard errors then leave out the
   * overlap between products, and are a little small.
   */
  hasExactErrors: boolean;
  logLikelihood: number;
  converged: boolean;
  visits: number;
  provenance: Provenance;
}

const fitSchema = z.object({
  continueViewing: z.number().min(0).max(1),
  continueBuying: z.number().min(0).max(1),
  coefficients: z.array(z.object({ term: z.string(), estimate: z.number() })),
  products: z.array(z.object({ product: idOption, estimate: z.number().nullable() })),
  provenance: z.object({ options: z.object({ product: z.string() }) }),
});

/**
 * The fitted λ of each row, from its features or its product, under the fit's own column names.
 * It is NaN for a product that was in the log but that no one viewed.
 */
export function fittedProbabilities(fit: PurchaseFit, rows: TableInput): Float64Array {
  const { coefficients, products, provenance } = readSaved(fit, SAVED_FIT, fitSchema);
  const table = toTable(rows);
  const [intercept, ...slopes] = coefficients.slice(2);
  if (intercept) {
    const logOdds = new Float64Array(rowCount(table)).fill(intercept.estimate);
    for (const { term, estimate } of slopes) {
      numberColumn(table, term).forEach((value, row) => (logOdds[row] += estimate * value));
    }
    return logOdds.map(logistic);
  }
  const column = provenance.options.product;
  const known = new Map(
    products.map(({ product, estimate }) => [String(product), estimate ?? NaN]),
  );
  const { ids, groupOf } = groupRows(table, column);
  return Float64Array.from(groupOf, (group, row) => {
    const probability = known.get(String(ids[group]));
    if (probability === undefined) throw cellError(column, row, `${ids[group]} was not in the fit`);
    return probability;
  });
}
