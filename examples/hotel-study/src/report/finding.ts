import {
  describePolicies,
  describeRepricing,
  describeScope,
  describeSigns,
  labelOf,
  LEVELS,
  repricedRow,
  rowAt,
  surplusPhrase,
} from "@twosided/study/internal";
import { HEADLINE_RANKER } from "../policies/policy";
import type { StudyResults } from "../study";
import { describeParadox, describeShares } from "./personal-part";

type Found = Omit<StudyResults, "finding">;

function describeHeadline(found: Found): string[] {
  const {
    welfare,
    data: { words },
  } = found;
  const fixed = rowAt(welfare, HEADLINE_RANKER, "fixed");
  if (fixed?.status !== "ok") {
    const signs = describeSigns(found, HEADLINE_RANKER);
    if (signs.length > 0) return [...signs, describeShares(welfare, "fixed", words)];
    const numbers =
      fixed?.status === "weak"
        ? "The table is computed, but neither its sizes nor its signs should be relied on."
        : "The new rankers cannot be evaluated.";
    return [
      `These data do not show whether personalised rankings help or harm consumers. ${numbers}`,
      `Why: ${fixed?.reason}`,
    ];
  }
  const atFixedPrices = `At today's prices, replacing the default ranking with the most personalised one ${surplusPhrase(welfare, fixed, words)}.`;
  const repriced = repricedRow(welfare, HEADLINE_RANKER);
  if (!repriced) {
    const reason = rowAt(welfare, HEADLINE_RANKER, "constant-cost")?.reason;
    return [
      atFixedPrices,
      describeShares(welfare, "fixed", words),
      `The data do not show what happens once ${words.seller[1]} reprice. ${reason}`,
    ];
  }
  return [
    atFixedPrices,
    describeRepricing(found, repriced),
    describeShares(welfare, repriced.pricing, words),
    describeParadox(welfare, fixed, repriced),
  ];
}

export const CALIBRATED =
  "This market is simulated and calibrated to Kaye's result: it tests the method, and is no evidence for his claim.";

function describeTruth({ truth, data, isCalibrated }: Found): string[] {
  if (!truth) return [];
  const [fixed, repriced] = ["fixed", "cost-curve"].map((pricing) =>
    rowAt(truth.welfare, HEADLINE_RANKER, pricing),
  );
  const inTruth =
    fixed?.status === "ok" && repriced?.status === "ok"
      ? ` In truth, the most personalised ranker ${surplusPhrase(truth.welfare, fixed, data.words)} at fixed prices, and ${surplusPhrase(truth.welfare, repriced, data.words)} after repricing.`
      : "";
  const simulated =
    "This market is simulated: it tests the method, and is no evidence about real hotels.";
  return [(isCalibrated ? CALIBRATED : simulated) + inTruth];
}

function describeRepeats({ data }: Found): string[] {
  const repeats = LEVELS.filter((level) => data.levels[level].length === 0);
  if (repeats.length === 0) return [];
  return [
    `These rankers have no features of their own, and repeat the one before: ${repeats.map(labelOf).join(", ")}.` +
      (repeats.includes("personalized") && repeats.includes(HEADLINE_RANKER)
        ? " So none is personal, and the study shows only what a newly trained ranker does."
        : ""),
  ];
}

/** The result in plain words. It draws only on welfare rows whose status is `ok`. */
export function describeFinding(found: Found): string[] {
  const own = new Set(found.welfare.map(({ ranker }) => ranker));
  for (const name of ["baseline", ...LEVELS]) own.delete(name);
  return [
    ...describeHeadline(found),
    ...describeTruth(found),
    ...describeRepeats(found),
    ...describePolicies(found, [...own]),
    ...describeScope(found),
  ];
}
