import type { Table } from "@twosided/core-math";
import type { Level } from "@twosided/study";
import {
  allFeatures,
  featuresAt,
  LEVELS,
  logPriceFeatures,
  namesOf,
  rankerColumns,
  toLog,
} from "@twosided/study/internal";
import { EXPEDIA } from "./expedia";

export interface HotelFeatures {
  /** Every feature, with the log's `search`, `product`, `slot`, `price` and `relevance`. */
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
    monotone: Object.fromEntries(
      logPriceFeatures(allFeatures(log.design)).map((name) => [name, -1]),
    ),
  };
}
