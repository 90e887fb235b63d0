// A view of product k sells with the chance
//   λ = PRIOR_MEAN + β·terms + u_k,   where u_k ~ N(0, noise / κ) and κ is the own penalty.
// After n views, the product's rate enters the fit of β with the weight nκ / (n + κ), and u_k is
// estimated as n / (n + κ) of that rate's residual.
// Symbols: docs/notation.md#multiple-purchases.
import { sum } from "@twosided/core-math";
import { dot } from "@twosided/core-math/internal";
import { CONTEXT, FIRST_PRODUCT, SERIES, TRIALS, type Tallies } from "../change/tallies";
import type { Visit } from "../feedback";
import type { Shop } from "../policy";
import type { ContextRegression } from "./context-regression";
import { fitAdditive } from "./additive-prior";
import {
  addObservation,
  averageFits,
  fitRidge,
  posteriorShares,
  scaleInPlace,
  type Regression,
  type RidgeFit,
} from "./shrinkage";

// Spreads are standard deviations of λ, as shares of its mean.
/** Candidates for the part of a product's appeal that its features miss. */
const OWN_SPREADS = [0.003, 0.05, 0.1, 0.2, 0.4, 0.8];
/** The prior odds of the first candidate against each other one. */
const ODDS_THAT_FEATURES_SUFFICE = 50;
/** Candidates for what the context explains and, but for the first, for what the features do. */
const SHARED_SPREADS = [0.03, 0.1, 0.22, 0.5];
const GROWTH_BETWEEN_WEIGHINGS = 1.15;
/** Before any data, the mean λ is taken to be this, with the weight of a few views. */
const PRIOR_MEAN = 0.15;
const PRIOR_VIEWS = 4;
const OWN_PENALTY = 0;
const CONTEXT_PENALTY = 1;
const FEATURE_PENALTY = 2;
const NOISE = 3;
const NEXT_WEIGHING = 4;

/**
 * λ = a line in the context and the product's features, plus the product's own departure from it.
 * Terms are the constant, the context and the features, each centred and scaled.
 */
export class MixedModel {
  readonly memory;
  /** Set by `predict`. */
  mean = 0.5;
  variance = 0.5;
  private readonly terms: number;
  private readonly row: Float64Array;
  private readonly gap: Float64Array;

  constructor(private readonly shop: Shop) {
    const { contextSize, featureCount, capacity } = shop;
    const terms = (this.terms = 1 + contextSize + featureCount);
    this.row = new Float64Array(terms);
    this.gap = new Float64Array(contextSize);
    this.memory = {
      /** By product, the mean context of those who viewed it. */
      viewerMeans: new Float64Array(capacity * contextSize),
      /** Cross-products of contexts and purchases, about each product's own means. */
      withinProducts: new Float64Array(contextSize ** 2),
      withinMoments: new Float64Array(contextSize),
      termCentres: new Float64Array(terms),
      termScales: new Float64Array(terms),
      coefficients: new Float64Array(terms),
      covariance: new Float64Array(terms ** 2),
      settings: new Float64Array(5),
    };
  }

  learn({ ranking, viewed, bought, context }: Visit): void {
    const { viewerMeans, withinProducts, withinMoments } = this.memory;
    const { counts, contextSize } = this.shop;
    const { gap } = this;
    for (let slot = 0; slot < viewed; slot++) {
      const views = counts.views[ranking[slot]];
      const start = ranking[slot] * contextSize;
      for (let i = 0; i < contextSize; i++) {
        gap[i] = context[i] - viewerMeans[start + i];
        viewerMeans[start + i] = views > 1 ? viewerMeans[start + i] + gap[i] / views : context[i];
      }
      if (views === 1) continue;
      const earlierRate = (counts.purchases[ranking[slot]] - bought[slot]) / (views - 1);
      addObservation(withinProducts, withinMoments, gap, bought[slot] - earlierRate, 1 - 1 / views);
    }
  }

