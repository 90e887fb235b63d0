import type { Table } from "@twosided/core-math";
import type { PriceResponseOptions } from "@twosided/learning-to-rank";
import type { Design } from "./config/design";
import { EXPEDIA } from "./config/expedia";
import type { Feature } from "./config/features";
import { perSpread } from "./config/price-features";
import { LEVELS, type Level } from "./config/schema";
import { namesOf } from "./demand-model";
import { featureColumns, toLog, type Log } from "./log";

/** What the ranker of a level sees: its own features, and those of the levels before it. */
export function featuresAt({ levels }: Design, level: Level): Feature[] {
  const seen = LEVELS.slice(0, LEVELS.indexOf(level) + 1).flatMap((each) => levels[each]);
  return seen.filter(({ name }, index) => seen.findIndex((other) => other.name === name) === index);
}

function allFeatures(design: Design): Feature[] {
  return featuresAt(design, "most-personalized");
}

/** The features of every level, less those that compare a product with the rest of its list. */
export function plainFeatures(design: Design): Feature[] {
  return allFeatures(design).filter(({ formula }) => !formula.comparesInList);
}

/** What a platform knows before it ranks, with the log's `search`, `slot`, `price` and `relevance`. */
export function rankerColumns(log: Log, features = allFeatures(log.design)): Table {
  const { search, slot, price, clicked, purchased } = log;
  return {
    ...{
      search,
      slot,
      price,
      relevance: clicked.map((click, row) => (purchased[row] ? 5 : click)),
    },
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
    logPriceFeatures: Object.keys(priceConstraints(features)),
    rates: Object.fromEntries(inSpreads.map(({ name }) => [name, "perSpread"])),
  };
}

/** A higher price never raises a product's score. */
export function priceConstraints(features: Feature[]): Record<string, -1> {
  return Object.fromEntries(
    features.filter(({ formula }) => formula.price).map(({ name }) => [name, -1]),
  );
}

export interface HotelFeatures {
  /** Every feature, with the log's `search`, `slot`, `price` and `relevance`. */
  table: Table;
  /** The features that a ranker may see at each level. Each level adds to the one before. */
  levels: Record<Level, string[]>;
  /** The features that rise with the price, as constraints for a ranker. */
  monotone: Record<string, -1>;
}

/** The study's ranking features for a table in Expedia's format, for a ranker of your own. */
export function hotelFeatures(table: Table): HotelFeatures {
  const log = toLog(table, EXPEDIA);
  return {
    table: rankerColumns(log),
    levels: Object.fromEntries(
      LEVELS.map((level) => [level, namesOf(featuresAt(log.design, level))]),
    ) as HotelFeatures["levels"],
    monotone: priceConstraints(allFeatures(log.design)),
  };
}
