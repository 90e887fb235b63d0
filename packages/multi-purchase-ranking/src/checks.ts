// Checks for arguments that come every round or hold a value a product, where zod is too slow.
import { TwosidedError } from "@twosided/core-math";
import { isList } from "@twosided/core-math/internal";
import { z } from "zod";

export const MAX_PRODUCTS = 10_000_000;

export interface Range {
  lower: number;
  upper: number;
  meaning: string;
}

export const PROBABILITY: Range = { lower: 0, upper: 1, meaning: "a probability from 0 to 1" };
export const REVENUE: Range = { lower: 0, upper: 1e100, meaning: "a revenue from 0 to 1e100" };
export const FEATURE: Range = { lower: -1e30, upper: 1e30, meaning: "a number within ±1e30" };

export function invalidData(message: string): TwosidedError {
  return new TwosidedError("invalid-data", message);
}

export function show(value: unknown): string {
  return typeof value === "string" ? JSON.stringify(value) : String(value);
}

export const slotsOption = z.int().min(1).max(MAX_PRODUCTS).optional();

function isWithin(value: unknown, range: Range): boolean {
  return typeof value === "number" && value >= range.lower && value <= range.upper;
}

export function checkNumber(name: string, value: unknown, range: Range): void {
  if (!isWithin(value, range))
    throw invalidData(`${name} is ${show(value)}, not ${range.meaning}.`);
}

export function checkNumbers(
  name: string,
  values: unknown,
  range: Range,
  length?: number,
): asserts values is ArrayLike<number> {
  if (!isList(values)) throw invalidData(`${name} must be an array of numbers.`);
  if (length !== undefined && values.length !== length) {
    throw invalidData(`${name} has ${values.length} values, but needs ${length}.`);
  }
  checkProductCount(values.length);
  for (let i = 0; i < values.length; i++) {
    if (!isWithin(values[i], range)) checkNumber(`${name}[${i}]`, values[i], range);
  }
}

export function checkProductCount(count: number): void {
  if (count <= MAX_PRODUCTS) return;
  throw new TwosidedError("too-large", `${count} products exceed the limit of ${MAX_PRODUCTS}.`);
}

export function isProduct(value: unknown, count: number): boolean {
  return typeof value === "number" && (value | 0) === value && value >= 0 && value < count;
}

export function unknownProduct(name: string, value: unknown, count: number): TwosidedError {
  const known = count > 0 ? `products are numbered from 0 to ${count - 1}` : "there are none";
  return invalidData(`${name} is ${show(value)}, an unknown product: ${known}.`);
}

/** What may differ from one request to the next, beside the consumer. */
export interface RankRequest {
  /**
   * The indices of the products that may be shown: by default all, and none gives an empty list.
   * Removed ones are never shown.
   */
  candidates?: ArrayLike<number>;
}

/** Returns a request's candidates, unchecked. */
export function readRequest(caller: string, request?: RankRequest): ArrayLike<number> | undefined {
  if (request === undefined) return undefined;
  const refuse = (cause: string): Error =>
    new TwosidedError("invalid-option", `${caller}: ${cause}.`);
  if (typeof request !== "object" || request === null || isList(request)) {
    throw refuse("the second argument must be an object, such as { candidates }");
  }
  for (const key in request) if (key !== "candidates") throw refuse(`unknown option "${key}"`);
  return request.candidates;
}

/** Checks that rankings list known products, each once, without clearing a table between them. */
export class RankingChecker {
  private readonly lastSeen: Int32Array;
  private stamp = 0;

  constructor(capacity: number) {
    this.lastSeen = new Int32Array(capacity);
  }

  check(ranking: ArrayLike<number>, productCount: number, name = "ranking"): void {
    if (!isList(ranking)) throw invalidData(`${name} must be an array of product indices.`);
    const { lastSeen } = this;
    if (this.stamp === 2 ** 30 - 1) lastSeen.fill((this.stamp = 0));
    const stamp = ++this.stamp;
    for (let slot = 0; slot < ranking.length; slot++) {
      const product = ranking[slot];
      if (!isProduct(product, productCount)) {
        throw unknownProduct(`${name}[${slot}]`, product, productCount);
      }
      if (lastSeen[product] === stamp) throw invalidData(`${name} has product ${product} twice.`);
      lastSeen[product] = stamp;
    }
  }
}
