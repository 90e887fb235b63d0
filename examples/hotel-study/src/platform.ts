import { Random, type Table, type Task } from "@twosided/core-math";
import {
  fitPlatformModel,
  type PlatformFit,
  type PlatformOptions,
} from "@twosided/learning-to-rank";
import type { Design } from "./config/design";
import { namesOf } from "./demand-model";
import { takeLog, type Log } from "./log";
import type { Settings } from "./options";
import { plainFeatures, priceConstraints, rankerColumns } from "./ranker-features";
import type { SavedRanker } from "./score-curves";
import { rowsOf, sampleSearches, type Search } from "./searches";
import { doubtsFrom, unidentified, type Step } from "./step";

const FOLDS = 8;
/** A whole order says so much that more searches than this add little. */
const SEARCH_LIMIT = 5000;
const ENOUGH_SEARCHES = 500;

type SavedPlatform = SavedRanker &
  Pick<PlatformFit, "slots" | "slotCoefficients" | "quality" | "converged">;

export interface FittedPlatform extends SavedPlatform {
  searches: number;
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

export function platformTable(log: Log, searches: Search[]): Table {
  return rankerColumns(takeLog(log, rowsOf(searches)), plainFeatures(log.design));
}

export const platformTask: Task<{ table: Table; options: PlatformOptions }, SavedPlatform> = {
  name: "hotel-study/platform",
  isLong: () => true,
  async run({ table, options }) {
    const model = await fitPlatformModel(table, { ...options, threads: 1 });
    const { slots, slotCoefficients, quality, converged, provenance } = model;
    const json = JSON.stringify(model);
    return { name: "baseline", json, provenance, slots, slotCoefficients, quality, converged };
  },
};

export async function fitPlatformTo(
  table: Table,
  design: Design,
  { executor, signal, seed }: Settings,
): Promise<SavedPlatform> {
  const features = plainFeatures(design);
  const options = {
    ...{ query: "search", slot: "slot", features: namesOf(features) },
    ...{ monotone: priceConstraints(features), folds: FOLDS, seed },
  };
  return (await executor.map(platformTask, [{ table, options }], { signal }))[0];
}

/** Learns the default ranking from the orders that it showed. */
export async function fitPlatform(
  log: Log,
  usable: Search[],
  settings: Settings,
): Promise<Step<FittedPlatform>> {
  const { searches, ...sample } = platformSample(log, usable, settings);
  const fitted = await fitPlatformTo(platformTable(log, searches), log.design, settings);
  const doubts = doubtsFrom(
    !fitted.converged && "The sequential logit of the default ranking did not converge.",
    ...sample.doubts,
  );
  return { value: { ...fitted, searches: searches.length }, doubts };
}
