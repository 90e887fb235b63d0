// Splits each hotel's change of price by its cause. A hotel that prices freely and alone charges
//   price = breakEven + 1 / (direct + rank),
// where direct and rank are the shares of its bookings that a dollar more would lose: through
// visitors' choices with the lists held fixed, and through its slot. With markups m = 1 / (direct + rank),
//   Δprice = ΔbreakEven − m₀·m₁·Δdirect − m₀·m₁·Δrank.
import { elasticities } from "@twosided/welfare";
import type { PricedMarket } from "./rules";

/** Dollars, which add up to the change of price. */
export interface Causes {
  fees: number;
  visitors: number;
  ranking: number;
  /** What the formula leaves out: a merger, a cap that binds, and the error of simulation. */
  rest: number;
}

interface Condition {
  price: number;
  breakEven: number;
  direct: number;
  rank: number;
}

function conditions(market: PricedMarket, draws: number): Map<string, Condition> {
  const { products, prices, costs, commission, tax = 0, unitTax = 0 } = market;
  const { direct, rank } = elasticities(market, { draws });
  return new Map(
    products.map((name, j) => [
      name,
      {
        price: prices[j],
        breakEven: (costs[j] / (1 - commission) + unitTax) * (1 + tax),
        direct: -direct[j][j] / prices[j],
        rank: -rank[j][j] / prices[j],
      },
    ]),
  );
}

/** By name, for the hotels of `after`. Both markets are at their equilibrium prices. */
export function causesOf(
  before: PricedMarket,
  after: PricedMarket,
  draws: number,
): Map<string, Causes> {
  const earlier = conditions(before, draws);
  return new Map(
    Array.from(conditions(after, draws), ([name, now]) => {
      const was = earlier.get(name) as Condition;
      const change = now.price - was.price;
      // At a cap the formula does not hold: the cap alone sets the price.
      if (now.price >= (after.maxPrices ?? Infinity))
        return [name, { fees: 0, visitors: 0, ranking: 0, rest: change }];
      const markups = 1 / ((was.direct + was.rank) * (now.direct + now.rank));
      const fees = now.breakEven - was.breakEven;
      const visitors = markups * (was.direct - now.direct);
      const ranking = markups * (was.rank - now.rank);
      const rest = change - fees - visitors - ranking;
      return [name, { fees, visitors, ranking, rest }];
    }),
  );
}
