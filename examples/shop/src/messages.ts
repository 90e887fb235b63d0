// The bodies of the shop's requests, and what is written to its log.
import type { PricingDecision } from "@twosided/contextual-pricing-dp";
import type { RankingDecision } from "@twosided/multi-purchase-ranking";
import { z } from "zod";
import { REGIONS } from "./catalogue";

const id = z.string().min(1).max(200);
const products = z.array(z.int().min(0));

export const visitSchema = z.strictObject({
  customer: id,
  isBusiness: z.boolean(),
  region: z.int().min(0).lt(REGIONS),
});
export type Visit = z.output<typeof visitSchema>;

/** The answer to a visit. */
export interface Page {
  list: { id: string; ranking: number[] };
  pass: { id: string; price: number };
}

/** Sent when a visit ends. */
export const basketSchema = z.strictObject({
  id,
  ranking: products,
  viewed: z.int().min(1),
  purchased: products,
});

/** Sent only by those who buy a pass. An unanswered quote expires as a refusal. */
export const passSchema = z.strictObject({ id });

export type Entry =
  | { kind: "list"; decision: RankingDecision }
  | { kind: "quote"; decision: PricingDecision }
  | { kind: "basket"; basket: z.output<typeof basketSchema> }
  | { kind: "pass"; id: string };
