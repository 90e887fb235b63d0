import type { Id } from "@twosided/core-math";
import { compareIds } from "@twosided/core-math/internal";
import type { CheckedMarket } from "../checked-market";
import { labeller } from "../labels";
import type { Report } from "./jobs";
import type { Scenario, WithIntervals } from "./rows";
import type { Outcome } from "./study";

export interface ProductRow
  extends
    Scenario,
    WithIntervals<
      "price" | "quantity" | "profit" | "priceChange" | "profitChange" | "bid" | "rankPayments"
    > {
  market: Id;
  product: Id;
  price: number;
  quantity: number;
  profit: number;
  /** As a share of the baseline's price; null for a product that the baseline lacks. */
  priceChange: number | null;
  profitChange: number;
  /** The extra rate of commission that it pays for rank, and what that comes to. */
  bid: number;
  rankPayments: number;
}

/** A firm in one market, under the scenario's ownership. A firm that has left has a profit of 0. */
export interface SellerRow
  extends Scenario, WithIntervals<"profit" | "profitChange" | "rankPayments"> {
  market: Id;
  owner: Id;
  profit: number;
  profitChange: number;
  rankPayments: number;
}

export const SURPLUS_CHANGES = [
  "consumerSurplusChange",
  "choiceUtilityChange",
  "searchCostChange",
] as const;
type SurplusChange = (typeof SURPLUS_CHANGES)[number];

/** A group of consumers, over all markets. */
export interface GroupRow
  extends Scenario, Record<SurplusChange, number>, WithIntervals<SurplusChange> {
  group: Id;
}

function placesOf({ products }: CheckedMarket): Map<Id, number> {
  return new Map(Array.from(products, (name, j) => [name, j]));
}

export function productRows(scenario: Scenario, outcome: Outcome, baseline: Outcome): ProductRow[] {
  return outcome.markets.flatMap(({ id, products, bidding }, index) => {
    const now = outcome.reports[index];
    const before = baseline.reports[index];
    const places = placesOf(baseline.markets[index]);
    return Array.from(products, (product, j) => {
      const was = places.get(product);
      return {
        ...scenario,
        market: id,
        product,
        price: now.prices[j],
        quantity: now.quantities[j],
        profit: now.profits[j],
        priceChange: was === undefined ? null : now.prices[j] / before.prices[was] - 1,
        profitChange: now.profits[j] - (was === undefined ? 0 : before.profits[was]),
        bid: bidding?.bids[j] ?? 0,
        rankPayments: now.rankPayments[j],
      };
    });
  });
}

/** Sums that start at zero, by label. */
function tally<Key extends string>(
  keys: readonly Key[],
): { of(label: Id): Record<Key, number>; sorted(): [Id, Record<Key, number>][] } {
  const sums = new Map<Id, Record<Key, number>>();
  const formOf = labeller();
  return {
    of(given) {
      const label = formOf(given);
      const found =
        sums.get(label) ?? (Object.fromEntries(keys.map((key) => [key, 0])) as Record<Key, number>);
      sums.set(label, found);
      return found;
    },
    sorted: () => [...sums].sort(([a], [b]) => compareIds(a, b)),
  };
}

export function sellerRows(scenario: Scenario, outcome: Outcome, baseline: Outcome): SellerRow[] {
  return outcome.markets.flatMap((market, index) => {
    const firms = tally(["now", "before", "paid"]);
    const places = placesOf(market);
    const before = baseline.markets[index];
    const { profits, rankPayments } = outcome.reports[index];
    profits.forEach((profit, j) => {
      firms.of(market.owners[j]).now += profit;
      firms.of(market.owners[j]).paid += rankPayments[j];
    });
    baseline.reports[index].profits.forEach((profit, j) => {
      const place = places.get(before.products[j]);
      firms.of(place === undefined ? before.owners[j] : market.owners[place]).before += profit;
    });
    return firms.sorted().map(([owner, sums]) => ({
      ...scenario,
      market: market.id,
      owner,
      profit: sums.now,
      profitChange: sums.now - sums.before,
      rankPayments: sums.paid,
    }));
  });
}

/** Choice utility and search cost by group, over the markets that have groups. */
function sumByGroup(
  markets: CheckedMarket[],
  outcomes: Pick<Report, "choiceUtility" | "searchCost">[],
): [Id, Record<"choiceUtility" | "searchCost", number>][] {
  const sums = tally(["choiceUtility", "searchCost"]);
  markets.forEach(({ groups = [], weight }, index) => {
    for (let list = 0; list < groups.length; list++) {
      sums.of(groups[list]).choiceUtility += weight * outcomes[index].choiceUtility[list];
      sums.of(groups[list]).searchCost += weight * outcomes[index].searchCost[list];
    }
  });
  return sums.sorted();
}

export function surplusByGroup(
  market: CheckedMarket,
  outcomes: Pick<Report, "choiceUtility" | "searchCost">,
): { group: Id; consumerSurplus: number }[] {
  return sumByGroup([market], [outcomes]).map(([group, sums]) => ({
    group,
    consumerSurplus: sums.choiceUtility - sums.searchCost,
  }));
}

export function groupChanges(scenario: Scenario, outcome: Outcome, baseline: Outcome): GroupRow[] {
  const now = new Map(
    sumByGroup(outcome.markets, outcome.reports).map(([group, sums]) => [String(group), sums]),
  );
  return sumByGroup(baseline.markets, baseline.reports).flatMap(([group, before]) => {
    const after = now.get(String(group));
    if (!after) return [];
    const choiceUtilityChange = after.choiceUtility - before.choiceUtility;
    const searchCostChange = before.searchCost - after.searchCost;
    const consumerSurplusChange = choiceUtilityChange + searchCostChange;
    return { ...scenario, group, consumerSurplusChange, choiceUtilityChange, searchCostChange };
  });
}
