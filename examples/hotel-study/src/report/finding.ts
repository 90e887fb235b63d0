import { HEADLINE_RANKER, LEVELS, type Words } from "../config/schema";
import type { PriceChange, WelfareRow } from "../counterfactuals";
import type { StudyResults } from "../results";
import { describeSetAside } from "./data-section";
import { marketsPhrase, ofRevenue, percent, RANKER_LABELS, rowAt } from "./labels";
import { profitName, revenueName } from "./words";

/** +1 or −1, or 0 when noise could explain the change. */
function direction({ consumerSurplusChange, simulationError, intervals }: WelfareRow): number {
  const interval = intervals?.consumerSurplusChange;
  if (interval && interval.lower <= 0 && interval.upper >= 0) return 0;
  const change = consumerSurplusChange ?? 0;
  return Math.abs(change) > 2 * (simulationError?.consumerSurplusChange ?? 0)
    ? Math.sign(change)
    : 0;
}

function surplusPhrase(rows: WelfareRow[], row: WelfareRow, words: Words): string {
  if (direction(row) === 0) return "does not clearly change consumer surplus";
  const size = percent(Math.abs(ofRevenue(rows, row.pricing, row.consumerSurplusChange)));
  return `${direction(row) > 0 ? "raises" : "lowers"} consumer surplus by ${size} of ${revenueName(words)}`;
}

function movement(change: number): string {
  return `${change >= 0 ? "rise" : "fall"} by ${percent(Math.abs(change))}`;
}

function changePhrase(rows: WelfareRow[], row: WelfareRow, measure: "quantity" | "profit"): string {
  const change = (row[measure] ?? NaN) / (rowAt(rows, "baseline", row.pricing)[measure] ?? NaN) - 1;
  return movement(change);
}

function describeParadox(atFixedPrices: number, repriced: number): string {
  const paradox =
    "the personalisation paradox, a gain to consumers that repricing turns into a loss";
  if (atFixedPrices > 0 && repriced < 0) return `This is ${paradox}.`;
  if (atFixedPrices < 0 || repriced > 0) return `So ${paradox}, does not appear in this market.`;
  return `That neither shows nor rules out ${paradox}.`;
}

function describeWelfare(rows: WelfareRow[], prices: PriceChange[], words: Words): string[] {
  const [fixed, constant, curved] = ["fixed", "constant-cost", "cost-curve"].map((pricing) =>
    rowAt(rows, HEADLINE_RANKER, pricing),
  );
  if (fixed.status !== "ok") {
    const numbers =
      fixed.status === "weak"
        ? "The table is computed, but neither its sizes nor its signs should be relied on."
        : "The new rankers cannot be evaluated.";
    return [
      `These data do not show whether personalised rankings help or harm consumers. ${numbers}`,
      `Why: ${fixed.reason}`,
    ];
  }
  const atFixedPrices = `At today's prices, replacing the default ranking with the most personalised one ${surplusPhrase(rows, fixed, words)}.`;
  const repriced = [curved, constant].find(({ status }) => status === "ok");
  if (!repriced)
    return [
      atFixedPrices,
      `The data do not show what happens once ${words.seller[1]} reprice. ${constant.reason}`,
    ];

  const [{ median }] = prices.filter(
    ({ ranker, pricing }) => ranker === HEADLINE_RANKER && pricing === repriced.pricing,
  );
  return [
    atFixedPrices,
    `Once ${words.seller[1]} reprice ${repriced === curved ? "on their cost curves" : "at constant cost"}, it ${surplusPhrase(rows, repriced, words)}. ` +
      `Prices ${movement(median)} at the median ${words.product[0]}, ${words.unit[1]} ${changePhrase(rows, repriced, "quantity")}, and ${profitName(words)}s ${changePhrase(rows, repriced, "profit")}.`,
    describeParadox(direction(fixed), direction(repriced)),
  ];
}

/** The result in plain words. It draws only on welfare rows whose status is `ok`. */
export function describeFinding({
  welfare,
  priceChanges,
  repriced,
  intervals,
  truth,
  data,
}: Omit<StudyResults, "finding">): string[] {
  const finding = describeWelfare(welfare, priceChanges, data.words);
  if (rowAt(welfare, HEADLINE_RANKER, "fixed").status === "ok") {
    const sampling =
      intervals && "method" in intervals
        ? "A change is called clear only if its 90% interval excludes zero."
        : "Sampling error is not measured; the option intervals adds it.";
    finding.push(`This covers ${marketsPhrase(repriced, data.words)}. ${sampling}`);
  }
  if (intervals && "unidentified" in intervals)
    finding.push(`There are no intervals. ${intervals.unidentified}`);
  if (truth) {
    const [fixed, repriced] = ["fixed", "cost-curve"].map((pricing) =>
      rowAt(truth.welfare, HEADLINE_RANKER, pricing),
    );
    const inTruth =
      fixed.status === "ok" && repriced.status === "ok"
        ? ` In truth, that ranker ${surplusPhrase(truth.welfare, fixed, data.words)} at fixed prices, and ${surplusPhrase(truth.welfare, repriced, data.words)} after repricing.`
        : "";
    finding.push(
      `This market is simulated: it tests the method, and is no evidence about real hotels.${inTruth}`,
    );
  }
  const repeats = LEVELS.filter((level) => data.levels[level].length === 0);
  if (repeats.length > 0) {
    finding.push(
      `These rankers have no features of their own, and repeat the one before: ${repeats.map((level) => RANKER_LABELS[level]).join(", ")}.` +
        (repeats.includes("personalized") && repeats.includes(HEADLINE_RANKER)
          ? " So none is personal, and the study shows only what a newly trained ranker does."
          : ""),
    );
  }
  return [...finding, ...describeSetAside(data)];
}
