import type { Table } from "@twosided/core-math";
import type { PriceResponseOptions } from "@twosided/learning-to-rank";
import type { Design } from "../config/design";
import type { Feature } from "../config/features";
import { perSpread } from "../config/price-features";
import { LEVELS, type Level } from "../config/schema";
import { featureColumns, type Log } from "../log/log";

/** What the ranker of a level sees: its own features, and those of the levels before it. */
export function featuresAt({ levels }: Design, level: Level): Feature[] {
  const seen = LEVELS.slice(0, LEVELS.indexOf(level) + 1).flatMap((each) => levels[each]);
  return seen.filter(({ name }, index) => seen.findIndex((other) => other.name === name) === index);
}

export function allFeatures(design: Design): Feature[] {
  return featuresAt(design, "most-personalized");
}

/** The features of every level, less those that compare a product with the rest of its list. */
export function plainFeatures(design: Design): Feature[] {
  return allFeatures(design).filter(({ formula }) => !formula.comparesInList);
}

/** What a platform knows before it ranks, with the log's roles and its `relevance`. */
export function rankerColumns(log: Log, features = allFeatures(log.design)): Table {
  const { search, product, slot, price, clicked, purchased } = log;
  return {
    search,
    product,
    slot,
    price,
    relevance: clicked.map((click, row) => (purchased[row] ? 5 : click)),
    ...featureColumns(log, [{ name: "perSpread", formula: perSpread }, ...features]),
  };
}

/**
 * How the features follow a product's own price. All others stay as observed, and so do the list's
 * typical price and its spread, which are fixed points of reference.
 */
export function priceMovement(features: Feature[]): PriceResponseOptions {
  const inSpreads = features.filter(({ formula }) => formula.price === "spread");
  return {
    query: "search",
    price: "price",
    logPriceFeatures: logPriceFeatures(features),
    rates: Object.fromEntries(inSpreads.map(({ name }) => [name, "perSpread"])),
  };
}

/** The features that rise with a row's own log price. */
export function logPriceFeatures(features: Feature[]): string[] {
  return features.filter(({ formula }) => formula.price).map(({ name }) => name);
}
