import { isMissing, type Demand, type Id, type Moves, type Ranker } from "@twosided/core-math";
import { checkBidding, type Bidding } from "./bidding/paid-rank";
import { byProduct, requireLength, type Rule } from "./by-product";
import { marketError, productError, type Names } from "./inputs";
import { labeller } from "./labels";
import type { Market } from "./market";
import { promote } from "./ranking/promotions";

export type Pairs = NonNullable<Moves["pairs"]>;

/** A market whose inputs are checked and written out in full. It is still portable. */
export interface CheckedMarket extends Names {
  demand: Demand;
  ranker?: Ranker;
  /** The given prices, or a guess from the costs. */
  prices: Float64Array;
  /** If the prices were solved for: those at which their rankings were drawn. */
  drawnAt?: Float64Array;
  /** Marginal cost at quantity q is base + linear · q + quadratic · q². */
  base: Float64Array;
  linear: Float64Array;
  quadratic: Float64Array;
  unitTax: Float64Array;
  tax: Float64Array;
  commission: Float64Array;
  /** The share of a rise in price that the seller keeps. */
  sellerShare: Float64Array;
  /** Present if sellers can pay for rank. */
  bidding?: Bidding;
  /** Equal for a price that cannot move. */
  lower: Float64Array;
  upper: Float64Array;
  fringe: number;
  owners: ArrayLike<Id>;
  groups?: ArrayLike<Id>;
  /** For each product, its firm's other products. */
  siblings: Pairs;
  /** How many markets it stands for. */
  weight: number;
  drawFactor: number;
}

/** Stands in for a price of zero, as a share of the market's mean price. */
const PRICE_FLOOR = 1e-6;

const POSITIVE: Rule = [(value) => value > 0 && value < Infinity, "a positive number"];
const BOUND: Rule = [(value) => value >= 0, "a number from 0 up"];
const SHARE: Rule = [(value) => value >= 0 && value < 1, "a fraction from 0 to under 1"];
const RATE: Rule = [(value) => value > -1 && value < Infinity, "a rate above −1"];

/** For each product, the others with the same owner. */
export function pairsByOwner(owners: ArrayLike<Id>): Pairs {
  const firms = new Map<Id, number[]>();
  for (let product = 0; product < owners.length; product++) {
    if (!firms.get(owners[product])?.push(product)) firms.set(owners[product], [product]);
  }
  const start = new Int32Array(owners.length + 1);
  const others: number[] = [];
  for (let product = 0; product < owners.length; product++) {
    for (const other of firms.get(owners[product]) ?? []) if (other !== product) others.push(other);
    start[product + 1] = others.length;
  }
  return { start, product: new Int32Array(others) };
}

function checkOwners(names: Names, owners: ArrayLike<Id>): Pairs {
  requireLength(names, "owners", owners);
  for (let product = 0; product < owners.length; product++) {
    if (isMissing(owners[product])) throw productError(names, product, "its owner is missing");
  }
  return pairsByOwner(owners);
}

function checkBounds(
  names: Names,
  market: Market,
  prices: Float64Array,
): Pick<CheckedMarket, "lower" | "upper"> {
  const lower = byProduct(names, "minPrices", market.minPrices ?? 0, BOUND);
  const upper = byProduct(names, "maxPrices", market.maxPrices ?? Infinity, BOUND);
  const floor = (PRICE_FLOOR * prices.reduce((total, price) => total + price)) / prices.length;
  const isListed = new Uint8Array(prices.length);
  for (const product of market.demand.lists.product) isListed[product] = 1;
  if (market.fixed) requireLength(names, "fixed", market.fixed);
  for (let product = 0; product < prices.length; product++) {
    if (market.fixed?.[product] && !market.prices) {
      throw productError(names, product, "its price is fixed, but no prices are given");
    }
    if (!(lower[product] <= upper[product] && upper[product] > 0 && lower[product] < Infinity)) {
      const bounds = `${lower[product]} and ${upper[product]}`;
      throw productError(names, product, `no positive price lies between its bounds, ${bounds}`);
    }
    lower[product] ||= Math.min(floor, prices[product], upper[product]);
    if (market.fixed?.[product] || !isListed[product]) {
      lower[product] = upper[product] = prices[product];
    }
  }
  return { lower, upper };
}

