// Maximises Σ_k share_k E_k[p · D], such that |E_k[D] − E_l[D]| ≤ g for any two groups k and l.
// Symbols: docs/notation.md#private-and-fair-pricing.
import { findRoot, sum } from "@twosided/core-math";
import { dot } from "@twosided/core-math/internal";
import { maximise, THOROUGH } from "../maximise";
import type { Range } from "../model";
import { bestMixture, type Candidate } from "./best-mixture";
import { certain, type DemandCurve, type Population, type PriceList } from "./population";

export interface FairProblem {
  population: Population;
  curves: DemandCurve[];
  priceRange: Range;
}

export interface FairSolution {
  list: PriceList;
  converged: boolean;
}

const MAX_ROUNDS = 3000;

/** Each profile's best price, when a unit of each group's mean demand has the given cost. */
export function bestPrices(
  { population, curves, priceRange }: FairProblem,
  shadowCosts: number[] = [],
): Float64Array {
  return population.masses.map((mass, profile) => {
    const cost =
      mass &&
      sum(shadowCosts.map((each, group) => each * population.groups[group][profile])) / mass;
    return maximise((price) => (price - cost) * curves[profile](price), priceRange, THOROUGH);
  });
}

/** Replaces a lottery by the one price with the same demand, unless that would earn less. */
function collapse(curve: DemandCurve, lottery: PriceList[number]): PriceList[number] {
  const chances = lottery.map(({ probability }) => probability);
  const demand = dot(
    chances,
    lottery.map(({ price }) => curve(price)),
  );
  const revenue = dot(
    chances,
    lottery.map(({ price }) => price * curve(price)),
  );
  const byDemand = lottery.map(({ price }) => price).sort((a, b) => curve(a) - curve(b));
  const lower = byDemand[0];
  const upper = byDemand[byDemand.length - 1];
  const miss = (price: number): number => curve(price) - demand;
  const price =
    miss(lower) >= 0 ? lower : miss(upper) <= 0 ? upper : findRoot(miss, { lower, upper });
  const isAsGood =
    Math.abs(miss(price)) <= 1e-10 * Math.abs(demand) &&
    price * demand >= revenue - 1e-9 * Math.abs(revenue);
  return isAsGood ? [{ price, probability: 1 }] : lottery;
}

/**
 * The most revenue with groups' mean demands within `limit` of each other, or else the least gap.
 * Dantzig–Wolfe: mix the price lists found so far, then add the best list at the mixture's shadow
 * costs. That list's value bounds the optimum, so the search stops within `tolerance` of it.
 */
export function groupFairPrices(
  problem: FairProblem,
  limit: number,
  tolerance: number,
): FairSolution {
  const { population, curves } = problem;
  const lists = [bestPrices(problem)];
  const free = population.evaluate(curves, certain(lists[0]));
  const revenueUnit = Math.abs(free.revenue) || 1;
  const demandUnit = Math.max(...free.groupDemands.map(Math.abs)) || 1;
  const candidateOf = (prices: Float64Array): Candidate => {
    const { revenue, groupDemands } = population.evaluate(curves, certain(prices));
    return {
      revenue: revenue / revenueUnit,
      demands: groupDemands.map((demand) => demand / demandUnit),
    };
  };
  const candidates = [candidateOf(lists[0])];
  for (let round = 1, bound = Infinity; ; round++) {
    const { weights, value, shadowCosts, allowance } = bestMixture(candidates, limit / demandUnit);
    const prices = bestPrices(
      problem,
      shadowCosts.map((cost) => (cost * revenueUnit) / demandUnit),
    );
    const next = candidateOf(prices);
    bound = Math.min(bound, next.revenue - dot(shadowCosts, next.demands) + allowance);
    const converged =
      bound - value <= tolerance * Math.max(1, Math.abs(value), ...shadowCosts.map(Math.abs));
    if (converged || round === MAX_ROUNDS) {
      const used = [...weights.keys()].filter((column) => weights[column] > 0);
      const total = sum(weights);
      const list = curves.map((curve, profile) => {
        const chances = new Map<number, number>();
        for (const column of used) {
          const price = lists[column][profile];
          chances.set(price, (chances.get(price) ?? 0) + weights[column] / total);
        }
        return collapse(
          curve,
          [...chances].map(([price, probability]) => ({ price, probability })),
        );
      });
      return { list, converged };
    }
    lists.push(prices);
    candidates.push(next);
  }
}
