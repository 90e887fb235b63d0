import { isScenario } from "../evaluate/rows";
import { countMarkets, labelOf, percent } from "../report/labels";
import { doubtsFrom } from "../step";
import {
  DESIGNED,
  NAIVE,
  type ConstraintRow,
  type DesignRow,
  type Ends,
  type RankingDesign,
} from "./results";
import { OUTCOMES, type Outcome } from "./schema";
import type { Values } from "./weights";

type Found = Omit<RankingDesign, "finding">;

const OUTCOME_NAMES: Record<ConstraintRow["outcome"], string> = {
  consumerSurplus: "consumer surplus",
  profit: "sellers' profit",
  platformRevenue: "platform revenue",
  revenue: "revenue",
  quantity: "units sold",
  classProfit: "the profit of each class of sellers",
};

export function signed(fraction: number | null): string {
  if (fraction === null) return "unknown";
  const size = Math.abs(fraction);
  if (size < 0.00005) return percent(0);
  return `${fraction > 0 ? "+" : "−"}${percent(size, size < 0.001 ? 2 : 1)}`;
}

export function withEnds(estimate: number | null, ends: Ends | null, gap = " "): string {
  return `${signed(estimate)}${ends ? `${gap}(${signed(ends.lower)} to ${signed(ends.upper)})` : ""}`;
}

export function constraintName({ outcome, class: name }: ConstraintRow): string {
  if (name === null) return OUTCOME_NAMES[outcome];
  return name === "all" ? "the profit of all sellers, as one class" : `the profit of class ${name}`;
}

function listValues(values: Values): string {
  return Object.entries(values)
    .map(([name, value]) => `${name} = ${value}`)
    .join(", ");
}

function listFailed(failed: ConstraintRow[]): string {
  const parts = failed.map(
    (row) =>
      `${constraintName(row)} changes by ${withEnds(row.estimate, row.interval)}, where ${signed(row.atLeast)} is the least allowed`,
  );
  return parts.join("; ");
}

export function describeFailed(failed: ConstraintRow[]): string | false {
  return failed.length > 0 && `Measured afresh, it misses a constraint: ${listFailed(failed)}.`;
}

function describeGoal({ goal: { maximise, atLeast } }: Found): string {
  const aims = OUTCOMES.filter((name) => maximise[name]).map(
    (name) => `${maximise[name] === 1 ? "" : `${maximise[name]} × `}${OUTCOME_NAMES[name]}`,
  );
  const bounds = Object.entries(atLeast).flatMap(([name, least]) =>
    least === undefined
      ? []
      : `${OUTCOME_NAMES[name as Outcome]} ${least === 0 ? "no lower" : `changing by ${signed(least)} or more`}`,
  );
  return `The goal is the most ${aims.join(" plus ")} once sellers have repriced${bounds.length > 0 ? `, with ${bounds.join(", and ")}` : ""}.`;
}

function describeSides(row: DesignRow): string {
  const change = (name: Outcome): string => withEnds(row[name], row.intervals[name]);
  return `consumer surplus by ${change("consumerSurplus")} of revenue, sellers' profit by ${change("profit")} and platform revenue by ${change("platformRevenue")}`;
}

/** Consumer surplus alone is among the sides already, in the same unit. */
function describeObjective({ goal: { maximise } }: Found, own: DesignRow): string | false {
  const aims = OUTCOMES.filter((name) => maximise[name]);
  if (aims.length === 1 && maximise.consumerSurplus === 1) return false;
  const units = doubtsFrom(
    aims.some((name) => name !== "quantity") && "money as a share of today's revenue",
    aims.includes("quantity") && "units as a share of today's",
  );
  return `On the objective it gives ${signed(own.objective)}, counting ${units.join(" and ")}.`;
}

function describeUnsure({ constraints }: Found): string | false {
  const unsure = constraints.filter(
    ({ ranker, holds, interval, atLeast }) =>
      ranker === DESIGNED && holds && interval && interval.lower < atLeast,
  );
  return (
    unsure.length > 0 &&
    `These meet their constraint, but their interval reaches below it: ${unsure.map(constraintName).join("; ")}.`
  );
}

