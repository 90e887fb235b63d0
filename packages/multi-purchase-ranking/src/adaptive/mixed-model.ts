import { dot } from "@twosided/core-math/internal";
import type { Visit } from "../feedback";
import type { Shop } from "../policy";
import type { ContextRegression } from "./context-regression";
import { addObservation, fitRidge, posteriorShares, type RidgeFit } from "./shrinkage";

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
const [OWN_PENALTY, CONTEXT_PENALTY, FEATURE_PENALTY, NOISE, NEXT_WEIGHING] = [0, 1, 2, 3, 4];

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
      factor: new Float64Array(terms ** 2),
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

  fit(viewed: Int32Array, contexts: ContextRegression): void {
    const { settings, coefficients, factor } = this.memory;
    const visits = this.shop.counts.visits[0];
    this.standardise(contexts);
    if (visits >= settings[NEXT_WEIGHING]) {
      this.weighSpreads(viewed);
      settings[NEXT_WEIGHING] = visits * GROWTH_BETWEEN_WEIGHINGS;
    }
    const fitWith = this.regression(viewed, settings[OWN_PENALTY]);
    const fit = fitWith(settings[CONTEXT_PENALTY], settings[FEATURE_PENALTY]);
    coefficients.set(fit.coefficients);
    factor.set(fit.factor);
  }

  /** Sets each penalty from the posterior mean of its variance, over all candidates. */
  private weighSpreads(viewed: Int32Array): void {
    const { counts } = this.shop;
    const { settings } = this.memory;
    let [views, purchases] = [PRIOR_VIEWS, PRIOR_VIEWS * PRIOR_MEAN];
    for (const product of viewed) {
      views += counts.views[product];
      purchases += counts.purchases[product];
    }
    const level = purchases / views;
    settings[NOISE] = level * (1 - level);
    const penaltyOf = (spread: number): number => settings[NOISE] / (spread * level) ** 2;
    const candidates: number[][] = [];
    const logWeights: number[] = [];
    for (const own of OWN_SPREADS) {
      const fitWith = this.regression(viewed, penaltyOf(own));
      const logOdds = own === OWN_SPREADS[0] ? Math.log(ODDS_THAT_FEATURES_SUFFICE) : 0;
      for (const context of SHARED_SPREADS) {
        for (const feature of SHARED_SPREADS.slice(1)) {
          candidates.push([own, context, feature]);
          logWeights.push(logOdds + fitWith(penaltyOf(context), penaltyOf(feature)).logEvidence);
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
    const { coefficients, factor, settings } = this.memory;
    const { row, terms } = this;
    const precision = counts.views[product] + settings[OWN_PENALTY];
    const ownShare = counts.views[product] / precision;
    this.fillRow(product);
    let mean = (counts.purchases[product] + PRIOR_MEAN * settings[OWN_PENALTY]) / precision;
    let variance = 1 / precision;
    for (let i = 0; i < terms; i++) {
      let value = row[i] * (i >= 1 && i <= contextSize ? -ownShare : 1 - ownShare);
      mean += value * coefficients[i];
      for (let j = 0; j < i; j++) value -= factor[i * terms + j] * row[j];
      row[i] = value / factor[i * terms + i];
      variance += row[i] ** 2;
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
      let [total, squares] = [0, 0];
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

  /** Integrates out the products' own departures. Returns the fit as a function of the other penalties. */
  private regression(
    viewed: Int32Array,
    ownPenalty: number,
  ): (contextPenalty: number, featurePenalty: number) => RidgeFit {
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
    return (contextPenalty, featurePenalty) => {
      const penalties = new Float64Array(terms).fill(featurePenalty);
      penalties.fill(contextPenalty, 1, 1 + contextSize)[0] = noise / PRIOR_MEAN ** 2;
      const fit = fitRidge(products, moments, penalties, noise);
      return { ...fit, logEvidence: fit.logEvidence + logEvidence };
    };
  }
}