  relearn(all: Tallies): void {
    const { viewerMeans, withinProducts, withinMoments, settings } = this.memory;
    const { contextSize, counts } = this.shop;
    const { values } = all;
    let views = 0;
    for (let at = 0; at < all.end; at += all.width) {
      const product = values[at + SERIES] - FIRST_PRODUCT;
      const trials = values[at + TRIALS];
      if (product < 0 || trials === 0) continue;
      views += trials;
      for (let i = 0; i < contextSize; i++) {
        viewerMeans[product * contextSize + i] = values[at + CONTEXT + i] / trials;
      }
    }
    scaleInPlace(Math.min(1, views / sum(counts.views) || 0), withinProducts, withinMoments);
    settings[NEXT_WEIGHING] = 0;
  }

  fit(viewed: Int32Array, contexts: ContextRegression, visits: number): void {
    const { settings, coefficients, covariance } = this.memory;
    this.standardise(contexts);
    if (visits >= settings[NEXT_WEIGHING]) {
      this.weighSpreads(viewed);
      settings[NEXT_WEIGHING] = visits * GROWTH_BETWEEN_WEIGHINGS;
    }
    const data = this.regression(viewed, settings[OWN_PENALTY]);
    const free = this.fitFree(data, settings[CONTEXT_PENALTY], settings[FEATURE_PENALTY]);
    const level = this.meanProbability(viewed);
    const additive = fitAdditive(data, this.memory, { level, offset: PRIOR_MEAN });
    const fit = averageFits(additive ? [free, additive] : [free], data.noise);
    coefficients.set(fit.coefficients);
    covariance.set(fit.covariance);
  }

  private meanProbability(viewed: Int32Array): number {
    const { counts } = this.shop;
    let views = PRIOR_VIEWS;
    let purchases = PRIOR_VIEWS * PRIOR_MEAN;
    for (const product of viewed) {
      views += counts.views[product];
      purchases += counts.purchases[product];
    }
    return purchases / views;
  }

  /** Sets each penalty from the posterior mean of its variance, over all candidates. */
  private weighSpreads(viewed: Int32Array): void {
    const { settings } = this.memory;
    const level = this.meanProbability(viewed);
    settings[NOISE] = level * (1 - level);
    const penaltyOf = (spread: number): number => settings[NOISE] / (spread * level) ** 2;
    const candidates: number[][] = [];
    const logWeights: number[] = [];
    for (const own of OWN_SPREADS) {
      const data = this.regression(viewed, penaltyOf(own));
      const logOdds = own === OWN_SPREADS[0] ? Math.log(ODDS_THAT_FEATURES_SUFFICE) : 0;
      for (const context of SHARED_SPREADS) {
        for (const feature of SHARED_SPREADS.slice(1)) {
          candidates.push([own, context, feature]);
          const fit = this.fitFree(data, penaltyOf(context), penaltyOf(feature));
          logWeights.push(logOdds + data.logEvidence + fit.logEvidence);
        }
      }
    }
    const shares = posteriorShares(logWeights);
    for (const penalty of [OWN_PENALTY, CONTEXT_PENALTY, FEATURE_PENALTY]) {
      const squares = candidates.map((spreads) => spreads[penalty] ** 2);
      settings[penalty] = penaltyOf(Math.sqrt(dot(shares, squares)));
    }
  }

  /** Sets `mean` and `variance` to those of a product's λ, for the average consumer. */
  predict(product: number): void {
    const { counts, contextSize } = this.shop;
    const { coefficients, covariance, settings } = this.memory;
    const { row, terms } = this;
    const precision = counts.views[product] + settings[OWN_PENALTY];
    const ownShare = counts.views[product] / precision;
    this.fillRow(product);
    let mean = (counts.purchases[product] + PRIOR_MEAN * settings[OWN_PENALTY]) / precision;
    let variance = 1 / precision;
    for (let i = 0; i < terms; i++) {
      const value = (row[i] *= i >= 1 && i <= contextSize ? -ownShare : 1 - ownShare);
      mean += value * coefficients[i];
      let earlier = 0;
      for (let j = 0; j < i; j++) earlier += covariance[i * terms + j] * row[j];
      variance += value * (2 * earlier + covariance[i * terms + i] * value);
    }
    this.mean = mean;
    this.variance = variance * settings[NOISE];
  }

