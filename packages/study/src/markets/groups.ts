import { categoriesIn, categoryOf } from "../config/features";
import { featureColumns, type Log } from "../log/log";

/** Price shifters form groups by default, for as long as they make no more than this many. */
const MOST_USUAL_GROUPS = 8;

function labelRows(log: Log): string[] {
  const { groups, demand } = log.design;
  let count = 1;
  const traits = Object.entries(featureColumns(log, groups ?? demand.priceShifters)).filter(
    ([name, values]) => {
      if (groups) return categoriesIn(name, values).length > 0;
      const withThis = count * new Set(Array.from(values)).size;
      if (withThis <= MOST_USUAL_GROUPS) count = withThis;
      return withThis <= MOST_USUAL_GROUPS;
    },
  );
  return Array.from(
    log.price,
    (_, row) =>
      traits.map(([name, values]) => `${name}=${categoryOf(values[row])}`).join(", ") || "all",
  );
}

/** Cuts consumers into three groups, by a weighted sum of their price shifters. */
export interface Bands {
  weights: Record<string, number>;
  low: number;
  high: number;
}

/** In this order they also sort. */
export const BANDS = [
  "Least sensitive to price",
  "Moderately sensitive",
  "Most sensitive to price",
];

/** By row: the log of the factor by which the consumer's traits scale her price coefficient. */
export function bandIndex(log: Log, weights: Bands["weights"]): Float64Array {
  const traits = Object.entries(featureColumns(log, log.design.demand.priceShifters));
  return Float64Array.from(log.price, (_, row) =>
    traits.reduce((total, [name, values]) => total + weights[name] * Number(values[row]), 0),
  );
}

function labelBands(log: Log, { weights, low, high }: Bands): string[] {
  return Array.from(bandIndex(log, weights), (index) => BANDS[+(index > low) + +(index > high)]);
}

/** Intervals rebuild a few markets many times, from one log. */
const labelled = new WeakMap<Log, { bands?: Bands; labels: string[] }>();

/** Each row's group of consumers, as in "member=1". */
export function consumerGroups(log: Log, bands?: Bands): string[] {
  const known = labelled.get(log);
  if (known && known.bands === bands) return known.labels;
  const labels = bands ? labelBands(log, bands) : labelRows(log);
  labelled.set(log, { bands, labels });
  return labels;
}
