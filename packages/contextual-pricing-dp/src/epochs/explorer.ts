// Marginal revenue is M = f + p f′ θ·∂φ/∂p. With P the covariance of θ, the best price has a variance
// of about ∇MᵀP∇M / concavity². The price is centre ± h · U(0.75, 1.25), where, within limits,
//   h² = (worth − 1) / (slopeVariance · information · length),   slopeVariance = ∂φ/∂pᵀ P ∂φ/∂p.
// Symbols: docs/notation.md#private-and-fair-pricing.
import { bilinear, clamp, dot, multiply } from "@twosided/core-math/internal";
import type { Model, Range } from "../model";
import type { PriceCurve } from "../price-curve";
import { onePrice, type Lottery } from "../serving/lottery";
import type { Plan } from "./plan";

/** The dither's variance is at least this share of the best price's, in case the plan is overconfident. */
const MIN_DITHER = 0.05;
/** The largest dither, as a share of the price; and its limits as shares of the price range. */
const LARGEST_DITHER = { ofPrice: 0.25, atLeast: 0.1, atMost: 0.4 };
/** Inflates the variance with which a price is judged to be surely at an end of its range. */
const SCEPTICISM = 6;

/** The price for when nothing is known: below the middle of a wide range, as unsold goods teach nothing. */
function openingPrice(range: Range): number {
  return clamp(((range[0] ** 0.7 + range[1] ** 0.7) / 2) ** (1 / 0.7), range[0], range[1]);
}

/** Prices a customer at the estimated best price, moved up or down by as much as the lesson is worth. */
export class Explorer {
  private readonly opening: number;
  private readonly features: Float64Array;
  private readonly derivative: Float64Array;
  private readonly gradient: Float64Array;
  private readonly product: Float64Array;

  constructor(
    private readonly model: Model,
    priceRange: Range,
  ) {
    this.opening = openingPrice(priceRange);
    [this.features, this.derivative, this.gradient, this.product] = [0, 1, 2, 3].map(
      () => new Float64Array(model.dimension),
    );
  }

  /** Its prices are within the range for any plan, however wild. */
  lottery(plan: Plan, curve: PriceCurve): Lottery {
    const { features, derivative, gradient, product } = this;
    const { link, dimension } = this.model;
    const { range } = curve;
    const width = range[1] - range[0];
    const { opening } = this;
    if (plan.epoch === 0) return onePrice(opening);
    if (plan.epoch === 1) return dither(curve, opening, Infinity);

    const best = curve.bestPrice(link, plan.theta);
    if (Number.isNaN(best)) return dither(curve, opening, Infinity);
    curve.tangent(best, features, derivative);
    const mean = link.mean(dot(features, plan.theta));
    const slope = link.slope(mean);
    const indexSlope = dot(derivative, plan.theta);
    const bend = best * link.bend(mean) * indexSlope;
    let active = 0;
    let priced = 0;
    for (let i = 0; i < dimension; i++) {
      // The gradient of marginal revenue in θ.
      gradient[i] = (slope + bend) * features[i] + best * slope * derivative[i];
      if (derivative[i] !== 0) priced++;
      if (derivative[i] !== 0 || features[i] !== 0) active++;
    }
    multiply(plan.covariance, gradient, product);
    const marginalVariance = dot(product, gradient);
    const marginal = mean + best * slope * indexSlope;
    const concavity = Math.max(-(2 * slope + bend) * indexSlope, Math.abs(mean) / range[1]);
    // A price that is surely at an end of the range has nothing to gain from a better estimate.
    const doubt =
      Math.exp(-(marginal * marginal) / (2 * SCEPTICISM * marginalVariance)) /
      (concavity * concavity);
    const priceVariance = doubt * marginalVariance;
    if (!(priceVariance < Infinity)) return dither(curve, opening, Infinity);

    // A dither h costs length · h², and shrinks the part of the price's variance that the demand's
    // slope explains by 1 + slopeVariance · information · length · h². This h minimises the total.
    const information = (slope * plan.efficiency * active) / (plan.dispersion * priced * dimension);
    const worth =
      Math.sqrt(plan.beneficiaries * doubt * information) * Math.abs(dot(product, derivative));
    const planned =
      worth > 1
        ? (worth - 1) /
          (bilinear(plan.covariance, derivative, derivative) * information * plan.length)
        : 0;
    const least = plan.beneficiaries > 0 ? MIN_DITHER * priceVariance : 0;
    // An uncertain price is drawn towards the opening one, as if the best were uniform on the range.
    const trust = 1 / (1 + (12 * priceVariance) / (width * width));
    // At an end of the range revenue still climbs, towards a peak this far outside. A dither then
    // costs in proportion to its size, and is cut to cost what it would at a peak.
    const overshoot = best === range[0] || best === range[1] ? marginal / concavity : 0;
    const size = Math.sqrt(Math.max(planned, least) + overshoot * overshoot) - Math.abs(overshoot);
    const centre = opening + trust * (best + overshoot - opening);
    return dither(curve, Number.isNaN(centre) ? opening : centre, size || 0);
  }
}

/** Up or down by 0.75 to 1.25 times the size, which varies so that curved features are identified too. */
function dither({ range }: PriceCurve, centre: number, wanted: number): Lottery {
  const [lowest, highest] = range;
  const width = highest - lowest;
  const { ofPrice, atLeast, atMost } = LARGEST_DITHER;
  const size = clamp(wanted, 0, clamp(ofPrice * centre, atLeast * width, atMost * width));
  const middle = clamp(centre, lowest + size, highest - size);
  if (size < 1e-12 * highest) return onePrice(middle);
  const below = { lower: middle - 1.25 * size, upper: middle - 0.75 * size, probability: 0.5 };
  const above = { lower: middle + 0.75 * size, upper: middle + 1.25 * size, probability: 0.5 };
  const lottery = [below, above];
  // What would fall outside the range is charged at its end.
  if (below.lower < lowest) {
    const probability = (lowest - below.lower) / size;
    lottery.push({ lower: lowest, upper: lowest, probability });
    below.lower = lowest;
    below.probability -= probability;
  }
  if (above.upper > highest) {
    const probability = (above.upper - highest) / size;
    lottery.push({ lower: highest, upper: highest, probability });
    above.upper = highest;
    above.probability -= probability;
  }
  return lottery;
}
