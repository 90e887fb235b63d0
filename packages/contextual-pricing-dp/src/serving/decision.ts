import { functionOption } from "@twosided/core-math/internal";
import { z } from "zod";
import type { PriceCurve } from "../price-curve";
import { propensityOf, type Lottery } from "./lottery";
import { SERVER_ID } from "./quote-ids";
import { customerKey, CUSTOMER_RULE } from "./visits";

/** One quote, as JSON if its context is. It holds the customer's data: store it as you would that. */
export interface PricingDecision<Context = unknown, Id = number | string> {
  id: Id;
  customer: string | number | null;
  context: Context;
  /** This and the next three are null when the context was refused. */
  price: number | null;
  features: number[] | null;
  /**
   * The distribution that the price was drawn from. Null for a reload that repeats an earlier
   * price, and for `thompsonPricing` after its first random prices, as its distribution has no
   * closed form. A server that has not seen her logs the same draw again, so evaluate one decision
   * for each `customer` and `version`.
   */
  lottery: Lottery | null;
  /** The price's density in the lottery, or its chance if it has one of its own. */
  propensity: number | null;
  /** The version of the snapshot that set the price; null for a policy that has no snapshots. */
  version: number | null;
  /** The features' sizes over the price range, which a server adds during the first epoch. */
  magnitudes?: number[];
}

export type DecisionLog<Context, Id = number | string> = (
  decision: PricingDecision<Context, Id>,
) => void;

export const logOption = functionOption<DecisionLog<unknown>>();

export interface Offer {
  price: number;
  features: Float64Array;
  lottery: Lottery | null;
}

/** An earlier offer again, if the customer on the curve is as she was and its price is still allowed. */
export function repeatedOffer(
  curve: PriceCurve,
  earlier?: { price: number | null; features: ArrayLike<number> | null },
): Offer | null {
  const price = earlier?.price;
  if (typeof price !== "number" || price < curve.range[0] || price > curve.range[1]) return null;
  const features = curve.at(price);
  const isSame = features.every((entry, i) => entry === earlier?.features?.[i]);
  return isSame ? { price, features, lottery: null } : null;
}

export function decisionOf<Context, Id>(
  visit: Pick<PricingDecision<Context, Id>, "id" | "customer" | "context" | "version">,
  offer: Offer | null,
): PricingDecision<Context, Id> {
  return {
    ...visit,
    price: offer && offer.price,
    features: offer && Array.from(offer.features),
    lottery: offer && offer.lottery,
    propensity: offer && offer.lottery && propensityOf(offer.lottery, offer.price),
  };
}

/** What a learner reads of a server's decision. */
export interface RecordedDecision extends Pick<PricingDecision, "customer" | "price"> {
  id: string;
  features: Float64Array | null;
  magnitudes?: Float64Array;
}

const NOT_A_SERVER_ID = "is not an id that a pricingServer made";

export function decisionSchema(dimension: number): z.ZodType<RecordedDecision> {
  const vector = z
    .array(z.number())
    .length(dimension)
    .transform((values) => Float64Array.from(values, (value) => value + 0));
  return z.object({
    id: z.string(NOT_A_SERVER_ID).regex(SERVER_ID, NOT_A_SERVER_ID),
    customer: z
      .union([z.string(), z.number()])
      .refine((customer) => customerKey(customer) !== null, CUSTOMER_RULE)
      .nullable(),
    price: z.number().nullable(),
    features: vector.nullable(),
    magnitudes: vector.optional(),
  });
}
