import {
  auditPrivacy,
  gaussianEpsilon,
  gaussianSigma,
  loadPricing,
  localCustomer,
  localSeller,
  noisyInputPricing,
  optimisticPricing,
  perturbedMlePricing,
  privatePricing,
  profileAttack,
  purchaseAttack,
  type Ambush,
  type Experiment,
  type PolicyFactory,
} from "@twosided/contextual-pricing-dp";
import { logistic, type Executor, type Task } from "@twosided/core-math";

export const AUDITED = { epsilon: 1, delta: 1e-3 };

const bounds = {
  dimension: 2,
  featureBound: Math.SQRT2,
  parameterBound: 5,
  priceRange: [0, 1] as const,
};
const demand = { ...bounds, features: (x: number, price: number) => [x, -price] };
const model = { ...demand, horizon: 200 };

/** Agents who buy just what a policy first expects leave her as the only signal. */
const neutral = { agents: [{ context: 1, demand: 0.5 }], before: 60, after: 90 };
const shoppers = [{ context: 0.3, demand: (price: number) => logistic(0.3 - 4 * price) }];

/** Experiments, by what the attacker wants to learn. */
type Attacks = Record<string, Experiment>;

export interface AuditRow {
  policy: string;
  secret: string;
  epsilonLowerBound: number;
  /** Only for a policy that claims to be as private as one Gaussian release. */
  gaussianEpsilonLowerBound: number | null;
}

/** Under local privacy the attacker is the seller, who reads her report itself. */
function reportAttacks(): Attacks {
  const { epsilon } = AUDITED;
  const broadcast = localSeller({ ...bounds, horizon: 200, epsilon }).broadcast();
  // Reports of the first epoch say nothing of purchases.
  broadcast.plan.epoch = 1;
  const report = (context: number, bought: number, insecureSeed: number): number[] =>
    localCustomer({ ...demand, epsilon, insecureSeed }).report(
      { context, price: 1, demand: bought },
      broadcast,
    ).values;
  return {
    purchase: (neighbour, seed) => report(1, neighbour, seed),
    profile: (neighbour, seed) => report(2 * neighbour - 1, 1, seed),
  };
}

function ambushes(start: PolicyFactory<number>, ambush: Ambush<number>): Attacks {
  return {
    purchase: purchaseAttack(start, { ...ambush, context: 1 }),
    profile: profileAttack(start, { ...ambush, contexts: [-1, 1], demand: 1 }),
  };
}

/** The default's worst case: the agents' features are zero, and hers lie on the bound at any price. */
function defaultAttacks(epsilon: number): Attacks {
  const features = (x: number, price: number): number[] => [x, -x * price];
  const options = { ...model, ...AUDITED, features, priceRange: [0.99, 1] as const, epsilon };
  const start: PolicyFactory<number> = (insecureSeed) =>
    privatePricing({ ...options, insecureSeed });
  // Epochs are as long as the noise is large. She comes in the second, and agents see it end.
  const sigma = gaussianSigma({ epsilon, delta: AUDITED.delta });
  const ambush = {
    agents: [{ context: 0, demand: 0.5 }],
    before: Math.ceil(18 * sigma) + 8,
    after: Math.ceil(32 * sigma) + 20,
  };
  return {
    ...ambushes(start, ambush),
    "purchase, reported late": purchaseAttack(start, {
      ...ambush,
      context: 1,
      delay: (bought) => (bought === 1 ? 20 : 0),
    }),
    "purchase, across a crash": purchaseAttack(start, {
      ...ambush,
      context: 1,
      resume: (saved, insecureSeed) => loadPricing(saved, { features, insecureSeed }),
    }),
    "refused context": profileAttack(start, { ...ambush, contexts: [99, 1], demand: 1 }),
  };
}

const halfTheNoise = gaussianEpsilon({ sigma: gaussianSigma(AUDITED) / 2, delta: AUDITED.delta });

const TARGETS: Record<string, { attacks: () => Attacks; isGaussian?: true }> = {
  Default: { attacks: () => defaultAttacks(AUDITED.epsilon), isGaussian: true },
  "Objective perturbation": {
    attacks: () =>
      ambushes(
        (insecureSeed) => perturbedMlePricing({ ...model, ...AUDITED, insecureSeed }),
        neutral,
      ),
  },
  "Noisy inputs": {
    attacks: () =>
      ambushes((insecureSeed) => noisyInputPricing({ ...model, ...AUDITED, insecureSeed }), {
        ...neutral,
        before: 1,
        after: 1,
      }),
    isGaussian: true,
  },
  Local: { attacks: reportAttacks },
  "Default, half the noise": { attacks: () => defaultAttacks(halfTheNoise), isGaussian: true },
  "Optimistic, not private": {
    attacks: () =>
      ambushes((seed) => optimisticPricing({ ...model, seed }), {
        agents: shoppers,
        before: 60,
        after: 1,
        readsEstimate: false,
      }),
  },
};

export const auditTask: Task<
  { policy: string; secret: string; trials: number; seed: number },
  AuditRow
> = {
  name: "private-pricing/audit",
  run({ policy, secret, ...options }) {
    const { attacks, isGaussian } = TARGETS[policy];
    const audit = auditPrivacy(attacks()[secret], { delta: AUDITED.delta, ...options });
    return {
      policy,
      secret,
      epsilonLowerBound: audit.epsilonLowerBound,
      gaussianEpsilonLowerBound: isGaussian ? audit.gaussianEpsilonLowerBound : null,
    };
  },
};

/** Runs every attack on one customer's data, against each policy. */
export function auditPolicies(
  trials: number,
  seed: number,
  executor: Executor,
): Promise<AuditRow[]> {
  const jobs = Object.entries(TARGETS).flatMap(([policy, { attacks }]) =>
    Object.keys(attacks()).map((secret) => ({ policy, secret, trials, seed })),
  );
  return executor.map(auditTask, jobs);
}
