import { TwosidedError } from "@twosided/core-math";
import { functionOption, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import type { Outcome, PricingPolicy } from "../policy-types";
import type { SealedState } from "../sealed-state";
import type { Experiment } from "./audit";

export interface Visit<Context> {
  context: Context;
  /** What she buys, or how that follows from her price. */
  demand: number | ((price: number) => number);
}

/**
 * An attacker poses as customers before and after one customer of interest. For a strong attack,
 * place her after the first epoch, let a release follow her, and put her features on their bound.
 * Under local privacy, audit her report itself.
 */
export interface Ambush<Context> {
  /** What the attacker's agents show and buy, taken in turn. */
  agents: readonly Visit<Context>[];
  /** How many agents come before her, and how many after. */
  before: number;
  after: number;
  /** Whether the attacker also reads `estimate` and `released`, as by default, or only prices. */
  readsEstimate?: boolean;
  /** How many quotes later an outcome is reported; `Infinity` for never. By default at once. */
  delay?: (demand: number) => number;
  /**
   * Adds a crash. The policy is saved before her visit, and in the end resumed by this function,
   * with a stand-in in her place. The attacker sees both runs.
   */
  resume?: (saved: SealedState, seed: number) => PricingPolicy<Context>;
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
  before: z.int().min(0).max(1e7),
  after: z.int().min(1).max(1e7),
  delay: functionOption<(demand: number) => number>().optional(),
  resume: functionOption<unknown>().optional(),
  readsEstimate: z.boolean().default(true),
});

/** The attacker looks just before her, after 1, 2, 4… agents, and this many times evenly through them all. */
const LOOKS = 6;

function ambush<Context>(
  caller: string,
  start: PolicyFactory<Context>,
  targets: Visit<Context>[],
  given: Ambush<Context>,
): Experiment {
  const { before, after, readsEstimate, delay } = parseOptions(caller, schema, given);
  const { agents, resume } = given;
  const watched = new Set([-1]);
  for (let turn = 1; turn <= after; turn *= 2) watched.add(turn);
  for (let look = 1; look <= LOOKS; look++) watched.add(Math.ceil((after * look) / LOOKS));

  /** Serves the turns from `first` to `last`; hers is 0. Returns what the attacker sees. */
  function serve(
    policy: PricingPolicy<Context>,
    due: Map<number, Outcome[]>,
    [first, last]: [number, number],
    hers?: Visit<Context>,
  ): number[] {
    let seen: number[] = [];
    const readsTimes = hers && readsEstimate;
    const shown = (): number[] => policy.estimate.concat(policy.released);
    const atFirst = readsTimes ? shown() : [];
    let firstMove = Infinity;
    for (let turn = first; turn <= last; turn++) {
      const { context, demand } =
        hers && turn === 0 ? hers : agents[(turn + before) % agents.length];
      try {
        const { id, price } = policy.quote(context, { customer: turn });
        if (watched.has(turn)) seen = seen.concat(price, readsEstimate ? shown() : []);
        const outcome = { id, demand: typeof demand === "number" ? demand : demand(price) };
        const when = turn + Math.ceil(delay?.(outcome.demand) ?? 0);
        if (when <= after) due.set(when, [...(due.get(when) ?? []), outcome]);
      } catch (error) {
        // That her context is refused is one more thing to infer.
        if (turn !== 0 || !(error instanceof TwosidedError)) throw error;
      }
      due.get(turn)?.forEach((outcome) => policy.observe(outcome));
      due.delete(turn);
      if (readsTimes && turn < firstMove && shown().some((x, i) => x !== atFirst[i]))
        firstMove = turn;
    }
    return readsTimes ? [...seen, Math.min(firstMove, last + 1)] : seen;
  }

  return (neighbour, seed) => {
    const policy = start(seed);
    const due = new Map<number, Outcome[]>();
    const earlier = serve(policy, due, [-before, -1]);
    const saved = resume && { state: policy.secretState(), due: new Map(due) };
    const later = serve(policy, due, [0, after], targets[neighbour]);
    if (!saved) return earlier.concat(later);
    const again = serve(resume(saved.state, -seed - 1), saved.due, [0, after], targets[1]);
    const gaps = later.map((value, i) => value - again[i]);
    return earlier.concat(later, gaps, gaps.filter((gap) => gap === 0).length);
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

/** Which of two profiles is hers? Agents' prices move with how like them she is. One may be a context that is refused. For `auditPrivacy`. */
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
