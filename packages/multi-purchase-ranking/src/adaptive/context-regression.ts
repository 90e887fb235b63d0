// For a context x of m numbers, the probability is
//   level + β·(x − x̄),   with the prior βᵢ ~ N(0, spread² / (m var xᵢ)).
// β is the mean of the ridge fits for the SPREADS, weighted by their evidence.
// Symbols: docs/notation.md#multiple-purchases.
import { clamp } from "@twosided/core-math/internal";
import { addObservation, fitRidge, posteriorShares, scaleInPlace } from "./shrinkage";

/** Candidates for how far a probability varies between consumers, as a standard deviation. */
const SPREADS = [0.01, 0.04, 0.15];
const WEIGHT = 0;
const MEAN = 1;
const PREDICTED = 2;

/** A probability that is linear in the context, with slopes shrunk as far as the evidence suggests. */
export class ContextRegression {
  /** Weighted means and centred cross-products, updated as by Welford. */
  private readonly totals = new Float64Array(3);
  private readonly centre: Float64Array;
  private readonly products: Float64Array;
  private readonly moments: Float64Array;
  /** The last fit. */
  private readonly fittedCentre: Float64Array;
  private readonly slopes: Float64Array;
  private readonly gap: Float64Array;

  constructor(private readonly size: number) {
    this.centre = new Float64Array(size);
    this.products = new Float64Array(size * size);
    this.moments = new Float64Array(size);
    this.fittedCentre = new Float64Array(size);
    this.slopes = new Float64Array(size);
    this.gap = new Float64Array(size);
    this.totals[PREDICTED] = 0.5;
  }

  memory(prefix: string): Record<string, Float64Array> {
    const { totals, centre, products, moments, fittedCentre, slopes } = this;
    const arrays = Object.entries({ totals, centre, products, moments, fittedCentre, slopes });
    return Object.fromEntries(arrays.map(([key, values]) => [`${prefix}.${key}`, values]));
  }

  add(context: ArrayLike<number>, outcome: number, weight: number): void {
    const { totals, centre, gap } = this;
    const before = totals[WEIGHT];
    const share = weight / (totals[WEIGHT] += weight);
    for (let i = 0; i < this.size; i++) {
      gap[i] = context[i] - centre[i];
      centre[i] += share * gap[i];
    }
    const surprise = outcome - totals[MEAN];
    totals[MEAN] += share * surprise;
    addObservation(this.products, this.moments, gap, surprise, share * before);
  }

  /** Takes these as its data's weight and means, and weakens what it knows of the slopes to match. */
  weaken(weight: number, mean: number, centre: ArrayLike<number>): void {
    scaleInPlace(weight / this.totals[WEIGHT], this.products, this.moments);
    this.totals.set([weight, mean], WEIGHT);
    this.centre.set(centre);
  }

  fit(): void {
    const { totals, products, size, slopes } = this;
    const level = clamp((totals[WEIGHT] * totals[MEAN] + 1) / (totals[WEIGHT] + 2), 0, 1);
    const noise = Math.max(level * (1 - level), 0.02);
    const fits = SPREADS.map((spread) => {
      const penalties = slopes.map((_, i) => (noise * size * this.variance(i)) / spread ** 2 || 1);
      return fitRidge({ products, moments: this.moments, noise }, penalties);
    });
    const shares = posteriorShares(fits.map((fit) => fit.logEvidence));
    slopes.fill(0);
    fits.forEach(({ coefficients }, fit) =>
      coefficients.forEach((slope, i) => (slopes[i] += shares[fit] * slope)),
    );
    this.fittedCentre.set(this.centre);
    totals[PREDICTED] = level;
  }

  /** For the average consumer if no context is given. */
  predict(context?: ArrayLike<number>): number {
    let value = this.totals[PREDICTED];
    for (let i = 0; context && i < this.size; i++) {
      value += this.slopes[i] * (context[i] - this.fittedCentre[i]);
    }
    return value;
  }

  mean(feature: number): number {
    return this.centre[feature];
  }

  variance(feature: number): number {
    return this.products[feature * this.size + feature] / (this.totals[WEIGHT] || 1);
  }
}
