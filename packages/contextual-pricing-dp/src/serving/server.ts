import { TwosidedError } from "@twosided/core-math";
import { parseOptions, readSaved, type SavedFormat } from "@twosided/core-math/internal";
import { z } from "zod";
import { Explorer } from "../epochs/explorer";
import { fitsDimension, planSchema, type PlainPlan } from "../epochs/plan";
import { expiryOption } from "../learner";
import { boundsShape, featuresOption, Model, type Features, type PublicBounds } from "../model";
import { checkedCurve, type PriceCurve } from "../price-curve";
import { noiseSource, randomName } from "../privacy/noise";
import { coinOf, hashOf } from "./coins";
import {
  decisionOf,
  logOption,
  repeatedOffer,
  type DecisionLog,
  type Offer,
  type PricingDecision,
} from "./decision";
import { drawPrice, type Lottery } from "./lottery";
import { customerOf, type CustomerId, type CustomerKey } from "./visits";

export const SNAPSHOT = { format: "twosided/pricing-snapshot", formatVersion: 1 };

/** All that a server needs to set prices, as JSON. The guarantee covers it, so it may be published. */
export interface PricingSnapshot extends SavedFormat {
  /** Rises whenever prices change. */
  version: number;
  /** Seeds the dither, and tells one learner's snapshots from another's. */
  salt: number;
  expiresAfter: number;
  bounds: PublicBounds;
  plan: PlainPlan;
}

/** Sets prices from a snapshot. It learns nothing, and has nothing to save. */
export interface PricingServer<Context> {
  /**
   * Prices one visit, and logs the decision under an id that no other server uses. Servers with the
   * same snapshot give a named customer the same price, and each remembers its recent prices across
   * updates. `previous` is her last decision, if you have kept it: its price then holds although
   * another server made it, from another snapshot.
   */
  quote(
    context: Context,
    visit: { customer: CustomerId | null; previous?: PricingDecision<Context> },
  ): { id: string; price: number };
  /** Takes up a newer snapshot of the same learner. Returns false for one that is not newer. */
  update(snapshot: unknown): boolean;
  /** The version of the snapshot in use. */
  readonly version: number;
}

const snapshotSchema = z
  .object({
    version: z.int().min(0),
    salt: z.int(),
    expiresAfter: expiryOption,
    bounds: z.object(boundsShape),
    plan: planSchema,
  })
  .refine(({ plan, bounds }) => fitsDimension(plan, bounds.dimension), {
    path: ["plan"],
    message: "is for another dimension",
  });
const schema = z.strictObject({ features: featuresOption, log: logOption });

interface Opened extends z.output<typeof snapshotSchema> {
  curve: PriceCurve;
  /** For the customer who is on the curve. */
  lottery(): Lottery;
}

function open(snapshot: unknown, features: Features<never>): Opened {
  const read = readSaved(snapshot, SNAPSHOT, snapshotSchema);
  const model = new Model(read.bounds);
  const curve = checkedCurve({ ...read.bounds, features }, model);
  const explorer = new Explorer(model, read.bounds.priceRange);
  // The first snapshot outlasts the survey, whose one price would teach later epochs nothing of the slope.
  const pricedBy = { ...read.plan, epoch: Math.max(1, read.plan.epoch) };
  return { ...read, curve, lottery: () => explorer.lottery(pricedBy, curve) };
}

/**
 * Serves the prices of a `privatePricing` learner from its `snapshot()`, as text or parsed. Every
 * decision that reaches `log` must be passed to the learner's `record`, those with no price too.
 */
export function pricingServer<Context>(
  snapshot: unknown,
  functions: { features: Features<Context>; log: DecisionLog<Context, string> },
): PricingServer<Context> {
  const { features } = parseOptions("pricingServer", schema, functions);
  const { log } = functions;
  let current = open(snapshot, features);
  const words = noiseSource()("server");
  const name = randomName(words);
  const ownSalt = words.next();
  let count = 0;
  // Two generations of new offers: each is remembered for one to two times `expiresAfter` quotes.
  let recent = new Map<CustomerKey, Offer>();
  let older = new Map<CustomerKey, Offer>();

  function offerTo(
    context: Context,
    customer: CustomerKey | null,
    previous?: PricingDecision,
  ): Offer {
    const { plan, salt } = current;
    const curve = current.curve.of(context);
    const remembered =
      customer === null ? undefined : (recent.get(customer) ?? older.get(customer));
    const repeated =
      repeatedOffer(curve, previous?.customer === customer ? previous : undefined) ??
      repeatedOffer(curve, remembered);
    if (repeated) return repeated;
    const lottery = current.lottery();
    const seed =
      customer === null ? hashOf(ownSalt, count, null) : hashOf(salt, plan.epoch, customer);
    const price = drawPrice(lottery, coinOf(seed));
    const offer = { price, features: curve.at(price), lottery };
    if (customer !== null) recent.set(customer, offer);
    return offer;
  }

  return {
    quote(context, visit) {
      const customer = customerOf(visit, "previous");
      if (count % current.expiresAfter === 0) [recent, older] = [new Map(), recent];
      const made = { id: `${name}-${count++}`, customer, context, version: current.version };
      let decision = decisionOf(made, null);
      try {
        const offer = offerTo(context, customer, visit.previous);
        const first = current.plan.epoch === 0 && { magnitudes: [...current.curve.magnitudes()] };
        decision = { ...decisionOf(made, offer), ...first };
        return { id: made.id, price: offer.price };
      } finally {
        log(decision);
      }
    },
    update(published) {
      const next = open(published, features);
      if (next.salt !== current.salt) {
        throw new TwosidedError(
          "invalid-data",
          "update: this snapshot is another learner's. Start a new pricingServer for it.",
        );
      }
      if (next.version <= current.version) return false;
      current = next;
      return true;
    },
    get version() {
      return current.version;
    },
  };
}
