import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { privateShape, type PolicyKind, type PrivateOptions } from "../learner";
import { Policy } from "../policy";
import type { PricingPolicy } from "../policy-types";
import { decisionSchema, type PricingDecision, type RecordedDecision } from "../serving/decision";
import { SNAPSHOT, type PricingSnapshot } from "../serving/server";
import { customerKey } from "../serving/visits";
import type { DemandChange } from "./change";
import { EpochLearner } from "./learner";
import { plainPlan } from "./plan";

export interface PrivatePricingOptions<Context> extends PrivateOptions<Context> {
  /** How many visits of one customer are learned from: 1 by default. The noise grows in proportion. */
  visitsPerCustomer?: number;
}

/** The default policy, which can also learn for any number of servers. */
export interface PrivatePricingPolicy<Context> extends PricingPolicy<Context> {
  /**
   * The changes of demand noticed so far; a slow drift appears as several. They follow from noisy
   * releases, and may be published.
   */
  readonly changes: DemandChange[];
  /** For `pricingServer`. Save `secretState()` before you publish it. */
  snapshot(): PricingSnapshot;
  /** Takes in a server's decision, in any order. Returns false for one that it has had before. */
  record(decision: PricingDecision): boolean;
}

const schema = z.strictObject({
  ...privateShape,
  visitsPerCustomer: z.int().min(1).max(1000).default(1),
});

export const privateKind: PolicyKind<typeof schema, EpochLearner> = {
  name: "privatePricing",
  schema,
  create: (options, surroundings) => new EpochLearner(options, surroundings),
};

export class EpochPolicy<Context>
  extends Policy<Context, EpochLearner>
  implements PrivatePricingPolicy<Context>
{
  #decisions?: z.ZodType<RecordedDecision>;

  get changes(): DemandChange[] {
    return structuredClone(this.inside().learner.state.changes);
  }

  snapshot(): PricingSnapshot {
    const { learner, options, salt, rangeChanges } = this.inside();
    const { dimension, featureBound, parameterBound, link, priceRange, demandRange } = options;
    const bounds = { dimension, featureBound, parameterBound, link, priceRange, demandRange };
    return {
      ...SNAPSHOT,
      version: learner.epoch + rangeChanges,
      salt,
      expiresAfter: options.expiresAfter,
      bounds: structuredClone(bounds),
      plan: plainPlan(learner.state.progress.plan),
    };
  }

  record(decision: PricingDecision): boolean {
    const { ledger, options } = this.inside();
    this.#decisions ??= decisionSchema(options.dimension);
    const { id, customer, price, features, magnitudes } = parseOptions(
      "record",
      this.#decisions,
      decision,
    );
    if (ledger.seen.has(id)) return false;
    ledger.enter({
      id,
      customer: customerKey(customer),
      offer: price === null || features === null ? null : { price, features },
      magnitudes: () =>
        magnitudes ?? features?.map(Math.abs) ?? new Float64Array(options.dimension),
    });
    return true;
  }
}

/**
 * The default policy: all that it shows to others is (ε, δ)-private for each customer. It learns
 * from noisy sums of gradients and curvatures over growing epochs, and starts again when demand
 * changes. A quote costs O(d²), and memory is O(d² log T) beside open quotes and customer ids.
 */
export function privatePricing<Context>(
  options: PrivatePricingOptions<Context>,
): PrivatePricingPolicy<Context> {
  return new EpochPolicy(privateKind, options);
}
