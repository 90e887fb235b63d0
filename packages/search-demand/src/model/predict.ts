import { flagColumn, type TableInput } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { observedPriceOption, outcomeShape } from "../design/options";
import { DiscoveryChances } from "../discovery/chances";
import type { Consumer } from "../likelihood/consumer";
import { conditionsOf, samplingSchema } from "../likelihood/sample";
import { CLICK, CLICK_ONLY, PURCHASE } from "../likelihood/unit";
import { GumbelShocks } from "../shocks/gumbel";
import { Sequence } from "../shocks/sequence";
import { Slopes, type Offer } from "../shocks/shocks";
import { Chances, type RowChances } from "./chances";
import { POLYNOMIAL_ERROR, PolynomialChances } from "./polynomial-chances";
import {
  encounter,
  forEachOffer,
  requireObservedPrice,
  requireFormula,
  type Encounter,
  type Parts,
} from "./parts";
import { thinRule } from "./thin-rule";

export const drawsOption = z.int().min(1).max(1000).optional();

const predictSchema = z
  .strictObject({
    /**
     * Conditions the predictions as a likelihood with this sampling is. By default they are not
     * conditioned.
     */
    sampling: samplingSchema.default("complete"),
    /** Read only if bookings decide the conditioning. */
    purchased: outcomeShape.purchased,
    /** The column of prices as sellers set them. A model with instruments needs it. */
    observedPrice: observedPriceOption,
    /** The relative error allowed in the integrals over shocks: 1e-7, or 1e-4 under random coefficients. */
    tolerance: z.number().min(1e-7).max(1e-2).optional(),
    /**
     * Takes only so many draws of tastes for each search. A row is then rough, but totals over many
     * searches are unbiased. It needs the complete sampling.
     */
    draws: drawsOption,
    /** Takes at most so many of the fit's nodes for each random coefficient, under any sampling. */
    maxNodes: z.int().min(2).optional(),
  })
  .refine(
    ({ draws, sampling }) => !draws || sampling === "complete",
    `"draws" needs the sampling "complete"`,
  );
export type PredictOptions = z.input<typeof predictSchema>;

/** By row of the lists. */
export interface Prediction {
  clickProbability: Float64Array;
  purchaseProbability: Float64Array;
}

/** Each search's chance of a click. */
export function clickChances(parts: Parts, met: Encounter): Float64Array {
  const slopes = new Slopes(met.consumer.capacity);
  const chances = new Float64Array(met.searches.ids.length);
  forEachOffer(parts, met, (_, search, weight) => {
    met.consumer.events.anyClick(slopes);
    chances[search] += weight * Math.exp(slopes.value);
  });
  return chances;
}

export function chancesByLevel({ shocks, capacity, offer }: Consumer): Chances {
  return offer.discovery ? new DiscoveryChances(shocks, capacity) : new Chances(shocks, capacity);
}

/** Adds the clicks that are made only because they are free, and the purchases that follow. */
export function addFreeClicks(sequence: Sequence, offer: Offer, chances: RowChances): void {
  const slopes = new Slopes(offer.to);
  for (let row = offer.from; row < offer.to; row++) {
    for (const isBought of [false, true]) {
      sequence.forced(offer, row, isBought, slopes);
      chances.click[row] += Math.exp(slopes.value);
      if (isBought) chances.purchase[row] += Math.exp(slopes.value);
    }
  }
}

function chancesFor(consumer: Consumer, tolerance: number, needsIdle: boolean): RowChances {
  const { shocks, capacity, offer } = consumer;
  return shocks instanceof GumbelShocks && !offer.discovery && tolerance >= POLYNOMIAL_ERROR
    ? new PolynomialChances(shocks, capacity, needsIdle)
    : chancesByLevel(consumer);
}

export function predict(parts: Parts, lists: TableInput, options?: PredictOptions): Prediction {
  const { sampling, purchased, draws, maxNodes, observedPrice, ...given } = parseOptions(
    "predict",
    predictSchema,
    options,
  );
  // The integral over tastes is no more accurate than that.
  const { tolerance = parts.design.random.length > 0 ? 1e-4 : 1e-7 } = given;
  requireFormula(parts, "predict", false);
  requireObservedPrice(parts, "predict", observedPrice);
  const met = encounter(parts, lists, { observedPrice });
  const { table, searches, consumer } = met;
  const { rows, start } = searches;
  consumer.shocks.depth = Math.min(Math.round(1 - Math.log(tolerance)), 16);
  const conditions = conditionsOf(table, searches, parts.design, sampling, () => {
    const flags = flagColumn(table, purchased);
    return Int32Array.from(searches.ids, (_, s) =>
      rows.subarray(start[s], start[s + 1]).findIndex((row) => flags[row] === 1),
    );
  });
  const chances = chancesFor(consumer, tolerance, sampling === "clicks-and-bookings");
  const { freeFirstClick, outsideOption } = parts.design;
  const sequence = freeFirstClick && outsideOption ? new Sequence(consumer.shocks) : null;
  const clicks = new Float64Array(rows.length);
  const purchases = new Float64Array(rows.length);
  const anyPurchase = new Float64Array(conditions.length);
  const rough = {
    ...parts,
    integration: draws ? { draws } : thinRule(parts, met, chances, tolerance, maxNodes),
  };
  forEachOffer(rough, met, (offer, search, weight) => {
    const allShare = +(conditions[search] !== CLICK_ONLY);
    const idleShare = conditions[search] === PURCHASE ? -1 : 1 - allShare;
    chances.measure(offer);
    if (sequence) addFreeClicks(sequence, offer, chances);
    for (let i = 0; i < offer.to; i++) {
      const row = rows[start[search] + i];
      clicks[row] += weight * (allShare * chances.click[i] + idleShare * chances.idleClick[i]);
      purchases[row] += weight * allShare * chances.purchase[i];
      anyPurchase[search] += weight * chances.purchase[i];
    }
  });

  if (sampling !== "complete") {
    clickChances(rough, met).forEach((anyClick, search) => {
      const booking =
        conditions[search] === PURCHASE ? anyPurchase[search] : anyClick - anyPurchase[search];
      const chance = conditions[search] === CLICK ? anyClick : booking;
      for (const row of rows.subarray(start[search], start[search + 1])) {
        clicks[row] /= chance;
        purchases[row] /= chance;
      }
    });
  }
  return { clickProbability: clicks, purchaseProbability: purchases };
}
