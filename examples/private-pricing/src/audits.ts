import {
  auditPrivacy,
  localCustomer,
  localSeller,
  gaussianEpsilon,
  gaussianSigma,
  optimisticPricing,
  privatePricing,
  profileAttack,
  purchaseAttack,
  type Ambush,
  type Experiment,
  type PolicyFactory,
} from "@twosided/contextual-pricing-dp";
import { logistic, type Executor, type Task } from "@twosided/core-math";
import { PRIVATE_POLICIES } from "./regret";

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
const neutral = [{ context: 1, demand: 0.5 }];
const shoppers = [{ context: 0.3, demand: (price: number) => logistic(0.3 - 4 * price) }];

const SECRETS = ["purchase", "profile"] as const;
type Secret = (typeof SECRETS)[number];
type Attacks = Record<Secret, Experiment>;

export interface AuditRow {
  policy: string;
  secret: Secret;
  epsilonLowerBound: number;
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

function attacksByPolicy(): Record<string, Attacks> {
  const tenth = {
    ...AUDITED,
    epsilon: gaussianEpsilon({ sigma: gaussianSigma(AUDITED) / 10, delta: AUDITED.delta }),
  };
  const onPrivate = Object.entries(PRIVATE_POLICIES).map(([name, start]) => [
    name,
    name === "Local"
      ? reportAttacks()
      : ambushes((insecureSeed) => start({ ...model, ...AUDITED, insecureSeed }), {
          agents: neutral,
          before: 60,
          after: 90,
        }),
  ]);
  return {
    ...Object.fromEntries(onPrivate),
    // Less noise makes for shorter epochs, so here she comes earlier.
    "Default, a tenth of the noise": ambushes(
      (insecureSeed) => privatePricing({ ...model, ...tenth, insecureSeed }),
      { agents: neutral, before: 12, after: 24 },
    ),
    "Optimistic, not private": ambushes((seed) => optimisticPricing({ ...model, seed }), {
      agents: shoppers,
      before: 60,
      after: 1,
      readsEstimate: false,
    }),
  };
}

export const auditTask: Task<
  { policy: string; secret: Secret; trials: number; seed: number },
  AuditRow
> = {
  name: "private-pricing/audit",
  run({ policy, secret, ...options }) {
    const attack = attacksByPolicy()[policy][secret];
    const { epsilonLowerBound } = auditPrivacy(attack, { delta: AUDITED.delta, ...options });
    return { policy, secret, epsilonLowerBound };
  },
};

/** Attacks each policy for one customer's purchase, and for her profile. */
export function auditPolicies(
  trials: number,
  seed: number,
  executor: Executor,
): Promise<AuditRow[]> {
  const jobs = Object.keys(attacksByPolicy()).flatMap((policy) =>
    SECRETS.map((secret) => ({ policy, secret, trials, seed })),
  );
  return executor.map(auditTask, jobs);
}
