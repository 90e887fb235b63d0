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

/** Intervals rebuild a few markets many times, from one log. */
const labelled = new WeakMap<Log, string[]>();

/** Each row's group of consumers, as in "member=1". */
export function consumerGroups(log: Log): string[] {
  const labels = labelled.get(log) ?? labelRows(log);
  labelled.set(log, labels);
  return labels;
}
