import type { Id } from "@twosided/core-math";
import { isRanker, marketError, type Numbers } from "../inputs";
import { checkMarket, type CheckedMarket } from "../checked-market";
import { labeller } from "../labels";
import type { Alternative, Entrant, Market, StudyMarket } from "../market";
import { atConstantCost, baselineAt, type Baseline } from "./baseline";
import type { Scenario } from "./rows";

export const BASELINE = "baseline";

export function alternativeNames(markets: (StudyMarket & { id: Id })[]): string[] {
  const names = [...new Set(markets.flatMap(({ alternatives = {} }) => Object.keys(alternatives)))];
  for (const { id, alternatives = {} } of markets) {
    if (Object.hasOwn(alternatives, BASELINE))
      throw marketError(id, `no alternative may be named "${BASELINE}"`);
    const lacking = names.find((name) => !Object.hasOwn(alternatives, name));
    if (lacking !== undefined) throw marketError(id, `it lacks the alternative "${lacking}"`);
  }
  return names;
}

/** The baseline's values for another set of products, matched by name. An entrant brings its own. */
function carryOver(
  { market, checked }: Baseline,
  products: ArrayLike<Id>,
  entrants: Entrant[],
): Partial<Market> {
  const places = new Map(Array.from(checked.products, (name, j) => [name, j]));
  const stray = entrants.find(
    ({ product }) => places.has(product) || !Array.from(products).includes(product),
  );
  if (stray)
    throw marketError(
      market.id,
      `the entrant ${JSON.stringify(stray.product)} must be a new name in "products"`,
    );
  const carry = <Value>(
    values: ArrayLike<Value> | Value,
    ofEntrant: (entrant: Entrant) => Value | undefined,
  ): Value[] =>
    Array.from(products, (name) => {
      const j = places.get(name);
      const entrant = entrants.find(({ product }) => product === name);
      const shared = typeof values === "object" ? undefined : values;
      // A value that is still missing is reported, with the product's name, when the market is checked.
      return (
        j === undefined
          ? ((entrant && ofEntrant(entrant)) ?? shared)
          : (shared ?? (values as ArrayLike<Value>)[j])
      ) as Value;
    });
  const { costCurve } = market;
  const flat = (values: number | ArrayLike<number> = 0): number[] => carry(values, () => 0);
  return {
    prices: carry<number>(checked.prices, ({ price }) => price),
    costs: carry(market.costs ?? 0, ({ cost }) => cost),
    owners: carry<Id>(
      checked.owners,
      ({ owner, product }) => owner ?? (market.owners ? undefined : product),
    ),
    commission: carry(market.commission ?? 0, ({ commission }) => commission),
    tax: carry(market.tax ?? 0, ({ tax }) => tax),
    unitTax: carry(market.unitTax ?? 0, ({ unitTax }) => unitTax),
    minPrices: carry(market.minPrices ?? 0, ({ minPrice }) => minPrice),
    maxPrices: carry(market.maxPrices ?? Infinity, ({ maxPrice }) => maxPrice),
    fixed: carry<boolean | number>(market.fixed ?? false, () => false),
    boosts: market.boosts === undefined ? undefined : flat(market.boosts),
    pinnedSlots: market.pinnedSlots && flat(market.pinnedSlots),
    costCurve: costCurve && {
      linear: flat(costCurve.linear),
      quadratic: flat(costCurve.quadratic),
      at: flat(costCurve.at),
    },
  };
}

function applyAlternative(baseline: Baseline, alternative: Alternative | undefined): CheckedMarket {
  if (!alternative) return baseline.checked;
  if (isRanker(alternative)) return checkMarket({ ...baseline.market, ranker: alternative }, []);
  const { entrants = [], ...given } = alternative;
  // A field that is spelled out as undefined must not wipe the baseline's.
  const changes: typeof given = Object.fromEntries(
    Object.entries(given).filter(([, value]) => value !== undefined),
  );
  const nameOf = labeller(baseline.checked.products);
  changes.products &&= Array.from(changes.products, nameOf);
  const products = changes.products ?? baseline.checked.products;
  const named = entrants.map((entrant) => ({ ...entrant, product: nameOf(entrant.product) }));
  const carried = changes.products || named.length > 0 ? carryOver(baseline, products, named) : {};
  const market = { ...baseline.market, ...carried, ...changes, drawnAt: undefined };
  const checked = checkMarket(market, []);
  const { minPrices, maxPrices } = changes;
  if (minPrices === undefined && maxPrices === undefined) return checked;
  // A new bound is the law: it also binds where prices are fixed, or held.
  const bound = (values: Numbers, j: number): number =>
    typeof values === "number" ? values : values[j];
  const prices = checked.prices.map((price, j) =>
    Math.min(Math.max(price, bound(minPrices ?? 0, j)), bound(maxPrices ?? Infinity, j)),
  );
  return checkMarket({ ...market, prices }, []);
}

/** At fixed prices, sellers who can pay for rank still choose their bids. */
export function withPricesHeld(market: CheckedMarket): CheckedMarket {
  return { ...market, lower: market.prices, upper: market.prices };
}

/** A baseline's market under one scenario, with the costs of its pricing. */
export function marketUnder({ ranker, pricing }: Scenario, baseline: Baseline): CheckedMarket {
  const alternatives = baseline.given.alternatives;
  const market = applyAlternative(baselineAt(pricing, baseline), alternatives?.[ranker]);
  return pricing === "cost-curve" ? market : atConstantCost(market, baseline);
}
