import { TwosidedError } from "@twosided/core-math";
import { functionOption, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { noisyInputKind, optimisticKind, thompsonKind } from "./baselines/policies";
import { privateKind } from "./epochs/private-pricing";
import { fairKind, FairPricingPolicy, type FairPolicy } from "./fair/fair-pricing";
import type { PriceGapLimit } from "./fair/individually-fair";
import type { PolicyKind } from "./learner";
import { localKind } from "./local/local-pricing";
import { featuresOption, type Features } from "./model";
import { perturbedMleKind } from "./paper/perturbed-mle-pricing";
import { Policy, SECRET_POLICY, type PricingPolicy, type SavedPolicy } from "./policy";
import { openState } from "./sealed-state";

const kinds: PolicyKind[] = [
  privateKind,
  perturbedMleKind,
  noisyInputKind,
  localKind,
  optimisticKind,
  thompsonKind,
];
const schema = z.strictObject({
  features: featuresOption,
  maxPriceGap: functionOption<PriceGapLimit>().optional(),
});

function load<Context>(saved: unknown, functions: unknown): PricingPolicy<Context> {
  const state = openState<SavedPolicy>(SECRET_POLICY, saved);
  const options = { ...state.options, ...parseOptions("loadPricing", schema, functions) };
  if (state.kind === fairKind.name)
    return new FairPricingPolicy(fairKind, options, state) as PricingPolicy<unknown>;
  const kind = kinds.find(({ name }) => name === state.kind);
  if (!kind) throw new TwosidedError("unsupported", `This release has no policy "${state.kind}".`);
  return new Policy(kind, options, state);
}

/**
 * Resumes a policy from its `secretState()`, as text or parsed. Functions cannot be saved, so they
 * are given again; no other option can change. Replaying the same calls repeats the same releases.
 */
export function loadPricing<Context>(
  saved: unknown,
  functions: { features: Features<Context> },
): PricingPolicy<Context> {
  return load(saved, functions);
}

/** `loadPricing` for a fair policy. */
export function loadFairPricing(
  saved: unknown,
  functions: { features: Features<number>; maxPriceGap?: PriceGapLimit },
): FairPolicy {
  const policy = load<number>(saved, functions);
  if (policy instanceof FairPricingPolicy) return policy;
  throw new TwosidedError("invalid-data", "This saved policy is not a fair one. Use loadPricing.");
}
