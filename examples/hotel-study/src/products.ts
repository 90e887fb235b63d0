import { isMissing, type Id } from "@twosided/core-math";
import type { Pricing, WelfareTable } from "@twosided/welfare";
import { HEADLINE_RANKER } from "./config/schema";
import type { MarketSample } from "./markets";

/** A repriced product in one market, under the most personalised ranker. */
export interface ProductOutcome {
  market: Id;
  product: Id;
  /** Null if the log has no names. */
  name: string | null;
  pricing: Pricing;
  /** Under the default ranking. */
  price: number;
  quantity: number;
  /** As a fraction of `price`. */
  priceChange: number | null;
  profitChange: number;
}

/** What repricing does to each product, on the cost curve if there is one. The best sellers come first. */
export function productOutcomes(
  { log }: MarketSample,
  table: WelfareTable | null,
): ProductOutcome[] {
  const rows = table?.products ?? [];
  const pricing = rows.some((row) => row.pricing === "cost-curve") ? "cost-curve" : "constant-cost";
  const under = (ranker: string): typeof rows =>
    rows.filter((row) => row.ranker === ranker && row.pricing === pricing);
  const { name: nameColumn } = log.design.config.columns;
  const names = new Map(
    Array.from(nameColumn ? log.source[nameColumn] : [], (name, row) => [log.product[row], name])
      .filter(([, name]) => !isMissing(name))
      .map(([product, name]) => [String(product), String(name)]),
  );
  const keyOf = ({ market, product }: (typeof rows)[number]): string =>
    JSON.stringify([market, product]);
  const baselines = new Map(under("baseline").map((row) => [keyOf(row), row]));
  return under(HEADLINE_RANKER)
    .map((row): ProductOutcome => {
      const { market, product, priceChange, profitChange } = row;
      const { price, quantity } = baselines.get(keyOf(row)) ?? row;
      const name = names.get(String(product)) ?? null;
      return { market, product, name, pricing, price, quantity, priceChange, profitChange };
    })
    .sort((a, b) => b.price * b.quantity - a.price * a.quantity);
}
