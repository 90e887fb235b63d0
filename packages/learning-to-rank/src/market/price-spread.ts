import { groupRows, toTable, type TableInput } from "@twosided/core-math";
import { groupMeans, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { readLogPrices } from "./curves";

const schema = z.strictObject({
  product: z.string(),
  price: z.string(),
  /** With this, a product's prices are compared only within each market. */
  market: z.string().optional(),
});
export type PriceSpreadOptions = z.input<typeof schema>;

/** Under this width, smoothing would follow single steps of the trees. */
const NARROWEST = 0.05;

/** The standard deviation of a product's own log prices, and at least 0.05: a width to smooth trees by. */
export function priceSpread(log: TableInput, options: PriceSpreadOptions): number {
  const { product, price, market } = parseOptions("priceSpread", schema, options);
  const table = toTable(log);
  const logPrice = readLogPrices(table, price);
  const products = groupRows(table, product);
  const marketOf = market === undefined ? undefined : groupRows(table, market).groupOf;
  const offer = Float64Array.from(
    products.groupOf,
    (own, row) => own + products.ids.length * (marketOf?.[row] ?? 0),
  );
  const offers = groupRows({ offer }, "offer");
  const squares = groupMeans(logPrice, offers).reduce(
    (total, centre, row) => total + (logPrice[row] - centre) ** 2,
    0,
  );
  return Math.max(NARROWEST, Math.sqrt(squares / Math.max(1, offer.length - offers.ids.length)));
}
