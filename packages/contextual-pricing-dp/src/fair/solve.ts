import { TwosidedError, type Provenance, type RunOptions } from "@twosided/core-math";
import { clamp, parseOptions, runOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { links } from "../links";
import { PriceCurve } from "../price-curve";
import { provenanceOf } from "../provenance";
import { knownDemandShape, type KnownDemand } from "../study/simulate";
import { bestPrices } from "./group-fair";
import { limitShape, solverFor, type FairnessLimit } from "./limits";
import {
  certain,
  groupsOption,
  Population,
  type CustomerGroup,
  type Performance,
} from "./population";

/** Known demand over finitely many profiles. `features` is given a profile's number. */
export interface FairMarket extends KnownDemand<number> {
  groups: readonly CustomerGroup[];
}

export interface FairPrices extends Performance {
  /** A row a profile; several only where a lottery earns more than any one price. */
  prices: { profile: number; price: number; probability: number; demand: number }[];
  /** The same market with no limit. */
  unconstrained: Performance;
  /** The share of the unconstrained revenue that fairness costs. */
  revenueCost: number;
  /**
   * For groups, revenue is within a relative 10⁻¹⁰ of its upper bound (relative to the shadow
   * costs, if those are larger). For individuals, the best prices on a grid of 16 to 128 cells have
   * been refined to 10⁻⁹ of the range.
   */
  converged: boolean;
  provenance: Provenance;
}

const marketSchema = z.object({ ...knownDemandShape, groups: groupsOption });
const schema = z.strictObject({ ...limitShape, ...runOptions });
const TOLERANCE = 1e-10;

/**
 * The prices of highest revenue within a limit on demand gaps between groups, or on price gaps
 * between profiles. If no prices in the range meet a demand limit, the error gives the least gap.
 */
export async function solveFairPrices(
  market: FairMarket,
  options: FairnessLimit & RunOptions,
): Promise<FairPrices> {
  const known = parseOptions("solveFairPrices", marketSchema, market);
  const limit = parseOptions("solveFairPrices", schema, options);
  limit.signal?.throwIfAborted();
  const { priceRange, demandRange = [0, Infinity] } = known;
  const population = new Population(known.groups);
  const theta = Float64Array.from(known.theta);
  const curves = Array.from(population.masses, (_, profile) => {
    const index = new PriceCurve({ ...known, dimension: theta.length }).of(profile).index(theta);
    return (price: number): number =>
      clamp(links[known.link].mean(index(price)), demandRange[0], demandRange[1]);
  });
  const problem = { population, curves, priceRange };
  const unconstrained = population.evaluate(curves, certain(bestPrices(problem)));
  const { list, converged } = solverFor(limit, curves.length, priceRange)(problem, TOLERANCE);
  const fair = population.evaluate(curves, list);
  if (
    fair.demandGap >
    (limit.maxDemandGap ?? Infinity) + 1e-8 * Math.max(...unconstrained.groupDemands.map(Math.abs))
  ) {
    throw new TwosidedError(
      converged ? "invalid-option" : "not-converged",
      `solveFairPrices: option "maxDemandGap" is ${limit.maxDemandGap}, but the least gap found within the price range is ${fair.demandGap.toPrecision(6)}.`,
    );
  }
  limit.onProgress?.({ stage: "solve", done: 1, total: 1 });
  return {
    ...fair,
    prices: list.flatMap((lottery, profile) =>
      lottery.map((entry) => ({ profile, ...entry, demand: curves[profile](entry.price) })),
    ),
    unconstrained,
    revenueCost:
      unconstrained.revenue > 0 ? Math.max(0, 1 - fair.revenue / unconstrained.revenue) : 0,
    converged,
    provenance: provenanceOf("solveFairPrices", limit),
  };
}
