import { TwosidedError } from "@twosided/core-math";

export type CustomerId = string | number | bigint;
export type CustomerKey = string | number;

/** A Map holds at most 2²⁴ entries. */
const SHARD_SIZE = 2 ** 23;

export const CUSTOMER_RULE = "must be non-empty text, a bigint or a number below 2⁵³";

/** 7, 7n and "7" are one customer. Null for what cannot name one. */
export function customerKey(customer: unknown): CustomerKey | null {
  if (typeof customer === "number" && Math.abs(customer) <= Number.MAX_SAFE_INTEGER)
    return customer;
  if (typeof customer === "bigint" || (typeof customer === "string" && customer !== "")) {
    const text = String(customer);
    const number = Number(text);
    return Math.abs(number) <= Number.MAX_SAFE_INTEGER && String(number) === text ? number : text;
  }
  return null;
}

/** The customer that the second argument of `quote` names, which may also hold the option `other`. */
export function customerOf(visit: unknown, other?: string): CustomerKey | null {
  const refuse = (cause: string): TwosidedError =>
    new TwosidedError("invalid-option", `quote: the second argument ${cause}.`);
  if (typeof visit !== "object" || visit === null)
    throw refuse('must be an object with "customer": her id, or null for one who never returns');
  for (const option in visit) {
    if (option !== "customer" && option !== other)
      throw refuse(`must be { customer }, and has "${option}"`);
  }
  const { customer } = visit as { customer?: unknown };
  const key = customerKey(customer);
  if (key !== null || customer === null) return key;
  throw new TwosidedError(
    "invalid-data",
    `"customer" ${CUSTOMER_RULE}; or null for one who never returns.`,
  );
}

/** How often each customer has been learned from. */
export class Visits {
  private readonly shards = [new Map<CustomerKey, number>()];

  constructor(entries: [CustomerKey, number][] = []) {
    for (const [key, count] of entries) this.shardOf(key).set(key, count);
  }

  private shardOf(key: CustomerKey): Map<CustomerKey, number> {
    const { shards } = this;
    if (shards[shards.length - 1].size >= SHARD_SIZE) shards.push(new Map());
    for (let i = 0; i < shards.length - 1; i++) if (shards[i].has(key)) return shards[i];
    return shards[shards.length - 1];
  }

  /** Counts a visit, unless the customer has reached the limit. */
  admit(key: CustomerKey, limit: number): boolean {
    const shard = this.shardOf(key);
    const count = shard.get(key) ?? 0;
    if (count < limit) shard.set(key, count + 1);
    return count < limit;
  }

  entries(): [CustomerKey, number][] {
    return this.shards.flatMap((shard) => [...shard]);
  }
}
