import {
  flagColumn,
  numberColumn,
  rowCount,
  TwosidedError,
  type Column,
  type Table,
} from "@twosided/core-math";
import { parseOptions, requireColumn } from "@twosided/core-math/internal";
import { z } from "zod";
import { dateColumn } from "./dates/date-column";
import { DATE_ORDERS, type DateOrder } from "./dates/spellings";
import { readAnyFormat } from "./formats/any-format";
import { knownColumns, withStandardNames } from "./names";
import type { Source } from "./source";
import { formatOptions } from "./table";

const IDS = [
  "srch_id",
  "site_id",
  "visitor_location_country_id",
  "prop_country_id",
  "prop_id",
  "srch_destination_id",
];
const NUMBERS = [
  "visitor_hist_starrating",
  "visitor_hist_adr_usd",
  "prop_starrating",
  "prop_review_score",
  "prop_brand_bool",
  "prop_location_score1",
  "prop_location_score2",
  "prop_log_historical_price",
  "position",
  "price_usd",
  "promotion_flag",
  "srch_length_of_stay",
  "srch_booking_window",
  "srch_adults_count",
  "srch_children_count",
  "srch_room_count",
  "srch_saturday_night_bool",
  "srch_query_affinity_score",
  "orig_destination_distance",
  "random_bool",
  "click_bool",
  "gross_bookings_usd",
  "booking_bool",
  ...[1, 2, 3, 4, 5, 6, 7, 8].flatMap((rival) =>
    ["rate", "inv", "rate_percent_diff"].map((measure) => `comp${rival}_${measure}`),
  ),
];

const REQUIRED = [
  "srch_id",
  "prop_id",
  "srch_destination_id",
  "position",
  "price_usd",
  "srch_length_of_stay",
  "click_bool",
  "booking_bool",
  "random_bool",
];

/** A log in the format of Expedia's ICDM 2013 contest: the file's own columns, and these. */
export interface ExpediaLog extends Table {
  search: Column;
  product: Column;
  /** The destination. */
  market: Column;
  /** The position on the page, from 1. It has gaps where advertisements stood. */
  slot: Float64Array;
  price: Float64Array;
  nights: Float64Array;
  clicked: Uint8Array;
  purchased: Uint8Array;
  randomOrder: Uint8Array;
  /** 5 for a booking, 1 for a click, else 0. */
  relevance: Uint8Array;
}

const schema = z.strictObject({
  /** Needed only when no date in the file shows which comes first. */
  dateOrder: z.enum(DATE_ORDERS).optional(),
  ...formatOptions,
});

export type ExpediaOptions = z.input<typeof schema>;

/**
 * Checks columns in Expedia's format and adds their common names, with `searchTime`, in
 * milliseconds since 1970, if there is a date_time. No row is dropped or reordered.
 */
export function toExpediaLog(columns: Table, dateOrder?: DateOrder): ExpediaLog {
  const table = withStandardNames(columns, [...IDS, ...NUMBERS, "date_time"]);
  if (rowCount(table) === 0)
    throw new TwosidedError("invalid-data", "The log is empty: it has no rows.");
  for (const name of NUMBERS.filter((name) => name in table)) {
    table[name] = numberColumn(table, name, { allowMissing: true });
  }
  if ("date_time" in table) table.searchTime = dateColumn(table, "date_time", dateOrder);
  const clicked = flagColumn(table, "click_bool");
  const purchased = flagColumn(table, "booking_bool");
  return {
    ...table,
    search: requireColumn(table, "srch_id"),
    product: requireColumn(table, "prop_id"),
    market: requireColumn(table, "srch_destination_id"),
    slot: numberColumn(table, "position"),
    price: numberColumn(table, "price_usd"),
    nights: numberColumn(table, "srch_length_of_stay"),
    clicked,
    purchased,
    randomOrder: flagColumn(table, "random_bool"),
    relevance: clicked.map((click, row) => (purchased[row] ? 5 : click)),
  };
}

/** Reads every row of a file in Expedia's format. See {@link toExpediaLog}. */
export async function readExpedia(source: Source, options?: ExpediaOptions): Promise<ExpediaLog> {
  const { dateOrder, ...format } = parseOptions("readExpedia", schema, options);
  const choose = knownColumns(REQUIRED, { label: IDS, number: NUMBERS });
  return readAnyFormat(source, { ...format, choose }, (table) => toExpediaLog(table, dateOrder));
}
