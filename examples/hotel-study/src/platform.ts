import { Random } from "@twosided/core-math";
import { fitPlatformModel, type PlatformFit } from "@twosided/learning-to-rank";
import type { Feature } from "./config/features";
import { namesOf } from "./demand-model";
import { takeLog, type Log } from "./log";
import { fitOptions, type Settings } from "./options";
import { plainFeatures, priceConstraints, rankerColumns } from "./ranker-features";
import { rowsOf, sampleSearches, type Search } from "./searches";
import { doubtsFrom, unidentified, type Step } from "./step";

const FOLDS = 8;
/** A whole order says so much that more searches than this add little. */
const SEARCH_LIMIT = 5000;
const ENOUGH_SEARCHES = 500;

export interface FittedPlatform {
  model: PlatformFit;
  features: Feature[];
  searches: Search[];
}

/** The searches from which the default ranking is learned, and what is in doubt before the fit. */
export function platformSample(
  log: Log,
  usable: Search[],
  settings: Settings,
): { searches: Search[]; doubts: string[] } {
  const ranked = usable.filter((rows) => !log.randomOrder[rows[0]] && rows.length > 1);
  if (ranked.length < 2 * FOLDS) {
    throw unidentified(
      `The default ranking needs at least ${2 * FOLDS} searches in its order, and the log has ${ranked.length}.`,
    );
  }
  const searches = sampleSearches(ranked, SEARCH_LIMIT, Random.fromSeed(settings.seed, "platform"));
  const doubts = doubtsFrom(
    searches.length < ENOUGH_SEARCHES &&
      `The default ranking is learned from only ${searches.length} searches.`,
  );
  return { searches, doubts };
}

/** Learns the default ranking from the orders that it showed. */
export async function fitPlatform(
  log: Log,
  usable: Search[],
  settings: Settings,
): Promise<Step<FittedPlatform>> {
  const sample = platformSample(log, usable, settings);
  const { searches } = sample;
  const features = plainFeatures(log.design);
  const table = rankerColumns(takeLog(log, rowsOf(searches)), features);
  const model = await fitPlatformModel(table, {
    ...{
      query: "search",
      slot: "slot",
      features: namesOf(features),
      monotone: priceConstraints(features),
      folds: FOLDS,
    },
    ...{ seed: settings.seed, ...fitOptions(settings) },
  });
  const doubts = doubtsFrom(
    !model.converged && "The sequential logit of the default ranking did not converge.",
    ...sample.doubts,
  );
  return { value: { model, features, searches }, doubts };
}
