import { TwosidedError } from "@twosided/core-math";
import { readSaved, type SavedFormat } from "@twosided/core-math/internal";
import { z } from "zod";
import type { Plan } from "../epochs/plan";

/** What the seller tells every customer, as JSON. It changes once an epoch. */
export interface Broadcast extends SavedFormat {
  plan: { [Key in keyof Plan]: Plan[Key] extends number ? number : number[] };
}

/** All that a customer ever sends, as JSON. */
export interface LocalReport {
  /** Random. It lets the seller ignore a report that is delivered twice. */
  id: string;
  epoch: number;
  values: number[];
}

const FORMAT = { format: "twosided/local-pricing-broadcast", formatVersion: 1 };
const vector = z.array(z.number()).transform((values) => Float64Array.from(values));
const positive = z.number().positive();
const broadcastSchema = z.object({
  plan: z.object({
    epoch: z.int().min(0),
    length: positive,
    theta: vector,
    covariance: vector,
    whitening: vector,
    level: positive,
    spread: positive,
    dispersion: positive,
    efficiency: positive,
    beneficiaries: z.number().min(0),
  }),
});
export const reportSchema = z.strictObject({
  id: z.string().max(64),
  epoch: z.int().min(0),
  values: vector,
});

export function writeBroadcast(plan: Plan): Broadcast {
  const { theta, covariance, whitening } = plan;
  return {
    ...FORMAT,
    plan: { ...plan, theta: [...theta], covariance: [...covariance], whitening: [...whitening] },
  };
}

export function readBroadcast(broadcast: unknown, dimension: number): Plan {
  const { plan } = readSaved(broadcast, FORMAT, broadcastSchema);
  const matrices = [plan.covariance, plan.whitening];
  if (plan.theta.length === dimension && matrices.every(({ length }) => length === dimension ** 2))
    return plan;
  throw new TwosidedError(
    "invalid-data",
    `The broadcast is not for a model whose "dimension" is ${dimension}.`,
  );
}
