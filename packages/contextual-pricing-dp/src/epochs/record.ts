// With z = whitening · φ and u = z / ‖z‖, a visit's gradient is αu and its curvature βuuᵀ:
//   α = w ‖z‖ clip(y − f, ±b) / b₀,   β = w ‖z‖² f′ / level,
//   w = 1 / max(1, ‖z‖ b / b₀, ‖z‖² f′ / level),
// where b bounds her residual and b₀ a typical one. docs/pricing-privacy.md derives the sensitivity.
// Symbols: docs/notation.md#private-and-fair-pricing.
import { clamp, dot, multiply } from "@twosided/core-math/internal";
import { packedSize, packOuter, unpack } from "../matrices";
import type { Model } from "../model";
import { residualBound, type Plan } from "./plan";

/** A gauge's weight in a record, beside the gradient's 1. Clipping is rare, so its gauge needs more. */
const GAUGE_WEIGHT = 0.2;
const CLIPPED_WEIGHT = 0.5;

/** A typical residual is this share of the bound at which residuals are clipped. */
export const TYPICAL_RESIDUAL = 0.2;

/** Gauges in [−1, 1] say whether a quantity is above or below what the plan expects. */
const SIGNED_GAUGES = ["size", "level", "residual"] as const;
const GAUGES = [...SIGNED_GAUGES, "count", "clipped"] as const;
export type Gauge = (typeof GAUGES)[number];

export interface Noisy {
  value: number;
  sigma: number;
}

/** A noisy sum of records, taken apart. */
export interface Release {
  gradient: Float64Array;
  gradientSigma: number;
  curvature: Float64Array;
  curvatureSigma: number;
  gauges: Record<Gauge, Noisy>;
}

function gauge(value: number, expected: number): number {
  return clamp((value - expected) / (value + expected), -1, 1) || 0;
}

/**
 * What one visit adds to an epoch's sum: (αu, aβuuᵀ, gauges), with ‖u‖ = 1, |α| ≤ 1 and
 * 0 ≤ β ≤ 1, or zeros. That form holds for any plan and any data; the privacy proof uses no more.
 */
export class RecordCoder {
  readonly size: number;
  /** The largest norm of a record. */
  readonly norm: number;
  /** The most that a record can move the sums: by changing, by not arriving, or by arriving later. */
  readonly sensitivity: number;
  /** The residual of the visit last encoded, in [−1, 1]. */
  readonly residual = new Float64Array(1);
  private readonly curvatureWeight: number;
  private readonly weights: number[];
  private readonly direction: Float64Array;
  private readonly record: Float64Array;

  /** @param curvatureShare a², which must be at least 1/2 */
  constructor(
    private readonly model: Model,
    curvatureShare = 1,
  ) {
    this.curvatureWeight = Math.sqrt(curvatureShare);
    const { dimension, linkName } = model;
    const isUnused = (name: Gauge): boolean =>
      linkName === "logistic"
        ? name === "residual" || name === "clipped"
        : linkName === "linear" && name === "level";
    this.weights = GAUGES.map((name) =>
      isUnused(name) ? 0 : name === "clipped" ? CLIPPED_WEIGHT : GAUGE_WEIGHT,
    );
    this.size = dimension + packedSize(dimension) + GAUGES.length;
    this.direction = new Float64Array(dimension);
    this.record = new Float64Array(this.size);
    const a2 = curvatureShare;
    const spans = this.weights.map((weight, i) => (i < SIGNED_GAUGES.length ? 2 * weight : weight));
    const changed = Math.max(4 + a2, 2 + 2 * a2 + 1 / (2 * a2)) + dot(spans, spans);
    this.norm = Math.sqrt(1 + a2 + dot(this.weights, this.weights));
    this.sensitivity = Math.max(Math.sqrt(changed), Math.SQRT2 * this.norm);
  }

  /** The result is overwritten by the next call. */
  encode(plan: Plan, features: Float64Array, demand: number): Float64Array {
    const { model, direction, record, weights } = this;
    const squares = dot(multiply(plan.whitening, features, direction), direction);
    this.residual[0] = 0;
    if (!(squares > 1e-200 && squares < 1e200)) return record.fill(0);
    const length = Math.sqrt(squares);
    for (let i = 0; i < direction.length; i++) direction[i] /= length;

    const mean = model.link.mean(dot(features, plan.theta));
    const slope = model.link.slope(mean);
    const bound = residualBound(model, plan, slope);
    const residual = clamp((demand - mean) / bound, -1, 1);
    this.residual[0] = residual || 0;
    const gradientSize = (length * bound) / residualBound(model, plan, plan.level);
    const curvatureSize = (squares * slope) / plan.level;
    // The weight does not depend on the outcome, so scaling a record down adds no bias.
    const weight = 1 / Math.max(1, gradientSize, curvatureSize);
    const alpha = clamp(weight * gradientSize * residual, -1, 1) || 0;
    const beta = clamp(weight * curvatureSize, 0, 1) || 0;

    for (let i = 0; i < direction.length; i++) record[i] = alpha * direction[i];
    packOuter(direction, this.curvatureWeight * beta, record, direction.length);
    const at = this.size - GAUGES.length;
    record[at] = weights[0] * gauge(squares, 1);
    record[at + 1] = weights[1] * gauge(slope, plan.level);
    record[at + 2] = weights[2] * gauge(Math.abs(residual), TYPICAL_RESIDUAL);
    record[at + 3] = weights[3];
    record[at + 4] = Math.abs(demand - mean) > bound ? weights[4] : 0;
    return record;
  }

  decode(sum: Float64Array, sigma: number): Release {
    const { dimension } = this.model;
    const at = this.size - GAUGES.length;
    const gauges = GAUGES.map((name, i): [Gauge, Noisy] => {
      const weight = this.weights[i];
      return [name, { value: weight && sum[at + i] / weight, sigma: sigma / weight }];
    });
    return {
      gradient: sum.slice(0, dimension),
      gradientSigma: sigma,
      curvature: unpack(sum.subarray(dimension), dimension).map(
        (entry) => entry / this.curvatureWeight,
      ),
      curvatureSigma: sigma / this.curvatureWeight,
      gauges: Object.fromEntries(gauges) as Record<Gauge, Noisy>,
    };
  }
}
