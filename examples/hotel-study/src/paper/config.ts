// Kaye's specification, as far as his slides state it. docs/hotel-replication.md lists our guesses.
import { configSchema, type Config } from "@twosided/study/internal";
import { EXPEDIA } from "../expedia";

type Formulas = Record<string, string>;

/** The pieces of a linear spline. Each coefficient is the slope between two knots. */
function spline(name: string, knots: number[]): Formulas {
  return Object.fromEntries(
    [0, ...knots].map((from, piece) => {
      const capped = piece < knots.length ? `min(${name}, ${knots[piece]})` : name;
      return [`${name}_${piece + 1}`, piece === 0 ? capped : `max(${capped} - ${from}, 0)`];
    }),
  );
}

/** An indicator for each band of a whole number, by the band's first value. Lower values are the base. */
function bands(name: string, value: string, starts: number[]): Formulas {
  return Object.fromEntries(
    starts.map((from, band) => [
      `${name}_${from}`,
      `${value} >= ${from}${band + 1 < starts.length ? ` && ${value} < ${starts[band + 1]}` : ""}`,
    ]),
  );
}

/** An indicator for each whole number from 2 up. */
function each(name: string, value: string, last: number): Formulas {
  const levels = Array.from({ length: last - 1 }, (_, step) => step + 2);
  return Object.fromEntries(levels.map((level) => [`${name}_${level}`, `${value} == ${level}`]));
}

const STARS = ["threeStars", "fourStars", "fiveStars", "unrated"];
const BRANDS = {
  twoStarBrand: "brand * (floor(starsOrZero) == 2)",
  threeStarBrand: "brand * threeStars",
  fourStarBrand: "brand * fourStars",
  fiveStarBrand: "brand * fiveStars",
};
const REVIEW = spline("review", [3]);
// The knots are near the quartiles and the terciles of the two scores in Expedia's file.
const LOCATION = { ...spline("location1", [1.8, 2.8, 4]), ...spline("location2", [0.03, 0.13]) };

/** Table 7.2's further controls, by its names for them. Each moves all of a search's hotels alike. */
export const CONTROLS: Record<string, Formulas> = {
  "Day of week": each("stayDay", "dayOfStay", 7),
  Month: each("stayMonth", "monthOfYearOfStay", 12),
  "Time before stay": bands("daysAhead", "srch_booking_window", [8, 22, 61]),
  "Length of stay": bands("nights", "srch_length_of_stay", [2, 3, 5]),
  "Search time": bands("searchHour", "hourOfSearch", [6, 12, 18]),
  "Search on weekends": { weekendSearch: "dayOfWeek(date_time) >= 6" },
};
const SEGMENTS: Formulas = Object.assign({}, ...Object.values(CONTROLS));

const namesIn = (...groups: Formulas[]): string[] => groups.flatMap(Object.keys);
const ON_THE_LIST = [...STARS, ...namesIn(BRANDS, REVIEW), "unreviewed"];
const AFTER_A_CLICK = [...namesIn(LOCATION), "noLocation2"];

export const PAPER: Config = configSchema.parse({
  ...EXPEDIA,
  features: {
    ...EXPEDIA.features,
    oneOrTwoStars: "starsOrZero > 0 && starsOrZero < 3",
    dayOfStay: "dayOfWeek(date_time + srch_booking_window)",
    monthOfYearOfStay: "monthOfYear(date_time + srch_booking_window)",
    hourOfSearch: "hour(date_time)",
    ...BRANDS,
    ...REVIEW,
    ...LOCATION,
    ...SEGMENTS,
  },
  demand: {
    visible: [...ON_THE_LIST, ...namesIn(SEGMENTS)],
    hidden: AFTER_A_CLICK,
    beliefs: [...STARS, "promotion"],
    fees: EXPEDIA.demand.fees,
    random: "price outside oneOrTwoStars threeStars fourStars fiveStars searchCost".split(" "),
    correlated: [["price", "searchCost"]],
  },
  costs: {
    ...EXPEDIA.costs,
    controls: ["brand", ...namesIn(REVIEW), "unreviewed", ...AFTER_A_CLICK],
  },
  method: {
    demandSearches: 10_000,
    tasteDraws: 400,
    slotKnots: [3, 8, 20],
    firstSlotCost: false,
    productEffects: false,
    purchaseWeights: true,
    rankingObjective: "ndcg",
    rankingTestSearches: 1000,
    rankers: { models: 170, trees: 100, learningRate: 0.09 },
    costCurve: "three-step",
    shrinkCurves: false,
  },
});
