import { functionOption, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import type { PricingPolicy } from "../policy";
import type { Experiment } from "./audit";

export interface Visit<Context> {
  context: Context;
  /** What she buys, or how that follows from her price. */
  demand: number | ((price: number) => number);
}

/** An attacker poses as customers before and after one customer of interest. */
export interface Ambush<Context> {
  /** What the attacker's agents show and buy, taken in turn. */
  agents: readonly Visit<Context>[];
  /** How many agents come before her, and how many after. */
  before: number;
  after: number;
  /** Whether the attacker also reads the published estimate, as by default, or only prices. */
  readsEstimate?: boolean;
}

export type PolicyFactory<Context> = (seed: number) => PricingPolicy<Context>;

const schema = z.strictObject({
  agents: z
    .array(
      z.object({
        context: z.unknown(),
        demand: z.number().or(functionOption<(price: number) => number>()),
      }),
    )
    .min(1),
  before: z.int().min(0),
  after: z.int().min(1),
  readsEstimate: z.boolean().default(true),
});

/** Besides the agents next to her, the attacker looks this many times, evenly through those who follow. */
const LOOKS = 6;

function ambush<Context>(
  caller: string,
  start: PolicyFactory<Context>,
  targets: Visit<Context>[],
  given: Ambush<Context>,
): Experiment {
  const { agents, before, after, readsEstimate } = parseOptions(caller, schema, given);
  const watched = new Set([
    -1,
    ...Array.from({ length: LOOKS + 1 }, (_, look) =>
      Math.max(1, Math.round((after * look) / LOOKS)),
    ),
  ]);
  return (neighbour, seed) => {
    const policy = start(seed);
    const seen: number[] = [];
    for (let turn = -before; turn <= after; turn++) {
      const { context, demand } =
        turn === 0 ? targets[neighbour] : agents[(turn + before) % agents.length];
      const { id, price } = policy.quote(context as Context, { customer: turn });
      if (watched.has(turn)) seen.push(price, ...(readsEstimate ? policy.estimate : []));
      policy.observe({ id, demand: typeof demand === "number" ? demand : demand(price) });
    }
    return seen;
  };
}

/** Did she buy? A rise in the price after her visit suggests that she did. For `auditPrivacy`. */
export function purchaseAttack<Context>(
  start: PolicyFactory<Context>,
  options: Ambush<Context> & { context: Context; demands?: readonly [number, number] },
): Experiment {
  const { context, demands = [0, 1], ...rest } = options;
  return ambush(
    "purchaseAttack",
    start,
    demands.map((demand) => ({ context, demand })),
    rest,
  );
}

/** Which of two profiles is hers? Agents' prices move with how like them she is. For `auditPrivacy`. */
export function profileAttack<Context>(
  start: PolicyFactory<Context>,
  options: Ambush<Context> & { contexts: readonly [Context, Context]; demand: number },
): Experiment {
  const { contexts, demand, ...rest } = options;
  return ambush(
    "profileAttack",
    start,
    contexts.map((context) => ({ context, demand })),
    rest,
  );
}