  shift(context: ArrayLike<number>): number {
    const { coefficients, termCentres, termScales } = this.memory;
    let shift = 0;
    for (let i = 1; i <= context.length; i++) {
      shift += coefficients[i] * (context[i - 1] - termCentres[i]) * termScales[i];
    }
    return shift;
  }

  /** Scales each block of terms to a total variance of 1. A constant gets the scale 0. */
  private standardise(contexts: ContextRegression): void {
    const { contextSize, featureCount, features, size } = this.shop;
    const { termCentres, termScales } = this.memory;
    const setTerm = (term: number, centre: number, variance: number): void => {
      termCentres[term] = centre;
      termScales[term] = variance > 1e-24 * centre ** 2 ? variance ** -0.5 : 0;
    };
    for (let i = 0; i < contextSize; i++) {
      setTerm(1 + i, contexts.mean(i), contextSize * contexts.variance(i));
    }
    for (let i = 0; i < featureCount; i++) {
      let total = 0;
      let squares = 0;
      for (let k = 0; k < size; k++) {
        const gap = features[k * featureCount + i] - features[i];
        total += gap;
        squares += gap * gap;
      }
      const variance = squares / size - (total / size) ** 2;
      setTerm(1 + contextSize + i, features[i] + total / size, featureCount * variance);
    }
  }

  private fillRow(product: number): void {
    const { contextSize, featureCount, features } = this.shop;
    const { viewerMeans, termCentres, termScales } = this.memory;
    const { row } = this;
    row[0] = 1;
    for (let i = 0; i < contextSize; i++) row[1 + i] = viewerMeans[product * contextSize + i];
    for (let i = 0; i < featureCount; i++) {
      row[1 + contextSize + i] = features[product * featureCount + i];
    }
    for (let i = 1; i < row.length; i++) row[i] = (row[i] - termCentres[i]) * termScales[i];
  }

  /** Integrates out the products' own departures. `logEvidence` is their part of the evidence. */
  private regression(viewed: Int32Array, ownPenalty: number): Regression & { logEvidence: number } {
    const { counts, contextSize } = this.shop;
    const { withinProducts, withinMoments, termScales } = this.memory;
    const { terms, row } = this;
    const noise = this.memory.settings[NOISE];
    const products = new Float64Array(terms * terms);
    const moments = new Float64Array(terms);
    for (let i = 1; i <= contextSize; i++) {
      moments[i] = withinMoments[i - 1] * termScales[i];
      for (let j = 1; j <= i; j++) {
        const product = withinProducts[(i - 1) * contextSize + j - 1];
        products[i * terms + j] = product * termScales[i] * termScales[j];
      }
    }
    let logEvidence = 0;
    for (const product of viewed) {
      const views = counts.views[product];
      const weight = (views * ownPenalty) / (views + ownPenalty);
      const outcome = counts.purchases[product] / views - PRIOR_MEAN;
      this.fillRow(product);
      addObservation(products, moments, row, outcome, weight);
      logEvidence -= 0.5 * (Math.log1p(views / ownPenalty) + (weight * outcome ** 2) / noise);
    }
    return { products, moments, noise, logEvidence };
  }

  /** The fit with a free intercept, and slopes of either sign. */
  private fitFree(data: Regression, contextPenalty: number, featurePenalty: number): RidgeFit {
    const penalties = new Float64Array(this.terms).fill(featurePenalty);
    penalties.fill(contextPenalty, 1, 1 + this.shop.contextSize);
    penalties[0] = data.noise / PRIOR_MEAN ** 2;
    return fitRidge(data, penalties);
  }
}