/** Prices a little above cost. Where costs give no scale, the solver finds one. */
function guessPrices(costs: Float64Array, sellerShare: Float64Array): Float64Array {
  const scale = costs.reduce((total, cost) => total + Math.abs(cost), 0) / costs.length || 1;
  return costs.map((cost, product) => (Math.max(cost, 0) + scale / 4) / sellerShare[product]);
}

export function checkMarket(
  market: Market & { id: Id; drawnAt?: Float64Array; weight?: number },
  required: readonly ("prices" | "costs")[],
): CheckedMarket {
  const { id, demand, ranker, costCurve } = market;
  const indices = Array.from({ length: demand.lists.productCount }, (_, product) => product);
  if (indices.length === 0) throw marketError(id, "it has no products");
  if (market.products) requireLength({ id, products: indices }, "products", market.products);
  const names = {
    id,
    products: market.products ? Array.from(market.products, labeller()) : indices,
  };
  const unnamed = names.products.findIndex(isMissing);
  if (unnamed >= 0) throw marketError(id, `"products" lacks a name at index ${unnamed}`);
  if (new Set(names.products).size < indices.length)
    throw marketError(id, `"products" repeats a name`);
  for (const option of required) {
    if (market[option] === undefined) throw marketError(id, `"${option}" must be given`);
  }
  if (market.paidRank && required.includes("prices")) {
    const problem = `"paidRank" is solved for, and here the market is taken as observed. Put it in an alternative, or give observed bids as "commission" and "boosts"`;
    throw marketError(id, problem);
  }
  if (demand.usesRank && !ranker) {
    throw marketError(id, `its demand depends on the order of the list, so it needs a "ranker"`);
  }
  const owners = market.owners ? Array.from(market.owners, labeller()) : names.products;
  const seenBy = market.groups ?? demand.groups;
  const groups = seenBy && Array.from(seenBy, labeller());
  const listCount = demand.lists.start.length - 1;
  if (groups && (groups.length !== listCount || groups.some(isMissing))) {
    throw marketError(id, `"groups" must have a label for each of its ${listCount} lists`);
  }
  const costs = byProduct(names, "costs", market.costs ?? 0);
  const linear = byProduct(names, "costCurve.linear", costCurve?.linear ?? 0);
  const quadratic = byProduct(names, "costCurve.quadratic", costCurve?.quadratic ?? 0);
  const at = byProduct(names, "costCurve.at", costCurve?.at ?? 0);
  const commission = byProduct(names, "commission", market.commission ?? 0, SHARE);
  const tax = byProduct(names, "tax", market.tax ?? 0, RATE);
  const sellerShare = tax.map((rate, j) => (1 - commission[j]) / (1 + rate));
  const prices = market.prices
    ? byProduct(names, "prices", market.prices, POSITIVE)
    : guessPrices(costs, sellerShare);
  return {
    ...names,
    ...promote(names, market),
    prices,
    drawnAt: market.drawnAt,
    base: costs.map((cost, j) => cost - at[j] * (linear[j] + quadratic[j] * at[j])),
    linear,
    quadratic,
    unitTax: byProduct(names, "unitTax", market.unitTax ?? 0),
    sellerShare,
    tax,
    commission,
    bidding: checkBidding(names, market, commission),
    fringe: market.fringe ?? 0,
    ...checkBounds(names, market, prices),
    owners,
    groups,
    siblings: checkOwners(names, owners),
    weight: market.weight ?? 1,
    drawFactor: market.drawFactor ?? 1,
  };
}
