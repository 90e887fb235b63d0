import { z } from "zod";
import { Explorer } from "../epochs/explorer";
import {
  NOTHING_SPENT,
  privateShape,
  type Learner,
  type PolicyKind,
  type PrivateOptions,
} from "../learner";
import { Policy } from "../policy";
import type { PricingPolicy } from "../policy-types";
import { LocalProtocol, type Tally } from "./protocol";

/** `delta` is not needed, as the guarantee is pure; it is taken so that one set of options serves every policy. */
export type LocalPricingOptions<Context> = Omit<PrivateOptions<Context>, "delta"> & {
  delta?: number;
};

const schema = z.strictObject({ ...privateShape, delta: z.number().min(0).lt(1).optional() });

export const localKind: PolicyKind<typeof schema> = {
  name: "localPricing",
  schema,
  create({ epsilon, horizon, priceRange }, { model, noise }) {
    const protocol = new LocalProtocol(model, epsilon);
    const explorer = new Explorer(model, priceRange);
    const budget = { epsilon, delta: 0 };
    const learner: Learner & { state: Tally } = {
      budget,
      visitLimit: 1,
      state: protocol.start(horizon),
      offer: (curve) => explorer.lottery(learner.state.progress.plan, curve),
      arrive: ({ magnitudes }) => (learner.state.progress.plan.epoch === 0 ? magnitudes() : 0),
      learn(kept, sale) {
        const { state } = learner;
        const visit = { ...sale, magnitudes: kept as Float64Array };
        const words = noise(`report ${state.reports}`);
        protocol.receive(state, protocol.randomise(state.progress.plan, visit, words), horizon);
      },
      released() {
        const values = new Float64Array(
          Math.max(...[0, 1].map((at) => protocol.mechanism(at).size)),
        );
        values.set(learner.state.sum);
        return [...values];
      },
      estimate: () => learner.state.progress.plan.theta,
      spent: () => (learner.state.reports > 0 ? budget : NOTHING_SPENT),
    };
    return learner;
  },
};

/** Both halves of locally private pricing in one process, to simulate and audit it like any other policy. */
export function localPricing<Context>(
  options: LocalPricingOptions<Context>,
): PricingPolicy<Context> {
  return new Policy(localKind, options);
}
