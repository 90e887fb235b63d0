import type { StudyRow } from "@twosided/study";
import { direction, rowAt, surplusPhrase, type Words } from "@twosided/study/internal";
import { HEADLINE_RANKER, IMPERSONAL_RANKER } from "../policies/policy";

/**
 * The most personalised ranker's row, with its change in surplus taken against the ranker that has no
 * personal data. Where the gap has no interval of its own, the two rows' errors add, which errs on the wide side.
 */
function personalPart(welfare: StudyRow[], pricing: string): StudyRow | undefined {
  const [own, plain] = [HEADLINE_RANKER, IMPERSONAL_RANKER].map((ranker) =>
    rowAt(welfare, ranker, pricing),
  );
  if (own?.status !== "ok" || plain?.status !== "ok") return undefined;
  const [a, b] = [own, plain].map((row) => row.intervals?.consumerSurplusChange);
  const widest =
    a && b
      ? { lower: a.lower - b.upper, upper: a.upper - b.lower, stdError: a.stdError + b.stdError }
      : null;
  const errorOf = (row: StudyRow): number => row.simulationError?.consumerSurplusChange ?? 0;
  return {
    ...own,
    consumerSurplusChange: Number(own.consumerSurplusChange) - Number(plain.consumerSurplusChange),
    simulationError: own.simulationError && {
      ...own.simulationError,
      consumerSurplusChange: errorOf(own) + errorOf(plain),
    },
    intervals: own.intervals && {
      ...own.intervals,
      consumerSurplusChange: own.surplusOverFirst ?? widest,
    },
  };
}

/** How much of the headline is a change of ranker, and how much is personalisation. */
export function describeShares(welfare: StudyRow[], pricing: string, words: Words): string {
  const [fixed, repriced] = ["fixed", pricing].map((one) => personalPart(welfare, one));
  const plain = rowAt(welfare, IMPERSONAL_RANKER, pricing);
  if (!fixed || !repriced || !plain)
    return "The data do not show how much of that is personalisation, and how much only a change of ranker.";
  const phrase = (row: StudyRow): string => surplusPhrase(welfare, row, words);
  if (pricing === "fixed")
    return `A new ranker with no personal data ${phrase(plain)}. Personalising it ${phrase(fixed)}.`;
  return `After repricing, a new ranker with no personal data ${phrase(plain)}. Personalising it ${phrase(fixed)} at today's prices, and ${phrase(repriced)} after repricing.`;
}

const PARADOX = "the personalisation paradox, a gain to consumers that repricing turns into a loss";

/** The paradox is named only if personalisation's own part shows it too. */
export function describeParadox(welfare: StudyRow[], fixed: StudyRow, repriced: StudyRow): string {
  const signsOf = (rows: (StudyRow | undefined)[]): number[] =>
    rows.map((row) => (row ? direction(row) : 0));
  const [before, after] = signsOf([fixed, repriced]);
  const [ownBefore, ownAfter] = signsOf(
    [fixed, repriced].map(({ pricing }) => personalPart(welfare, pricing)),
  );
  const isOwn = ownBefore > 0 && ownAfter < 0;
  if (before > 0 && after < 0)
    return isOwn
      ? `This is ${PARADOX}.`
      : "So repricing turns a gain to consumers into a loss, but the data do not show that personalisation is the cause.";
  if (isOwn)
    return `So personalisation's own part shows ${PARADOX}, though the whole change of ranking does not clearly do so.`;
  if (before < 0 || after > 0) return `So ${PARADOX}, does not appear in this market.`;
  return `That neither shows nor rules out ${PARADOX}.`;
}
