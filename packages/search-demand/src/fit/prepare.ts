import {
  sum,
  takeRows,
  toTable,
  TwosidedError,
  type Id,
  type Table,
  type TableInput,
} from "@twosided/core-math";
import { readActions, type Actions } from "../design/actions";
import { learnDesign } from "../design/design";
import { learnQuality, type LearnedQuality } from "../design/quality";
import { flagBySearch, groupSearches, positiveBySearch } from "../design/searches";
import type { Sample } from "../likelihood/kernel";
import { buildSample, chooseSampling, type Sampling } from "../likelihood/sample";
import { CLICK } from "../likelihood/unit";
import type { FitSettings } from "./options";
import { refuseExtremes, rowsInRange } from "./screen";
import { learnedAt, qualityAt, randomOrderSubset } from "./subset";

export interface Prepared {
  sample: Sample;
  sampling: Sampling;
  /** The searches that were kept, and their ids in the order of the sample. */
  table: Table;
  ids: Id[];
  /** Searches that were out of range. */
  setAside: number;
  hasRandomOrder: boolean;
  quality: LearnedQuality;
}

function refuse(problem: string): TwosidedError {
  return new TwosidedError("invalid-option", `fitSearchDemand: ${problem}.`);
}

/** Kaye's correction: weights down bookings in default order until their odds are those in random order. */
function weighBookings({ bought, weight }: Actions, isRandom: Float64Array): void {
  const total = (random: number, booked: boolean): number =>
    sum(
      weight.filter((_, search) => isRandom[search] === random && bought[search] >= 0 === booked),
    );
  const oddsRatio = total(0, true) / total(0, false) / (total(1, true) / total(1, false));
  if (!(oddsRatio > 0 && oddsRatio < Infinity)) {
    throw new TwosidedError(
      "not-identified",
      "fitSearchDemand: booking weights need searches with and without a booking, both in random order and not.",
    );
  }
  weight.forEach((value, search) => {
    if (!isRandom[search] && bought[search] >= 0) weight[search] = value / oddsRatio;
  });
}

function checkSettings(
  { actions, conditions, design, clusters }: Sample,
  settings: FitSettings,
): void {
  const { integration, estimator, standardErrors } = settings;
  if (actions.clicks.length === 0) {
    throw new TwosidedError("not-identified", `Column "${settings.clicked}" has no click.`);
  }
  if (settings.clickRate !== undefined && (!conditions.includes(CLICK) || design.consumer)) {
    throw refuse('"clickRate" is for a log of single searches that is conditioned on a click');
  }
  if (integration && "nodes" in integration && integration.nodes.length !== design.random.length) {
    throw refuse(
      `"integration.nodes" needs a count for each of ${design.random.length} random terms`,
    );
  }
  if (integration && estimator !== "exact")
    throw refuse('a simulator takes "simulator.draws", not "integration"');
  if (!design.listShock && (estimator !== "smoothed" || conditions.some(Boolean))) {
    throw refuse(
      'a model with no "listShock" needs estimator "smoothed", and a free first click or a complete log',
    );
  }
  if (
    estimator === "ghk" &&
    (design.errors !== "normal" || !actions.isOrdered || design.freeFirstClick)
  ) {
    throw refuse('estimator "ghk" needs normal errors, a "clickOrder" and no free first click');
  }
  if (design.discovery && estimator !== "exact")
    throw refuse('"discovery" needs the exact estimator');
  if (settings.cluster && (standardErrors === "hessian" || standardErrors === "outer-product")) {
    throw refuse(`"${standardErrors}" standard errors cannot be clustered`);
  }
  if (design.products && (standardErrors === "hessian" || standardErrors === "bootstrap")) {
    throw refuse(
      `with "product", standard errors are "outer-product" or "sandwich", not "${standardErrors}"`,
    );
  }
  if (settings.productVariances && !design.products)
    throw refuse('"productVariances" needs a "product"');
  if (settings.cluster && clusters.length < 3)
    throw refuse(`"${settings.cluster}" has only one cluster`);
}

/** Checks a log, learns the first stage from it, and lays it out for the likelihood. */
export function prepareSample(log: TableInput, settings: FitSettings): Prepared {
  const { consumer, range } = settings;
  // Products cut across searches, so they are clustered after the fit.
  const cluster = settings.cluster === settings.product ? undefined : settings.cluster;
  const together = [cluster ?? [], consumer ?? []].flat();
  // The whole log is read first, so that errors number its rows as the caller does.
  let table = toTable(log);
  let searches = groupSearches(table, settings, together);
  let actions = readActions(table, searches, settings);
  let design = learnDesign(table, searches, settings);
  positiveBySearch(table, searches, settings.nights);
  const searchCount = searches.ids.length;
  const kept = Object.keys(range).length > 0 ? rowsInRange(table, searches, range) : undefined;
  const { price, visible, hidden, priceShifters, searchCost } = settings;
  const terms = [price ?? [], visible, hidden, priceShifters, searchCost.shifters].flat();
  if (settings.extremeValues === "error") refuseExtremes(table, terms, range, kept);
  if (kept && kept.length < searches.rows.length) {
    table = takeRows(table, kept);
    searches = groupSearches(table, settings, together);
    actions = readActions(table, searches, settings);
    design = learnDesign(table, searches, settings);
  }

  const isRandom = flagBySearch(table, searches, design.randomOrder);
  let { sampling } = settings;
  if (sampling === "booking-weights") {
    weighBookings(actions, isRandom);
    sampling = "clicks";
  }
  if (sampling === "auto") sampling = chooseSampling(table, searches, design, actions);
  const setAside = searchCount - searches.ids.length;
  let quality = learnQuality(table, searches, design, settings);
  let sample = buildSample({ table, searches, design, actions, sampling, cluster });
  if (settings.subset === "randomOrder") {
    const subset = randomOrderSubset({ table, searches }, isRandom, settings, together);
    const columns = qualityAt(sample.listing, subset.places);
    ({ table, searches } = subset);
    actions = readActions(table, searches, settings);
    sample = buildSample({ table, searches, design, actions, sampling, cluster });
    Object.assign(sample.listing, columns);
    quality = learnedAt(quality, subset.places);
  }
  checkSettings(sample, settings);
  return {
    sample,
    sampling,
    table,
    ids: searches.ids,
    setAside,
    hasRandomOrder: isRandom.includes(1),
    quality,
  };
}
