import { TwosidedError } from "@twosided/core-math";
import { functionOption, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { noisyInputKind, optimisticKind, thompsonKind } from "./baselines/policies";
import { EpochPolicy, privateKind, type PrivatePricingPolicy } from "./epochs/private-pricing";
import { fairKind, FairPricingPolicy, type FairPolicy } from "./fair/fair-pricing";
import type { PriceGapLimit } from "./fair/individually-fair";
import type { PolicyKind, PolicyOptions } from "./learner";
import { localKind } from "./local/local-pricing";
import { fromVersion1 } from "./migrate";
import { featuresOption } from "./model";
import { perturbedMleKind } from "./paper/perturbed-mle-pricing";
import { Policy, SECRET_POLICY, type SavedPolicy } from "./policy";
import type { PricingPolicy } from "./policy-types";
import { openState, underSeal } from "./sealed-state";
import { logOption } from "./serving/decision";

/** Functions cannot be saved, so they are given again. */
export interface ResumeOptions<Context> extends Pick<PolicyOptions<Context>, "features" | "log"> {
  /** Other noise for a simulation that was seeded, as a real policy has after each load. */
  insecureSeed?: number;
}

const kinds: PolicyKind[] = [
  perturbedMleKind,
  noisyInputKind,
  localKind,
  optimisticKind,
  thompsonKind,
];
const format = { ...SECRET_POLICY, migrations: { 1: underSeal(fromVersion1) } };
const schema = z.strictObject({
  features: featuresOption,
  log: logOption.optional(),
  maxPriceGap: functionOption<PriceGapLimit>().optional(),
  insecureSeed: z.int().optional(),
});

function load<Context>(saved: unknown, functions: unknown): PricingPolicy<Context> {
  const state = openState<SavedPolicy>(format, saved);
  const { insecureSeed, ...given } = parseOptions("loadPricing", schema, functions);
  if (insecureSeed !== undefined && !("insecureSeed" in state.options)) {
    throw new TwosidedError(
      "invalid-option",
      `loadPricing: option "insecureSeed" is only for a policy that was started with one.`,
    );
  }
  const options = {
    ...state.options,
    ...given,
    ...(insecureSeed !== undefined && { insecureSeed }),
  };
  if (state.kind === privateKind.name) return new EpochPolicy(privateKind, options, state);
  if (state.kind === fairKind.name)
    return new FairPricingPolicy(fairKind, options, state) as PricingPolicy<unknown>;
  const kind = kinds.find(({ name }) => name === state.kind);
  if (!kind) throw new TwosidedError("unsupported", `This release has no policy "${state.kind}".`);
  return new Policy(kind, options, state);
}

/**
 * Resumes a policy from its `secretState()`, as text or parsed. Its options cannot change, and its
 * noise is fresh. The type is the default policy's; another kind has only a `PricingPolicy`'s members.
 */
export function loadPricing<Context>(
  saved: unknown,
  options: ResumeOptions<Context>,
): PrivatePricingPolicy<Context> {
  return load(saved, options) as PrivatePricingPolicy<Context>;
}

/** `loadPricing` for a fair policy. A tighter `maxPriceGap` holds from the next quote. */
export function loadFairPricing(
  saved: unknown,
  functions: Pick<PolicyOptions<number>, "features" | "log"> & { maxPriceGap?: PriceGapLimit },
): FairPolicy {
  const policy = load<number>(saved, functions);
  if (policy instanceof FairPricingPolicy) return policy;
  throw new TwosidedError("invalid-data", "This saved policy is not a fair one. Use loadPricing.");
}
