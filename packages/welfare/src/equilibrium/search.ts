import { mean, Random, TwosidedError } from "@twosided/core-math";
import { power } from "@twosided/core-math/internal";
import type { CheckedMarket } from "../checked-market";
import { productError } from "../inputs";
import { totalSlope } from "../profit";
import { isExact } from "../simulation/simulator";

import { hasFallingCosts } from "./price-grid";
import type { Equilibrium, Solver } from "./equilibrium";
import type { Point, Root } from "./iterate";

function requireFallingDemand(market: CheckedMarket, { prices, responses: { own } }: Point): void {
  prices.forEach((price, j) => {
    if (market.lower[j] === market.upper[j] || own.directSlope[j] <= 0 || totalSlope(own, j) <= 0)
      return;
    const problem = `demand rises with price (slope ${totalSlope(own, j)} at price ${price}), so no price is best`;
    throw new TwosidedError("not-converged", productError(market, j, problem).message);
  });
}

/** Prices scattered about cost plus the mean markup, so that they favour no product's last role. */
function scatter(market: CheckedMarket, found: Float64Array, random: Random): Float64Array {
  const costs = market.base.map((cost, j) => Math.max(cost, 0) / market.sellerShare[j]);
  const markup = mean(found.map((price, j) => Math.abs(price - costs[j])));
  return costs.map((cost) => (cost + markup) * power(3, 2 * random.uniform() - 1));
}

/** The distinct equilibria that several starts lead to, the market's own first; or else its failure. */
export function searchEquilibria(
  market: CheckedMarket,
  solver: Solver,
  settings: { seed: number; starts?: number },
): Equilibrium[] {
  const start = solver.evaluate(market.prices);
  requireFallingDemand(market, start);
  const first = solver.certify(solver.search(start));
  const isDoubtful = hasFallingCosts(market) || (isExact(market) && !first.diagnostics.converged);
  const { starts = isDoubtful ? 4 : 1 } = settings;
  const seen = [first];
  const roots: { root: Root }[] = [first];
  for (let index = 1; index < starts; index++) {
    const random = Random.fromSeed(settings.seed, "start", market.id, index);
    const prices = scatter(market, first.root.found ? first.root.prices : market.prices, random);
    const bids = market.bidding?.maximum.map((most) => most * random.uniform());
    const root = solver.root(prices, { bids });
    if (!root.found || solver.isAmong(root, roots)) continue;
    const next = solver.certify(root);
    roots.push({ root });
    if (!solver.isAmong(next.root, roots)) roots.push(next);
    seen.push(next);
  }
  if (roots.length === 1) return [first];
  // A firm may gain by the prices that it has at another root, so each is certified against them all.
  solver.reached = roots.map(({ root }) => root.prices);
  const again = (one: Equilibrium): Equilibrium => {
    if (!one.diagnostics.converged) return one;
    const { root, diagnostics } = solver.certify(one.root);
    return {
      root,
      diagnostics: { ...diagnostics, repairs: one.diagnostics.repairs + diagnostics.repairs },
    };
  };
  const checked = seen.map(again);
  const solved: Equilibrium[] = [];
  for (const one of checked) {
    if (one.diagnostics.converged && !solver.isAmong(one.root, solved)) solved.push(one);
  }
  return solved.length > 0 ? solved : [checked[0]];
}
