import { TwosidedError } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { nonPrivateShape, optimisticDemand, type NonPrivateOptions } from "../baselines/policies";
import { addSale, drawTheta, startFit, type RunningFit } from "../baselines/running-fit";
import { NOTHING_SPENT, type Kept, type Learner, type PolicyKind, type Sale } from "../learner";
import type { Model } from "../model";
import { Policy } from "../policy";
import type { NonPrivatePolicy } from "../policy-types";
import { checkedCurve, type PriceCurve } from "../price-curve";
import type { Budget } from "../privacy/accounting";
import { hashOf } from "../serving/coins";
import type { Lottery } from "../serving/lottery";
import { limitShape, solverFor, type FairnessLimit, type FairSolver } from "./limits";
import {
  groupsOption,
  Population,
  type CustomerGroup,
  type DemandCurve,
  type Performance,
  type PriceList,
} from "./population";

export interface FairPricingOptions extends NonPrivateOptions<number>, FairnessLimit {
  groups: readonly CustomerGroup[];
  /** Plan on optimistic demand (the default), or on demand drawn from the posterior. */
  learner?: "ucb" | "thompson";
}

/** A run of quotes from one price list, and how that list really performs. */
export interface IncurredGap extends Performance {
  firstQuote: number;
  quotes: number;
}

/** A policy whose contexts are profile numbers. It is not private. */
export interface FairPolicy extends NonPrivatePolicy<number> {
  /**
   * Every price list used so far, judged at `theta`: the truth in a simulation, and by default the
   * current estimate. A list meets a demand limit only for the demand that it was planned on.
   */
  incurredGaps(theta?: readonly number[]): IncurredGap[];
}

const schema = z.strictObject({
  ...nonPrivateShape,
  ...limitShape,
  groups: groupsOption,
  learner: z.enum(["ucb", "thompson"]).default("ucb"),
});

const REPLAN_GROWTH = 1.05;
const TOLERANCE = 1e-6;

class FairLearner implements Learner {
  readonly budget = null;
  readonly visitLimit = Infinity;
  state: { fit: RunningFit; plans: { list: PriceList; quotes: number }[]; nextPlan: number };
  private readonly population: Population;
  private readonly curves: PriceCurve[];
  private readonly solve: FairSolver;

  constructor(
    private readonly options: z.output<typeof schema>,
    private readonly model: Model,
  ) {
    this.population = new Population(options.groups);
    this.curves = Array.from(this.population.masses, (_, profile) =>
      checkedCurve(options, model).of(profile),
    );
    this.solve = solverFor(options, this.curves.length, options.priceRange);
    this.state = { fit: startFit(model), plans: [], nextPlan: 0 };
    this.replan();
  }

  private demandsAt(theta: Float64Array): DemandCurve[] {
    return this.curves.map((curve) => {
      const index = curve.index(theta);
      return (price) => this.model.demand(index(price));
    });
  }

  private replan(): void {
    const { state, options, population } = this;
    const sales = state.fit.demands.length;
    const curves =
      options.learner === "ucb"
        ? this.curves.map((curve) => optimisticDemand(this.model, state.fit, curve))
        : this.demandsAt(drawTheta(state.fit, hashOf(options.seed, sales, "plan")));
    const { list } = this.solve({ population, curves, priceRange: options.priceRange }, TOLERANCE);
    if (state.plans.at(-1)?.quotes === 0) state.plans.pop();
    state.plans.push({ list, quotes: 0 });
    state.nextPlan = sales * REPLAN_GROWTH;
  }

  checkContext(profile: unknown): void {
    if (Number.isInteger(profile) && this.curves[profile as number]) return;
    throw new TwosidedError(
      "invalid-data",
      `quote: the context must be a profile's number, from 0 to ${this.curves.length - 1}.`,
    );
  }

  /** The list in use was planned under the limit and the range of its day. */
  conform(isNewRange: boolean): boolean {
    const { priceRange, maxPriceGap } = this.options;
    const { plans } = this.state;
    const { list } = plans[plans.length - 1];
    const slack = 1e-9 * (priceRange[1] - priceRange[0]);
    const isAllowed = list.every(
      (lottery, first) =>
        lottery.every(({ price }) => price >= priceRange[0] && price <= priceRange[1]) &&
        (!maxPriceGap ||
          list.every(
            ([{ price }], second) =>
              second <= first ||
              Math.abs(price - lottery[0].price) <= maxPriceGap(first, second) + slack,
          )),
    );
    if (isNewRange || !isAllowed) this.replan();
    return !isAllowed;
  }

  offer(_: PriceCurve, profile: unknown): Lottery {
    const { plans } = this.state;
    return plans[plans.length - 1].list[profile as number].map(({ price, probability }) => ({
      lower: price,
      upper: price,
      probability,
    }));
  }

  arrive(): Kept {
    this.state.plans[this.state.plans.length - 1].quotes++;
    return 0;
  }

  learn(_: Kept, { features, demand }: Sale): void {
    addSale(this.model, this.state.fit, features, demand);
    if (this.state.fit.demands.length >= this.state.nextPlan) this.replan();
  }

  estimate(): Float64Array {
    return this.state.fit.theta;
  }

  spent(): Budget {
    return NOTHING_SPENT;
  }

  incurredGaps(theta: readonly number[]): IncurredGap[] {
    const thetaSchema = z.object({ theta: z.array(z.number()).length(this.model.dimension) });
    const curves = this.demandsAt(
      Float64Array.from(parseOptions("incurredGaps", thetaSchema, { theta }).theta),
    );
    let made = 0;
    return this.state.plans
      .filter(({ quotes }) => quotes > 0)
      .map(({ list, quotes }) => ({
        firstQuote: (made += quotes) - quotes,
        quotes,
        ...this.population.evaluate(curves, list),
      }));
  }
}

export const fairKind: PolicyKind<typeof schema, FairLearner> = {
  name: "fairPricing",
  schema,
  create: (options, { model }) => new FairLearner(options, model),
};

export class FairPricingPolicy extends Policy<number, FairLearner> implements FairPolicy {
  incurredGaps(theta: readonly number[] = this.estimate): IncurredGap[] {
    return this.inside().learner.incurredGaps(theta);
  }
}

/**
 * Learns demand while pricing within a fairness limit. It plans again when the sales have grown by
 * 5%, and at once after `setPriceRange`.
 */
export function fairPricing(options: FairPricingOptions): FairPolicy {
  return new FairPricingPolicy(fairKind, options);
}
