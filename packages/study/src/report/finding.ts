import type { WelfareRow } from "@twosided/welfare";
import type { Words } from "../config/schema";
import type { RowNumber, StudyRow } from "../evaluate/rows";
import type { MarketplaceResults } from "../results";
import { doubtsFrom } from "../step";
import { describeSigns } from "./click-sections";
import { describeSetAside } from "./data-section";
import { basePhrase, labelOf, ofRevenue, percent, rowAt } from "./labels";
import { profitName, revenueName } from "./words";

type Found = Omit<MarketplaceResults, "finding" | "provenance">;

/** +1 or −1, or 0 when noise could explain the change: its interval, or the error of simulation. */
export function direction(
  row: StudyRow | WelfareRow,
  key: RowNumber = "consumerSurplusChange",
): number {
  const change = row[key] ?? 0;
  const error = key === "consumerSurplusChange" ? (row.simulationError?.[key] ?? 0) : 0;
  const { lower = change, upper = change } = row.intervals?.[key] ?? {};
  const isClear = Math.abs(change) > 2 * error && (change > 0 ? lower > 0 : upper < 0);
  return isClear ? Math.sign(change) : 0;
}

export function surplusPhrase(rows: StudyRow[], row: StudyRow, words: Words): string {
  if (row.consumerSurplusChange === 0) return "does not change consumer surplus";
  const share = (amount: number | null): number => ofRevenue(rows, row.pricing, amount);
  const interval = row.intervals?.consumerSurplusChange;
  const sign = direction(row);
  const ends = interval && [interval.lower, interval.upper].map((end) => (sign || 1) * share(end));
  const range = ends?.sort((a, b) => a - b).map((end) => percent(end));
  if (sign === 0) {
    const bounds = range ? ` (90% interval: ${range.join(" to ")} of ${revenueName(words)})` : "";
    return `does not clearly change consumer surplus${bounds}`;
  }
  const size = `${percent(Math.abs(share(row.consumerSurplusChange)))} of ${revenueName(words)}`;
  const bounds = range ? ` (90% interval: ${range.join(" to ")})` : "";
  return `${sign > 0 ? "raises" : "lowers"} consumer surplus by ${size}${bounds}`;
}

/** The repriced row to speak of: on the cost curve if that is sound. */
export function repricedRow(rows: StudyRow[], ranker: string): StudyRow | undefined {
  return ["cost-curve", "constant-cost"]
    .map((pricing) => rowAt(rows, ranker, pricing))
    .find((row) => row?.status === "ok");
}

/** What happens to something plural, as a share of the baseline's `base`: "rise by 2.0%". */
export function describeMove(
  welfare: StudyRow[],
  row: StudyRow,
  change: RowNumber,
  base: RowNumber,
  qualifier = "",
): string {
  if (row[change] === 0) return "do not change";
  const sign = direction(row, change);
  const whole = rowAt(welfare, "baseline", row.pricing)?.[base] ?? NaN;
  const size = percent(Math.abs((row[change] ?? NaN) / whole));
  return sign === 0
    ? "do not clearly change"
    : `${sign > 0 ? "rise" : "fall"} by ${size}${qualifier}`;
}

/** What a policy does to all three sides once sellers reprice. */
export function describeRepricing({ welfare, data }: Found, row: StudyRow): string {
  const { words } = data;
  const baseline = rowAt(welfare, "baseline", row.pricing);
  const moves = (change: RowNumber, base: RowNumber, qualifier?: string): string =>
    describeMove(welfare, row, change, base, qualifier);
  return (
    `Once ${words.seller[1]} reprice ${row.pricing === "cost-curve" ? "on their cost curves" : "at constant cost"}, it ${surplusPhrase(welfare, row, words)}. ` +
    `Prices ${moves("billChange", "revenue", " on average")}, ${words.unit[1]} ${moves("quantityChange", "quantity")}, and ${profitName(words)}s ${moves("profitChange", "profit")}.` +
    (baseline?.platformRevenue
      ? ` The platform's earnings ${moves("platformRevenueChange", "platformRevenue")}.`
      : "")
  );
}

/** A paragraph for each policy that the data support, and one for each reason that they do not. */
export function describePolicies(found: Found, rankers: string[]): string[] {
  const { welfare, data } = found;
  const unsupported = new Map<string | null, string[]>();
  const paragraphs = rankers.flatMap((ranker) => {
    const rows = welfare.filter((row) => row.ranker === ranker);
    const name = `"${labelOf(ranker)}"`;
    if (!rows.some(({ status }) => status === "ok")) {
      const signs = describeSigns(found, ranker);
      if (signs.length > 0) return signs;
      unsupported.set(rows[0].reason, [...(unsupported.get(rows[0].reason) ?? []), name]);
      return [];
    }
    const fixed = rows.find(({ pricing, status }) => pricing === "fixed" && status === "ok");
    const repriced = repricedRow(welfare, ranker);
    const moving = rows.find(({ pricing }) => pricing !== "fixed");
    return doubtsFrom(
      `${name}:`,
      fixed && `At today's prices, it ${surplusPhrase(welfare, fixed, data.words)}.`,
      repriced
        ? describeRepricing(found, repriced)
        : moving &&
            `The data do not show what happens once ${data.words.seller[1]} reprice. ${moving.reason}`,
    ).join(" ");
  });
  const doubts = [...unsupported].map(
    ([reason, names]) =>
      `These data do not show who gains from ${names.join(", ")}. Neither the sizes nor the signs of any numbers should be relied on. Why: ${reason}`,
  );
  return [...paragraphs, ...doubts];
}

/** What the numbers cover, and how their error was measured. */
export function describeScope(found: Found): string[] {
  const { welfare, intervals, data, byClickRate = [] } = found;
  const hasClaims =
    welfare.some(({ ranker, status }) => ranker !== "baseline" && status === "ok") ||
    byClickRate.some(({ isFinding }) => isFinding);
  const sampling =
    intervals && "method" in intervals
      ? "A change is called clear only if its 90% interval excludes zero."
      : "Sampling error is not measured.";
  return doubtsFrom(
    hasClaims && `Totals are for ${basePhrase(found)}. ${sampling}`,
    intervals && "unidentified" in intervals && `There are no intervals. ${intervals.unidentified}`,
    intervals &&
      "method" in intervals &&
      welfare.some((row) => row.status !== "unidentified" && !row.intervals) &&
      "The rows on the cost curve have no intervals, since this fit did not measure the curve's error.",
    ...describeSetAside(data),
  );
}

/** The result in plain words. It draws only on welfare rows whose status is `ok`. */
export function describeFinding(found: Found): string[] {
  const rankers = [...new Set(found.welfare.map(({ ranker }) => ranker))].slice(1);
  return [
    ...(rankers.length > 0 ? describePolicies(found, rankers) : ["No policy was given."]),
    ...describeScope(found),
  ];
}
