import { groupRows, rowsOfGroup, type Id } from "@twosided/core-math";
import { compareIds } from "@twosided/core-math/internal";
import { configError } from "../config/formula";
import type { Level } from "../config/schema";
import type { MarketSample } from "../markets/sample";
import { underKey } from "./inputs";
import type { ModelFiles } from "./model-files";
import { subjectOf, type CheckedPolicy } from "./schema";
import { traceRule, type Tracer } from "./scores";
import { requireKnown, selectProducts, selectRows, type KnownIds } from "./select";

const AMOUNTS = ["commission", "tax", "unitTax", "priceCap"] as const;

/** What a policy does besides replacing the score. Each array has a value for each row of the sample. */
export interface Terms extends Partial<Record<(typeof AMOUNTS)[number], Float64Array>> {
  boost?: Float64Array;
  /** 0 for a product that is not pinned. */
  pin?: Int32Array;
  owner?: Id[];
  removed?: Uint8Array;
  showFees?: boolean;
  paidRank?: CheckedPolicy["paidRank"];
}

/** A policy, checked against a sample. Making one needs no estimate, so mistakes show before any fit. */
export interface Plan extends Pick<CheckedPolicy, "level" | "noise"> {
  tracer: Tracer | null;
  /** An amount is NaN where the policy leaves it as it is. */
  terms: Terms;
}

/** What policies are checked against. */
export interface Setting {
  sample: MarketSample;
  known: KnownIds;
  /** The levels at which rankers are trained. */
  levels: Level[];
}

/** Each pinned product has one slot in its market. Products that the policy removes take none. */
function pinnedSlots(
  { sample, known }: Setting,
  rules: NonNullable<CheckedPolicy["pin"]>,
  removed?: Uint8Array,
): Int32Array {
  const { product, search } = sample.log;
  const slots = new Int32Array(product.length);
  const lists = groupRows({ search }, "search");
  for (const rule of rules) {
    const selected = selectProducts(sample, known, rule).map((flag, row) =>
      removed?.[row] ? 0 : flag,
    );
    if (!selected.includes(1)) throw configError("it selects only products that are removed");
    const listed = rule.products && [...requireKnown(known, "products", rule.products)];
    for (const { rows } of sample.markets.values()) {
      const pinned = rows.filter((row) => selected[row] === 1);
      const shown = new Set(Array.from(pinned, (row) => product[row] as Id));
      const inOrder = listed ?? [...shown].sort(compareIds).map(String);
      const names = new Set([...shown].map(String));
      const order = inOrder.filter((name) => names.has(name));
      for (const row of pinned) slots[row] = rule.slot + order.indexOf(String(product[row]));
    }
    if (listed) continue;
    // Nobody chose these products' order, so a gap would leave one far below the slot that was asked for.
    lists.ids.forEach((id, list) => {
      const held = rowsOfGroup(lists, list).filter((row) => selected[row] === 1);
      const low = held.find((row) => slots[row] >= rule.slot + held.length);
      if (low === undefined) return;
      throw configError(
        `search ${id} shows only some of these products, so ${product[low]} would stand in slot ${slots[low]}, below others that are not pinned. To put whichever of them a list holds at its top, use "boost" with a value of 100. To give each a slot of its own, list them under "products"`,
      );
    });
  }
  lists.ids.forEach((id, list) => {
    const taken = Array.from(rowsOfGroup(lists, list), (row) => slots[row]).filter(Boolean);
    const shared = taken.find((slot, i) => taken.indexOf(slot) < i);
    if (shared) throw configError(`two products of search ${id} would share slot ${shared}`);
  });
  return slots;
}

/** A merged firm takes the name of its first seller. */
function mergedOwners({ sample, known }: Setting, mergers: Id[][]): Id[] {
  const named = mergers.flat();
  if (requireKnown(known, "sellers", named).size < named.length)
    throw configError("a seller is named twice");
  const sellers = Array.from(sample.log.seller as ArrayLike<Id>);
  const asInLog = new Map(sellers.map((seller) => [String(seller), seller]));
  const firms = new Map(
    mergers.flatMap((merger) => {
      const ids = [...requireKnown(known, "sellers", merger)];
      return ids.map((id) => [id, asInLog.get(ids[0]) ?? merger[0]] as const);
    }),
  );
  if (![...firms.keys()].some((id) => asInLog.has(id)))
    throw configError("none of these sellers is in the markets that are solved");
  return sellers.map((seller) => firms.get(String(seller)) ?? seller);
}

function removedRows(
  { sample, known }: Setting,
  rule: NonNullable<CheckedPolicy["remove"]>,
): Uint8Array {
  const removed = selectProducts(sample, known, rule);
  for (const [id, { rows }] of sample.markets) {
    if (rows.every((row) => removed[row])) throw configError(`it leaves nothing in market ${id}`);
  }
  return removed;
}

function planPolicy(
  subject: string,
  policy: CheckedPolicy,
  setting: Setting,
  files: ModelFiles,
): Plan {
  const { sample, known, levels } = setting;
  const { log } = sample;
  const under = <Key extends keyof CheckedPolicy, Result>(
    key: Key,
    make: (value: NonNullable<CheckedPolicy[Key]>) => Result,
  ): Result | undefined => {
    const value = policy[key];
    return value ? underKey(subject, key, () => make(value)) : undefined;
  };
  const removed = under("remove", (rule) => removedRows(setting, rule));
  const terms: Terms = {
    boost: under("boost", (rules) => {
      const selections = rules.map((rule) => selectRows(sample, known, rule));
      return log.price.map((_, row) =>
        rules.reduce((total, { value }, i) => total + value * selections[i][row], 0),
      );
    }),
    pin: under("pin", (rules) => pinnedSlots(setting, rules, removed)),
    owner: under("merge", (mergers) => mergedOwners(setting, mergers)),
    removed,
    paidRank: policy.paidRank,
    showFees: under("showFees", (isShown) => {
      if (log.design.config.columns.paid) return isShown;
      throw configError('the config names no column "paid", so hidden fees are unknown');
    }),
  };
  for (const key of AMOUNTS) {
    terms[key] = under(key, (rules) => {
      const selections = rules.map((rule) => selectProducts(sample, known, rule));
      return log.price.map((_, row) => rules.findLast((_, i) => selections[i][row])?.value ?? NaN);
    });
  }
  const level = under("level", (level) => {
    if (levels.includes(level)) return level;
    throw configError(`no ranker is trained at "${level}". Name it in the fit's option "levels"`);
  });
  return { terms, level, noise: policy.noise, tracer: traceRule(subject, policy, log, files) };
}

export function planPolicies(
  policies: Record<string, CheckedPolicy>,
  setting: Setting,
  files: ModelFiles,
): Map<string, Plan> {
  return new Map(
    Object.entries(policies).map(([name, policy]) => [
      name,
      planPolicy(subjectOf(name), policy, setting, files),
    ]),
  );
}
