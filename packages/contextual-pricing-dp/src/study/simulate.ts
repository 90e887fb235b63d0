// regret = Σ_t max_p p D(x_t, p) − p_t D(x_t, p_t).
// Symbols: docs/notation.md#private-and-fair-pricing.
import { Random, type Citable, type Provenance } from "@twosided/core-math";
import { clamp, dot, functionOption, parseOptions, seedOption } from "@twosided/core-math/internal";
import { z } from "zod";
import { horizonOption } from "../learner";
import { links, type LinkName } from "../links";
import {
  featuresOption,
  linkOption,
  priceRangeOption,
  wideRangeOption,
  type Features,
  type Range,
} from "../model";
import type { PricingPolicy } from "../policy-types";
import { PriceCurve } from "../price-curve";
import { provenanceOf } from "../provenance";

/** Demand whose parameters are known. */
export interface KnownDemand<Context> {
  features: Features<Context>;
  theta: readonly number[];
  link?: LinkName;
  priceRange: Range;
  /** Drawn demands are kept within it. */
  demandRange?: Range;
}

export interface PricingMarket<Context> extends KnownDemand<Context> {
  drawContext(random: Random): Context;
  /** By default a purchase for the logistic link, a count for Poisson, and mean ± 10% for linear. */
  drawDemand?(mean: number, random: Random): number;
}

export interface PricingSimulation {
  /** The expected revenue lost against the best price for each customer. */
  regret: number;
  /** The expected revenue earned. */
  revenue: number;
  /** The regret so far, at about ten points for each tenfold growth. */
  path: { customers: number; regret: number }[];
  provenance: Provenance;
}

export const knownDemandShape = {
  features: featuresOption,
  theta: z.array(z.number()).min(1),
  link: linkOption,
  priceRange: priceRangeOption,
  demandRange: wideRangeOption.optional(),
};

type DemandDraw = (mean: number, random: Random) => number;

const marketSchema = z.object({
  ...knownDemandShape,
  drawContext: functionOption<(random: Random) => unknown>(),
  drawDemand: functionOption<DemandDraw>().optional(),
});
const schema = z.strictObject({ customers: horizonOption, seed: seedOption });

const demandDraws: Record<LinkName, DemandDraw> = {
  logistic: (mean, random) => Number(random.uniform() < mean),
  linear: (mean, random) => mean * (1 + 0.1 * random.normal()),
  poisson(mean, random) {
    let count = 0;
    for (let time = -Math.log(random.uniform()); time < mean; time -= Math.log(random.uniform()))
      count++;
    return count;
  },
};

/** Runs a policy on new customers, one after another, each outcome reported at once. */
export function simulatePricing<Context>(
  policy: Pick<PricingPolicy<Context>, "quote" | "observe"> & Partial<Citable>,
  market: PricingMarket<Context>,
  options: z.input<typeof schema>,
): PricingSimulation {
  const { customers, seed } = parseOptions("simulatePricing", schema, options);
  const truth = parseOptions("simulatePricing", marketSchema, market);
  const {
    drawContext,
    drawDemand = demandDraws[truth.link],
    demandRange = [-Infinity, Infinity],
  } = truth;
  const link = links[truth.link];
  const theta = Float64Array.from(truth.theta);
  const curve = new PriceCurve({ ...truth, dimension: theta.length });
  const features = new Float64Array(theta.length);
  const meanAt = (price: number): number => link.mean(dot(curve.at(price, features), theta));
  const [contexts, demands] = ["contexts", "demands"].map((stream) =>
    Random.fromSeed(seed, stream),
  );
  const inputs = policy.provenance ? [policy as Citable] : [];
  const provenance = provenanceOf("simulatePricing", { customers, seed }, inputs);
  const result: PricingSimulation = { regret: 0, revenue: 0, path: [], provenance };
  for (let served = 1, mark = 10; served <= customers; served++) {
    const context = drawContext(contexts) as Context;
    const { id, price } = policy.quote(context, { customer: null });
    const best = curve.of(context).bestPrice(link, theta);
    const mean = meanAt(price);
    policy.observe({
      id,
      demand: clamp(drawDemand(mean, demands), demandRange[0], demandRange[1]),
    });
    result.revenue += price * mean;
    result.regret += best * meanAt(best) - price * mean;
    if (served === Math.round(10 ** (mark / 10)) || served === customers) {
      result.path.push({ customers: served, regret: result.regret });
      mark++;
    }
  }
  return result;
}
