import type { Words } from "../config/schema";
import type { StudyRow } from "../evaluate/rows";
import type { MarketplaceResults } from "../results";
import { doubtsFrom } from "../step";
import { describeSetAside } from "./data-section";
import { labelOf, marketsPhrase, ofRevenue, percent, rowAt } from "./labels";
import { profitName, revenueName } from "./words";

type Found = Omit<MarketplaceResults, "finding" | "provenance">;

/** +1 or −1, or 0 when noise could explain the change. */
export function direction({ consumerSurplusChange, simulationError, intervals }: StudyRow): number {
  const interval = intervals?.consumerSurplusChange;
  if (interval && interval.lower <= 0 && interval.upper >= 0) return 0;
  const change = consumerSurplusChange ?? 0;
  return Math.abs(change) > 2 * (simulationError?.consumerSurplusChange ?? 0)
    ? Math.sign(change)
    : 0;
}

export function surplusPhrase(rows: StudyRow[], row: StudyRow, words: Words): string {
  if (direction(row) === 0) return "does not clearly change consumer surplus";
  const size = percent(Math.abs(ofRevenue(rows, row.pricing, row.consumerSurplusChange)));
  return `${direction(row) > 0 ? "raises" : "lowers"} consumer surplus by ${size} of ${revenueName(words)}`;
}

/** The repriced row to speak of: on the cost curve if that is sound. */
export function repricedRow(rows: StudyRow[], ranker: string): StudyRow | undefined {
  return ["cost-curve", "constant-cost"]
    .map((pricing) => rowAt(rows, ranker, pricing))
    .find((row) => row?.status === "ok");
}

/** What a policy does to all three sides once sellers reprice. */
export function describeRepricing({ welfare, priceChanges, data }: Found, row: StudyRow): string {
  const { words } = data;
  const [{ median }] = priceChanges.filter(
    ({ ranker, pricing }) => ranker === row.ranker && pricing === row.pricing,
  );
  const moves = (change: number): string =>
    `${change >= 0 ? "rise" : "fall"} by ${percent(Math.abs(change))}`;
  const baseline = rowAt(welfare, "baseline", row.pricing);
  const [quantity, profit, platform] = (["quantity", "profit", "platformRevenue"] as const).map(
    (measure) => (row[measure] ?? NaN) / (baseline?.[measure] ?? NaN) - 1,
  );
  return (
    `Once ${words.seller[1]} reprice ${row.pricing === "cost-curve" ? "on their cost curves" : "at constant cost"}, it ${surplusPhrase(welfare, row, words)}. ` +
    `Prices ${moves(median)} at the median ${words.product[0]}, ${words.unit[1]} ${moves(quantity)}, and ${profitName(words)}s ${moves(profit)}.` +
    (Number.isFinite(platform) ? ` The platform's earnings ${moves(platform)}.` : "")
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
export function describeScope({ welfare, repriced, intervals, data }: Found): string[] {
  const used = data.searches - data.setAside.searches - data.strayClickless;
  const sampling =
    intervals && "method" in intervals
      ? "A change is called clear only if its 90% interval excludes zero."
      : "Sampling error is not measured; the option intervals adds it.";
  return doubtsFrom(
    welfare.some(({ ranker, status }) => ranker !== "baseline" && status === "ok") &&
      `This covers ${marketsPhrase(repriced, data.words)}, with ${percent(repriced.searches / used, 0)} of the searches. ${sampling}`,
    intervals && "unidentified" in intervals && `There are no intervals. ${intervals.unidentified}`,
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
