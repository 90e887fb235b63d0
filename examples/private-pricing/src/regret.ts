import {
  localPricing,
  noisyInputPricing,
  optimisticPricing,
  perturbedMlePricing,
  privatePricing,
  simulatePricing,
  thompsonPricing,
} from "@twosided/contextual-pricing-dp";
import { mean, replicateTask, runReplicates, type ReplicateOptions } from "@twosided/core-math";
import { openMarket, type FittedDemand } from "./markets";

const PRIVATE_POLICIES = {
  Default: privatePricing,
  "Objective perturbation": perturbedMlePricing,
  "Noisy inputs": noisyInputPricing,
  Local: localPricing,
};
const OTHER_POLICIES = {
  "Optimistic, not private": optimisticPricing,
  "Thompson, not private": thompsonPricing,
};
const EPSILONS = [0.1, 1, 10, 100];

export interface RegretRow {
  policy: string;
  /** Null for a policy that is not private. */
  epsilon: number | null;
  customers: number;
  regret: number;
}

type Seller =
  | { policy: keyof typeof PRIVATE_POLICIES; epsilon: number }
  | { policy: keyof typeof OTHER_POLICIES; epsilon: null };

const SELLERS = [
  ...Object.keys(PRIVATE_POLICIES).flatMap((policy) =>
    EPSILONS.map((epsilon) => ({ policy, epsilon })),
  ),
  ...Object.keys(OTHER_POLICIES).map((policy) => ({ policy, epsilon: null })),
] as Seller[];

interface Trial {
  demand: FittedDemand | null;
  customers: number;
}

/** One run of one policy, with δ = 1/T². */
export const regretTask = {
  ...replicateTask(
    "private-pricing/regret",
    ({ demand, customers, policy, epsilon }: Trial & Seller, { seed }) => {
      const { model, truth } = openMarket(demand);
      const promise = { horizon: customers, delta: 1 / customers ** 2, insecureSeed: seed };
      const seller =
        epsilon === null
          ? OTHER_POLICIES[policy]({ ...model, seed })
          : PRIVATE_POLICIES[policy]({ ...model, ...promise, epsilon });
      return simulatePricing(seller, truth, { customers, seed }).path;
    },
  ),
  // Many calls run at once, so the pool can time their jobs and need not guess.
  isLong: () => false,
};

/** Each policy's mean regret as customers arrive. All meet the same customers, run by run. */
export async function measureRegret(trial: Trial, options: ReplicateOptions): Promise<RegretRow[]> {
  const rows = SELLERS.map(async (seller) => {
    const paths = await runReplicates(regretTask, { ...trial, ...seller }, options);
    return paths[0].map(({ customers }, i) => ({
      ...seller,
      customers,
      regret: mean(paths.map((path) => path[i].regret)),
    }));
  });
  return (await Promise.all(rows)).flat();
}
