import { TwosidedError } from "@twosided/core-math";
import { readSaved, type SavedFormat } from "@twosided/core-math/internal";
import { z } from "zod";
import {
  fitsDimension,
  plainPlan,
  planSchema,
  vectorSchema,
  type PlainPlan,
  type Plan,
} from "../epochs/plan";

/** What the seller tells every customer, as JSON. It changes once an epoch. */
export interface Broadcast extends SavedFormat {
  plan: PlainPlan;
}

/** All that a customer ever sends, as JSON. */
export interface LocalReport {
  /** Random. It lets the seller ignore a report that is delivered twice. */
  id: string;
  epoch: number;
  values: number[];
}

const FORMAT = { format: "twosided/local-pricing-broadcast", formatVersion: 1 };
const broadcastSchema = z.object({ plan: planSchema });
export const reportSchema = z.strictObject({
  id: z.string().max(64),
  epoch: z.int().min(0),
  values: vectorSchema,
});

export function writeBroadcast(plan: Plan): Broadcast {
  return { ...FORMAT, plan: plainPlan(plan) };
}

export function readBroadcast(broadcast: unknown, dimension: number): Plan {
  const { plan } = readSaved(broadcast, FORMAT, broadcastSchema);
  if (fitsDimension(plan, dimension)) return plan;
  throw new TwosidedError(
    "invalid-data",
    `The broadcast is not for a model whose "dimension" is ${dimension}.`,
  );
}
