import type { Provenance } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import type { Learner, PolicyKind } from "./learner";
import { boundsShape, Model, type ModelOptions, type PublicBounds, type Range } from "./model";
import type {
  NonPrivatePolicy,
  Outcome,
  PrivacyReport,
  PublishedPolicy,
  Quote,
} from "./policy-types";
import { checkedCurve, type PriceCurve } from "./price-curve";
import { noiseSource } from "./privacy/noise";
import { provenanceOf } from "./provenance";
import { sealState, type SealedState } from "./sealed-state";
import { coinOf, hashOf } from "./serving/coins";
import { decisionOf, repeatedOffer, type DecisionLog, type Offer } from "./serving/decision";
import { Ledger, type SavedLedger } from "./serving/ledger";
import { drawPrice } from "./serving/lottery";
import { quoteId } from "./serving/quote-ids";
import { customerOf, type CustomerId, type CustomerKey } from "./serving/visits";

export const SECRET_POLICY = { format: "twosided/pricing-policy-secret", formatVersion: 2 };

export interface SavedPolicy {
  kind: string;
  options: object;
  /** The first `featureBound`, which set the units of the learner's state. */
  units: PublicBounds["featureBound"];
  salt: number;
  rangeChanges: number;
  ledger: SavedLedger;
  learner: object;
}

interface Settings extends ModelOptions<never> {
  expiresAfter: number;
  log?: DecisionLog<unknown, number>;
  seed?: number;
  insecureSeed?: number;
}

interface Inside<L> extends Pick<SavedPolicy, "salt" | "rangeChanges"> {
  learner: L;
  ledger: Ledger;
  options: Settings;
}

const rangeSchema = z.strictObject({
  priceRange: boundsShape.priceRange,
  featureBound: boundsShape.featureBound.optional(),
});

/** Checks inputs, draws prices and keeps the ledger, for any learner. */
export class Policy<Context, L extends Learner = Learner> implements NonPrivatePolicy<Context> {
  // Private fields keep secrets out of console.log and of copies.
  readonly #kind: PolicyKind<z.ZodType, L>;
  readonly #units: PublicBounds["featureBound"];
  readonly #salt: number;
  readonly #ledger: Ledger;
  #options: Settings;
  #curve: PriceCurve;
  #rangeChanges: number;

  constructor(kind: PolicyKind<z.ZodType, L>, given: unknown, saved?: SavedPolicy) {
    const options = parseOptions(kind.name, kind.schema, given) as Settings;
    this.#kind = kind;
    this.#options = options;
    this.#units = saved?.units ?? options.featureBound;
    // Exploration needs no secrecy: the proofs hold for every value of its coins.
    this.#salt = saved?.salt ?? noiseSource(options.insecureSeed ?? options.seed)("salt").next();
    this.#rangeChanges = saved?.rangeChanges ?? 0;
    const { model, curve, learner } = this.#build(options, saved?.learner);
    this.#curve = curve;
    this.#ledger = new Ledger(learner, model, options.expiresAfter, saved?.ledger);
    if (saved && learner.conform?.(false)) this.#ledger.withdrawPrices();
  }

  #build(options: Settings, state?: object): { model: Model; curve: PriceCurve; learner: L } {
    const model = new Model(options, this.#units);
    const learner = this.#kind.create(options, { model, noise: noiseSource(options.insecureSeed) });
    if (state) learner.state = state;
    return { model, curve: checkedCurve(options, model), learner };
  }

  protected inside(): Inside<L> {
    return {
      learner: this.#ledger.learner as L,
      ledger: this.#ledger,
      options: this.#options,
      salt: this.#salt,
      rangeChanges: this.#rangeChanges,
    };
  }

  #version(): number | null {
    const { epoch } = this.#ledger.learner;
    return epoch === undefined ? null : epoch + this.#rangeChanges;
  }

  #offer(context: Context, customer: CustomerKey | null): Offer {
    const { learner, quotes } = this.#ledger;
    learner.checkContext?.(context);
    const curve = this.#curve.of(context);
    const repeated = repeatedOffer(curve, this.#ledger.lastQuote(customer));
    if (repeated) return repeated;
    const seed =
      customer === null || learner.epoch === undefined
        ? hashOf(this.#salt, quotes, null)
        : hashOf(this.#salt, learner.epoch, customer);
    const offer = learner.offer(curve, context, seed);
    const isDrawn = typeof offer === "number";
    const price = isDrawn ? offer : drawPrice(offer, coinOf(seed));
    return { price, features: curve.at(price), lottery: isDrawn ? null : offer };
  }

  quote(context: Context, visit?: { customer: CustomerId | null }): Quote {
    const ledger = this.#ledger;
    const isPrivate = ledger.learner.budget !== null;
    const customer = visit === undefined && !isPrivate ? null : customerOf(visit);
    const id = quoteId(ledger.quotes, customer, this.#salt);
    let offer: Offer | null = null;
    try {
      offer = this.#offer(context, customer);
      return { id, price: offer.price };
    } finally {
      // A refused context is private data too, so a private policy counts the visit all the same.
      if (offer || isPrivate) {
        const version = this.#version();
        ledger.enter({ id, customer, offer, magnitudes: this.#magnitudes });
        this.#options.log?.(decisionOf({ id, customer, context, version }, offer));
      }
    }
  }

  readonly #magnitudes = (): Float64Array => this.#curve.magnitudes();

  observe(outcome: Outcome): boolean {
    return this.#ledger.observe(outcome?.id, outcome?.demand);
  }

  setPriceRange(priceRange: Range, bounds?: Pick<PublicBounds, "featureBound">): void {
    const given = parseOptions("setPriceRange", rangeSchema, { ...bounds, priceRange });
    const { featureBound = this.#options.featureBound } = given;
    const options = { ...this.#options, priceRange: given.priceRange, featureBound };
    const { curve, learner } = this.#build(options, this.#ledger.learner.state);
    const isRepriced = learner.conform?.(true);
    this.#options = options;
    this.#curve = curve;
    this.#ledger.learner = learner;
    this.#rangeChanges++;
    if (isRepriced) this.#ledger.withdrawPrices();
  }

  get estimate(): number[] {
    return Array.from(this.#ledger.learner.estimate());
  }

  get privacy(): PrivacyReport | null {
    const { learner } = this.#ledger;
    const secure = this.#options.insecureSeed === undefined;
    return learner.budget && { ...learner.budget, spent: { ...learner.spent() }, secure };
  }

  get released(): number[] {
    return this.#ledger.learner.released?.() ?? [];
  }

  get provenance(): Provenance {
    return structuredClone(provenanceOf(this.#kind.name, this.#options));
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
      kind: this.#kind.name,
      options: this.#options,
      units: this.#units,
      salt: this.#salt,
      rangeChanges: this.#rangeChanges,
      ledger: this.#ledger.save(),
      learner: this.#ledger.learner.state,
    } satisfies SavedPolicy);
  }
}
