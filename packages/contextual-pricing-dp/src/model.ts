import { TwosidedError } from "@twosided/core-math";
import { clamp, functionOption } from "@twosided/core-math/internal";
import { z } from "zod";
import { links, type Link, type LinkName } from "./links";

export type Range = readonly [lower: number, upper: number];

/** The features of a customer at a price. It must be a pure function. */
export type Features<Context> = (context: Context, price: number) => ArrayLike<number>;

/** What is known about demand before any customer arrives. None of it may come from private data. */
export interface PublicBounds {
  /** The number of features, up to 500. */
  dimension: number;
  /** ‖features‖ is at most this; or a range for each feature. It must hold across the price range. */
  featureBound: number | readonly Range[];
  /** ‖θ‖ is at most this. Privacy does not rest on it. */
  parameterBound: number;
  /** "logistic" by default. */
  link?: LinkName;
  /** The lowest and highest price. Centre it on a price that sells. */
  priceRange: Range;
  /** The least and most that one customer buys. The linear and Poisson links need it. */
  demandRange?: Range;
}

/** E[demand] = link(features(context, price) · θ). */
export interface ModelOptions<Context> extends PublicBounds {
  /**
   * The best price has a closed form if these are straight lines in price, and is searched for
   * otherwise.
   */
  features: Features<Context>;
}

export const MAX_DIMENSION = 500;
const moderate = z.number().min(-1e30).max(1e30);
const bound = moderate.min(1e-30);
const rangeOption = z
  .tuple([moderate, moderate])
  .refine(([lower, upper]) => lower <= upper, "expected [lower, upper]");
export const wideRangeOption = rangeOption.refine(([lower, upper]) => lower !== upper, "is empty");
export const priceRangeOption = wideRangeOption.refine(([lower]) => lower >= 0, "is below zero");
export const linkOption = z.enum(["logistic", "linear", "poisson"]).default("logistic");
export const featuresOption = functionOption<Features<never>>();

export const boundsShape = {
  dimension: z.int().min(1).max(MAX_DIMENSION),
  featureBound: z.union([bound, z.array(rangeOption)], {
    error: "expected a positive number, or a [lower, upper] range for each feature",
  }),
  parameterBound: bound,
  link: linkOption,
  priceRange: priceRangeOption,
  demandRange: wideRangeOption.optional(),
};

/** A value that only rounding puts past its bound is accepted. Mechanisms scale it to the bound. */
const ROUNDING = 1e-9;

function refuse(message: string): never {
  throw new TwosidedError("invalid-option", message);
}

function demandRangeOf(link: LinkName, range: Range | undefined): Range {
  if (link === "logistic") {
    if (range && (range[0] !== 0 || range[1] !== 1)) {
      refuse(`Option "demandRange" must be [0, 1], or left out, with the logistic link.`);
    }
    return [0, 1];
  }
  if (!range)
    refuse(
      `The ${link} link needs option "demandRange": the least and most that one customer buys.`,
    );
  if (link === "poisson" && range[0] !== 0)
    refuse(`Option "demandRange" must start at 0 with the poisson link.`);
  return range;
}

/** The public bounds, and the checks that hold data to them. */
export class Model {
  readonly dimension: number;
  readonly linkName: LinkName;
  readonly link: Link;
  readonly parameterBound: number;
  readonly demandRange: Range;
  /** The demand of one who does not buy. */
  readonly refusal: number;
  /** Features divided by these lie in the unit ball. */
  readonly scales: Float64Array;
  private readonly featureBound: number | readonly Range[];

  /** @param units the bound that sets `scales`, if `featureBound` has changed since a policy began */
  constructor(bounds: Omit<PublicBounds, "priceRange">, units = bounds.featureBound) {
    const { dimension, featureBound, link = "logistic" } = bounds;
    this.dimension = dimension;
    this.linkName = link;
    this.link = links[link];
    this.parameterBound = bounds.parameterBound;
    this.demandRange = demandRangeOf(link, bounds.demandRange);
    this.featureBound = featureBound;
    this.refusal = clamp(0, this.demandRange[0], this.demandRange[1]);
    if (typeof featureBound !== "number" && featureBound.length !== dimension) {
      refuse(
        `Option "featureBound" has ${featureBound.length} ranges, but "dimension" is ${dimension}.`,
      );
    }
    this.scales =
      typeof units === "number"
        ? new Float64Array(dimension).fill(units)
        : Float64Array.from(
            units,
            ([lower, upper]) => (Math.max(-lower, upper) || 1) * Math.sqrt(dimension),
          );
  }

  /** Mean demand, kept within the demand range. */
  demand(index: number): number {
    return clamp(this.link.mean(index), this.demandRange[0], this.demandRange[1]);
  }

  /** Why these features are out of bounds, or null. The values are private, so none is quoted. */
  featureProblem(features: Float64Array): string | null {
    const { featureBound } = this;
    if (typeof featureBound === "number") {
      let squares = 0;
      for (let i = 0; i < features.length; i++) squares += features[i] * features[i];
      const fits = squares <= featureBound * featureBound * (1 + ROUNDING);
      return fits ? null : `their norm exceeds featureBound, ${featureBound}`;
    }
    for (let i = 0; i < features.length; i++) {
      const range = featureBound[i];
      const slack = ROUNDING * Math.max(-range[0], range[1]);
      if (features[i] < range[0] - slack || features[i] > range[1] + slack) {
        return `feature ${i} is outside its featureBound, [${range.join(", ")}]`;
      }
    }
    return null;
  }

  checkDemand(demand: unknown): void {
    const range = this.demandRange;
    if (typeof demand === "number" && demand >= range[0] && demand <= range[1]) return;
    throw new TwosidedError(
      "invalid-data",
      `"demand" must be a number from ${range[0]} to ${range[1]}.`,
    );
  }

  /** The features rescaled into the unit ball. */
  toUnitBall(features: Float64Array): Float64Array {
    const scaled = new Float64Array(features.length);
    let squares = 0;
    for (let i = 0; i < scaled.length; i++)
      squares += (scaled[i] = features[i] / this.scales[i]) ** 2;
    return squares > 1 ? scaled.map((entry) => entry / Math.sqrt(squares)) : scaled;
  }
}
