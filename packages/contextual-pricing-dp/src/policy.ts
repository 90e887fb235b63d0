import { Random, TwosidedError, type Provenance, type RandomState } from "@twosided/core-math";
import { parseOptions, type SavedFormat } from "@twosided/core-math/internal";
import type { z } from "zod";
import type { Learner, PolicyKind } from "./learner";
import { Model, type ModelOptions } from "./model";
import { checkedCurve, type PriceCurve } from "./price-curve";
import type { Budget } from "./privacy/accounting";
import { newKey, SecretStreams } from "./privacy/secret-stream";
import { provenanceOf } from "./provenance";
import { quoteId, quoteNumber } from "./quote-ids";
import { sealState, type SealedState } from "./sealed-state";
import { CUSTOMER_RULE, customerKey, Visits, type CustomerId } from "./visits";

export interface Quote {
  /** For `observe`. Ids are not consecutive. */
  id: number;
  price: number;
}

export interface Outcome {
  /** The quote's id. */
  id: number;
  demand: number;
}

/** The guarantee to each customer, and how much of it the releases so far have used. */
export interface PrivacyReport extends Budget {
  spent: Budget;
  /** False when `insecureSeed` was given: then there is no guarantee. */
  secure: boolean;
}

/** What a policy may publish. For a private policy, all of it is covered by the guarantee. */
export interface PublishedPolicy extends SavedFormat {
  estimate: number[];
  privacy: PrivacyReport | null;
  provenance: Provenance;
}

/** The interface of every pricing policy. */
export interface PricingPolicy<Context> {
  /** Prices one visit. Without `customer`, the visitor is taken to be someone who never returns. */
  quote(context: Context, visit?: { customer: CustomerId }): Quote;
  /**
   * Reports what was bought, at any time and in any order. Returns whether it was learned from:
   * false for a repeated report, and for a visit that the budget does not cover.
   */
  observe(outcome: Outcome): boolean;
  /** The current estimate of θ, in the units of the features. */
  readonly estimate: number[];
  /** Null for a policy that is not private. */
  readonly privacy: PrivacyReport | null;
  readonly provenance: Provenance;
  toJSON(): PublishedPolicy;
  /** For `loadPricing`. Store it as you would the customers' data. */
  secretState(): SealedState;
}

export const SECRET_POLICY = "twosided/pricing-policy-secret";

interface OpenQuote {
  id: number;
  kept: Float64Array;
}

export interface SavedPolicy {
  kind: string;
  options: object;
  key: string;
  random: RandomState;
  quotes: number;
  pending: [number, OpenQuote][];
  visits: ReturnType<Visits["entries"]>;
  learner: object;
}

type Settings = ModelOptions<never> & { seed?: number; insecureSeed?: number };

function keyOfVisit(visit: unknown): string | number {
  const refuse = (cause: string): TwosidedError =>
    new TwosidedError("invalid-option", `quote: the second argument ${cause}.`);
  if (typeof visit !== "object" || visit === null)
    throw refuse('must be an object with "customer"');
  for (const option in visit) {
    if (option !== "customer") throw refuse(`must be { customer }, and has "${option}"`);
  }
  const key = customerKey((visit as { customer?: unknown }).customer);
  if (key === null) throw new TwosidedError("invalid-data", `"customer" ${CUSTOMER_RULE}.`);
  return key;
}

/** Checks inputs, matches outcomes to quotes and limits each customer's visits, for any learner. */
export class Policy<Context, L extends Learner = Learner> implements PricingPolicy<Context> {
  // Private fields keep secrets out of console.log and of copies.
  readonly #kind: PolicyKind["name"];
  readonly #options: Settings;
  readonly #key: string;
  readonly #model: Model;
  readonly #curve: PriceCurve;
  readonly #learner: L;
  readonly #idSalt: number;
  readonly #visits: Visits;
  /** By the quote's number. */
  readonly #pending: Map<number, OpenQuote>;
  #random: Random;
  #quotes: number;

  constructor(kind: PolicyKind<z.ZodType, L>, given: unknown, saved?: SavedPolicy) {
    const options = parseOptions(kind.name, kind.schema, given) as Settings;
    const model = new Model(options);
    this.#kind = kind.name;
    this.#options = options;
    this.#model = model;
    this.#key = saved?.key ?? newKey(options.insecureSeed ?? options.seed);
    this.#curve = checkedCurve(options, model);
    const streams = new SecretStreams(this.#key);
    this.#learner = kind.create(options, { model, streams });
    if (saved) this.#learner.state = saved.learner;
    // Exploration needs no secrecy: the proofs hold for every value of these coins.
    this.#random = saved
      ? Random.fromState(saved.random)
      : Random.fromSeed(streams.open("exploration").next());
    this.#idSalt = streams.open("ids").next();
    this.#visits = new Visits(saved?.visits);
    this.#pending = new Map(saved?.pending);
    this.#quotes = saved?.quotes ?? 0;
  }

  protected learner(): L {
    return this.#learner;
  }

  quote(context: Context, visit?: { customer: CustomerId }): Quote {
    const key = visit === undefined ? undefined : keyOfVisit(visit);
    const learner = this.#learner;
    learner.checkContext?.(context);
    const curve = this.#curve.of(context);
    const coins = this.#random.state();
    let price: number, features: Float64Array;
    try {
      price = learner.price(curve, this.#random, context);
      features = curve.at(price);
    } catch (error) {
      // Curved features can pass the first checks and still be refused at the chosen price.
      this.#random = Random.fromState(coins);
      throw error;
    }
    const number = this.#quotes++;
    const id = quoteId(number, key, this.#idSalt);
    const { visitLimit } = learner;
    if (key === undefined || visitLimit === Infinity || this.#visits.admit(key, visitLimit)) {
      const kept = learner.arrive(features, curve, this.#quotes);
      if (kept) this.#pending.set(number, { id, kept });
    }
    return { id, price };
  }

  observe(outcome: Outcome): boolean {
    const id = outcome?.id;
    const number = quoteNumber(id);
    const open = this.#pending.get(number);
    if (!(number < this.#quotes) || (open && open.id !== id)) {
      const shown = typeof id === "string" ? `"${id}"; ids are numbers` : String(id);
      throw new TwosidedError("invalid-data", `observe: no quote has the id ${shown}.`);
    }
    const { demand } = outcome;
    this.#model.checkDemand(demand);
    if (!open) return false;
    this.#pending.delete(number);
    this.#learner.learn(open.kept, demand + 0);
    return true;
  }

  get estimate(): number[] {
    return Array.from(this.#learner.estimate());
  }

  get privacy(): PrivacyReport | null {
    const { budget } = this.#learner;
    const secure = this.#options.insecureSeed === undefined;
    return budget && { ...budget, spent: { ...this.#learner.spent() }, secure };
  }

  get provenance(): Provenance {
    return structuredClone(provenanceOf(this.#kind, this.#options));
  }

  toJSON(): PublishedPolicy {
    return {
      format: "twosided/pricing-policy",
      formatVersion: 1,
      estimate: this.estimate,
      privacy: this.privacy,
      provenance: this.provenance,
    };
  }

  secretState(): SealedState {
    return sealState(SECRET_POLICY, {
      kind: this.#kind,
      options: this.#options,
      key: this.#key,
      random: this.#random.state(),
      quotes: this.#quotes,
      pending: [...this.#pending],
      visits: this.#visits.entries(),
      learner: this.#learner.state,
    } satisfies SavedPolicy);
  }
}