function describeIdle({ frontier, policy }: Found): string | false {
  const isIdle = frontier.every((row) => !row.values || OUTCOMES.every((name) => !row[name]));
  const advice = policy?.paidRank ? " No seller bids, so try higher strengths." : "";
  return isIdle && `No ranker that was tried changes anything.${advice}`;
}

function describeNaive({ ignoringRepricing: naive, rows, constraints, pricing }: Found): string {
  const [fixed, repriced] = (["fixed", pricing] as const).map((one) =>
    rows.find(isScenario({ ranker: NAIVE, pricing: one })),
  );
  if (!naive || !fixed || !repriced)
    return "At today's prices, no ranker that was tried meets the constraints.";
  const failed = constraints.filter(({ ranker, holds }) => ranker === NAIVE && !holds);
  return doubtsFrom(
    `A designer who ignored repricing would choose ${listValues(naive.values)}, and expect ${signed(fixed.objective)} on the objective.`,
    `Once sellers reprice it gives ${signed(repriced.objective)}${naive.cost === null ? "" : `, which is ${percent(Math.abs(naive.cost)).replace("%", "")} points ${naive.cost < 0 ? "more" : "less"} than the design`}.`,
    failed.length > 0 && `It then misses a constraint: ${listFailed(failed)}.`,
    repriced.status !== "ok" && `That result is ${repriced.status}. ${repriced.reason}`,
  ).join(" ");
}

function describeRivals({ rows, pricing, frontier: [today] }: Found, own: DesignRow): string[] {
  const better = rows.filter(
    (row) =>
      row.pricing === pricing &&
      row.ranker !== NAIVE &&
      row.meetsConstraints &&
      (row.objective ?? 0) > (own.objective ?? 0),
  );
  return doubtsFrom(
    today.meetsConstraints &&
      (own.objective ?? 0) <= 0 &&
      "It does no better than today's ranking, so keep that, or search another family.",
    better.length > 0 &&
      `These meet the constraints and do better than the design: ${better.map(({ ranker }) => labelOf(ranker)).join(", ")}.`,
  );
}

function describeMarkets({ markets: { chosenOn, reportedOn }, rows }: Found): string {
  const where = reportedOn.includes(chosenOn[0])
    ? `There are too few markets to hold some back, so the figures are from the same ${countMarkets(chosenOn.length).replace("one ", "")} as the choice, with other simulated consumers.`
    : `Rankers were tried on ${countMarkets(chosenOn.length)}, and the figures are from ${reportedOn.length} others.`;
  const hasIntervals = rows.some(({ intervals }) => intervals.consumerSurplus);
  return hasIntervals ? `${where} Brackets hold 90% intervals.` : where;
}

export function describeDesign(found: Found): string[] {
  const { goal, values, atBounds, rows, pricing, status, reason } = found;
  const own = rows.find(isScenario({ ranker: DESIGNED, pricing }));
  const chosen =
    values && own
      ? doubtsFrom(
          status !== "ok" && `The design is ${status}. ${reason}`,
          `The best ranker that was found has ${listValues(values)}. It changes ${describeSides(own)}.`,
          describeObjective(found, own),
          !!own.meanBid && `Sellers pay an extra commission of ${percent(own.meanBid)} on average.`,
          describeUnsure(found),
          describeIdle(found),
          ...describeRivals(found, own),
          atBounds.length > 0 &&
            `These ended at an end of their range, so a wider one may do better: ${atBounds.join(", ")}.`,
        )
      : doubtsFrom(
          `${reason} The frontier shows what the family can reach. Loosen a constraint, or widen a range.`,
          goal.caution > 0 &&
            `Each constraint had to be cleared by ${goal.caution} standard errors. The option "caution" sets that margin.`,
        );
  return [describeGoal(found), ...chosen, describeNaive(found), describeMarkets(found)];
}
