import { sum, type Id } from "@twosided/core-math";
import type { Pricing, Scenario, WelfareTable } from "@twosided/welfare";
import type { MarketSample } from "../markets/sample";
import type { Status } from "../step";
import { nameAt } from "../supply/costs";
import { isScenario, type StudyRow } from "./rows";

/** Every part of a row carries that row's status. */
type Marked<Row> = Row & { status: Status };

/** One product in one market under one scenario, beside the baseline at the same pricing. */
export interface PriceRow extends Scenario {
  market: Id;
  product: Id;
  /** Null if the log has no names. */
  name: string | null;
  priceBefore: number;
  /** Null for a product that the policy removes. */
  priceAfter: number | null;
  /** As a fraction of `priceBefore`. */
  priceChange: number | null;
  quantityBefore: number;
  quantityAfter: number;
  profitChange: number;
  /** Under `paidRank`: its extra rate of commission, and what that comes to. */
  bid: number;
  rankPayments: number;
}

export interface Breakdowns {
  /** Each solved market. It counts in the totals as many times as its `weight`. */
  byMarket: Marked<WelfareTable["byMarket"][number]>[];
  /** Each seller in each market. After a merger, the firm stands under its first seller's name. */
  bySeller: Marked<Omit<WelfareTable["sellers"][number], "owner"> & { seller: Id }>[];
  /** By the config's `groups` of consumers. */
  byGroup: Marked<WelfareTable["groups"][number]>[];
  /** Each product's price and quantity, before and after each policy. */
  prices: Marked<PriceRow>[];
}

function priceRows({ log }: MarketSample, { rows, products }: WelfareTable): PriceRow[] {
  const names = new Map(Array.from(log.product, (product, row) => [product, nameAt(log, row)]));
  const keyOf = ({ market, product }: (typeof products)[number]): string =>
    JSON.stringify([market, product]);
  return rows
    .filter(({ ranker }) => ranker !== "baseline")
    .flatMap(({ ranker, pricing }) => {
      const changed = products.filter(isScenario({ ranker, pricing }));
      const byKey = new Map(changed.map((row) => [keyOf(row), row]));
      return products.filter(isScenario({ ranker: "baseline", pricing })).map((before) => {
        const after = byKey.get(keyOf(before));
        return {
          ranker,
          pricing,
          market: before.market,
          product: before.product,
          name: names.get(before.product) ?? null,
          priceBefore: before.price,
          priceAfter: after?.price ?? null,
          priceChange: after?.priceChange ?? null,
          quantityBefore: before.quantity,
          quantityAfter: after?.quantity ?? 0,
          profitChange: after?.profitChange ?? -before.profit,
          bid: after?.bid ?? 0,
          rankPayments: after?.rankPayments ?? 0,
        };
      });
    });
}

export function breakDown(
  sample: MarketSample,
  table: WelfareTable | null,
  rows: StudyRow[],
): Breakdowns {
  const statuses = new Map(rows.map((row) => [row.pricing + row.ranker, row.status]));
  const marked = <Row extends Scenario>(parts: Row[] = []): Marked<Row>[] =>
    parts.map((part) => {
      const { ranker, pricing } = part;
      return Object.assign(
        { ranker, pricing, status: statuses.get(pricing + ranker) as Status },
        part,
      );
    });
  return {
    byMarket: marked(table?.byMarket),
    bySeller: marked(
      table?.sellers.map(({ market, owner, ...rest }) => ({ market, seller: owner, ...rest })),
    ),
    byGroup: marked(table?.groups),
    prices: marked(table ? priceRows(sample, table) : []),
  };
}

export interface PriceChange extends Scenario {
  /** Quantiles over the products of all the markets of `base`, as fractions of the baseline's price. */
  p10: number;
  median: number;
  p90: number;
}

/** The usual quantiles, where a value of weight n takes the place of n equal ones. */
function weightedQuantiles(
  values: { value: number; weight: number }[],
  shares: number[],
): number[] {
  const sorted = values.toSorted((a, b) => a.value - b.value);
  const places = sum(values.map(({ weight }) => weight)) - 1;
  return shares.map((share) => {
    let place = share * places;
    for (const [i, { value, weight }] of sorted.entries()) {
      if (place < weight) {
        const next = sorted[i + 1]?.value ?? value;
        return value + Math.max(0, place - (weight - 1)) * (next - value);
      }
      place -= weight;
    }
    return NaN;
  });
}

export function priceChanges(rows: StudyRow[], { prices, byMarket }: Breakdowns): PriceChange[] {
  const weights = new Map(byMarket.map(({ market, weight }) => [market, weight]));
  return rows
    .filter(
      ({ ranker, pricing, revenue }) =>
        ranker !== "baseline" && pricing !== "fixed" && revenue !== null,
    )
    .map(({ ranker, pricing }) => {
      const changes = prices
        .filter(isScenario({ ranker, pricing }))
        .flatMap(({ priceChange: value, market }) =>
          value === null ? [] : { value, weight: weights.get(market) ?? 1 },
        );
      const [p10, median, p90] = weightedQuantiles(changes, [0.1, 0.5, 0.9]);
      return { ranker, pricing, p10, median, p90 };
    });
}

/** A repriced product in one market, under the headline's policy. */
export interface ProductOutcome extends Pick<
  PriceRow,
  "market" | "product" | "name" | "priceChange" | "profitChange"
> {
  pricing: Pricing;
  /** In the baseline. */
  price: number;
  quantity: number;
}

/** What repricing does to each product, on the cost curve if that is sound. The best sellers come first. */
export function productOutcomes(
  prices: Marked<PriceRow>[],
  headline: string | null,
): ProductOutcome[] {
  const rows = prices.filter(({ ranker }) => ranker === headline);
  const onCurve = rows.some(({ pricing, status }) => pricing === "cost-curve" && status === "ok");
  return rows
    .filter(({ pricing }) => pricing === (onCurve ? "cost-curve" : "constant-cost"))
    .map(
      ({
        market,
        product,
        name,
        pricing,
        priceBefore,
        quantityBefore,
        priceChange,
        profitChange,
      }) => ({
        market,
        product,
        name,
        pricing,
        price: priceBefore,
        quantity: quantityBefore,
        priceChange,
        profitChange,
      }),
    )
    .sort((a, b) => b.price * b.quantity - a.price * a.quantity);
}
