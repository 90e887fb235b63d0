import { z } from "zod";
import type { Model } from "../model";

/** What holds during one epoch. It is computed from earlier releases alone, so it is public. */
export interface Plan {
  /** 0 is the survey of the features' sizes. */
  epoch: number;
  /** The number of records that the epoch is meant to gather. */
  length: number;
  theta: Float64Array;
  /** The uncertainty of θ. */
  covariance: Float64Array;
  /** Maps features to coordinates in which a typical customer's fill the unit ball evenly. */
  whitening: Float64Array;
  /** The link's slope for a typical customer. */
  level: number;
  /** Residuals are clipped at this many of their natural units. */
  spread: number;
  /** The variance of demand over the link's slope. */
  dispersion: number;
  /** The share of the variance of the epoch's gradient that is not privacy noise. */
  efficiency: number;
  /** The number of later customers for whose sake this epoch explores. */
  beneficiaries: number;
}

/** A plan as JSON. */
export type PlainPlan = { [Key in keyof Plan]: Plan[Key] extends number ? number : number[] };

export const vectorSchema = z.array(z.number()).transform((values) => Float64Array.from(values));
const positive = z.number().positive();
export const planSchema = z.object({
  epoch: z.int().min(0),
  length: positive,
  theta: vectorSchema,
  covariance: vectorSchema,
  whitening: vectorSchema,
  level: positive,
  spread: positive,
  dispersion: positive,
  efficiency: positive,
  beneficiaries: z.number().min(0),
});

export function plainPlan(plan: Plan): PlainPlan {
  const { theta, covariance, whitening } = plan;
  return { ...plan, theta: [...theta], covariance: [...covariance], whitening: [...whitening] };
}

export function fitsDimension({ theta, covariance, whitening }: Plan, dimension: number): boolean {
  return (
    theta.length === dimension &&
    [covariance, whitening].every(({ length }) => length === dimension ** 2)
  );
}

/** The natural unit of a residual, where the link has the given slope. */
function residualUnit(model: Model, slope: number): number {
  if (model.linkName === "logistic") return 0.5 + Math.sqrt(Math.max(0, 0.25 - slope));
  return model.linkName === "poisson" ? Math.sqrt(slope) + 0.6 : 1;
}

export function residualBound(model: Model, plan: Plan, slope: number): number {
  return Math.min(plan.spread * residualUnit(model, slope), largestResidual(model));
}

export function largestResidual({ demandRange }: Model): number {
  return Math.max(demandRange[1], 0) - Math.min(demandRange[0], 0);
}
