import { configSchema, type Config } from "@twosided/study/internal";

/** The nightly price against which a visitor's past spending counts as high or low. */
export const TYPICAL_PAST_PRICE = 170;
/** A search made more than this many days before the stay is early. */
export const EARLY_DAYS = 21;

const STAR_TERMS = ["threeStars", "fourStars", "fiveStars", "unrated"];
const ON_THE_LIST = [...STAR_TERMS, "brand", "promotion", "review", "unreviewed"];
const LOCATION = ["location1", "location2", "noLocation2"];

function compared(kind: string, features: string[]): Record<string, string> {
  return Object.fromEntries(features.map((name) => [`${name}_${kind}`, `${kind}(${name})`]));
}

const WITHIN_LIST = {
  ...compared("zScore", ["stars", "knownReview", "location1", "knownLocation2", "logLocation2"]),
  ...compared("zScore", ["brand", "promotion", "pastLogPriceOfHotel"]),
  ...compared("gapToMax", ["stars", "knownReview", "logLocation2"]),
  locationGap: "fill(logLocation2_zScore, 0) - fill(location1_zScore, 0)",
};

/** The log of Expedia's ICDM 2013 contest. Zero stars or a zero review score means unknown. */
export const EXPEDIA: Config = configSchema.parse({
  columns: {
    search: "srch_id",
    product: "prop_id",
    slot: "position",
    price: "price_usd",
    clicked: "click_bool",
    purchased: "booking_bool",
    market: "srch_destination_id",
    randomOrder: "random_bool",
    date: "date_time",
    nights: "srch_length_of_stay",
    quantity: "srch_room_count",
    paid: "gross_bookings_usd",
  },
  prices: { min: 10, max: 1000 },
  features: {
    stars: "unlessZero(prop_starrating)",
    starsOrZero: "fill(stars, 0)",
    threeStars: "floor(starsOrZero) == 3",
    fourStars: "floor(starsOrZero) == 4",
    fiveStars: "starsOrZero >= 5",
    unrated: "starsOrZero <= 0",
    starClass: "fiveStars ? '5' : fourStars ? '4' : threeStars ? '3' : '2 or fewer'",
    brand: "prop_brand_bool",
    promotion: "promotion_flag",
    knownReview: "unlessZero(prop_review_score)",
    review: "fill(knownReview, 0)",
    unreviewed: "review <= 0",
    location1: "prop_location_score1",
    knownLocation2: "prop_location_score2",
    location2: "fill(knownLocation2, 0)",
    noLocation2: "isMissing(knownLocation2)",
    logLocation2: "log(location2 + 0.005)",
    rivalSitesDearer: [1, 2, 3, 4, 5, 6, 7, 8].map((n) => `fill(comp${n}_rate, 0)`).join(" + "),
    pastLogPriceOfHotel: "unlessZero(prop_log_historical_price)",
    logPriceOverHistory: "logPrice - pastLogPriceOfHotel",
    ...WITHIN_LIST,
    starScore: "fill(stars_zScore, 0)",
    reviewScore: "fill(knownReview_zScore, 0)",
    priceForQuality: "standardPrice - (starScore + 0.5 * reviewScore) / 1.5",
    priceForPlace:
      "standardPrice - 0.5 * starScore - 0.3 * reviewScore - fill(logLocation2_zScore, 0)",
    withChildren: "srch_children_count > 0",
    logDaysAhead: "log1p(max(srch_booking_window, 0))",
    // A list can span a border.
    abroad: "!anyInSearch(visitor_location_country_id == prop_country_id)",
    pastSpending: `fill(log(visitor_hist_adr_usd / ${TYPICAL_PAST_PRICE}), 0)`,
    pastLogPrice: "log(visitor_hist_adr_usd)",
    logPriceOverVisitor: "logPrice - pastLogPrice",
    knownStarGap: "abs(stars - visitor_hist_starrating)",
    starGap: "fill(abs(stars - unlessZero(visitor_hist_starrating)), 0)",
    monthOfStay: "month(date_time + srch_booking_window)",
    partOfWeek: "srch_saturday_night_bool ? 'weekend' : 'weekday'",
    leadTime: `srch_booking_window > ${EARLY_DAYS} ? 'early' : 'late'`,
  },
  demand: {
    visible: [...ON_THE_LIST, "starGap"],
    hidden: LOCATION,
    priceShifters: ["withChildren", "logDaysAhead", "abroad", "pastSpending"],
    beliefs: [...STAR_TERMS, "promotion"],
    fees: ["location1"],
  },
  levels: {
    features: [
      "stars",
      "knownReview",
      "location1",
      "knownLocation2",
      "brand",
      "promotion",
      "rivalSitesDearer",
      "logPrice",
      "logPriceOverHistory",
      ...Object.keys(WITHIN_LIST),
      "logPriceOverList",
      "standardPrice",
      "priceForQuality",
      "priceForPlace",
    ],
    query: [
      "srch_length_of_stay",
      "srch_booking_window",
      "srch_adults_count",
      "srch_children_count",
      "srch_room_count",
      "srch_saturday_night_bool",
    ],
    personalized: ["abroad", "orig_destination_distance"],
    "most-personalized": [
      "visitor_hist_starrating",
      "pastLogPrice",
      "knownStarGap",
      "logPriceOverVisitor",
      "srch_query_affinity_score",
    ],
  },
  periods: ["monthOfStay", "partOfWeek", "leadTime"],
  costs: {
    class: "starClass",
    controls: ["location1", "review", "brand"],
    own: [...ON_THE_LIST, ...LOCATION],
    rivals: ["starsOrZero", "review", "location1", "location2"],
  },
  sameInSearch: ["srch_adults_count", "date_time"],
  words: {
    product: "hotel",
    seller: "hotel",
    purchase: "booking",
    unit: "room-night",
    market: "destination",
    per: "night",
    currency: "$",
    class: "Stars",
  },
});
