import { formatNumber, type Block, type Section } from "@twosided/report";
import type { Words } from "../config/schema";
import type { PositionEffects } from "../demand/position";
import type { MarketplaceResults } from "../results";
import { count, inProse, statusNote } from "./labels";
import { restingOn } from "./statuses";
import { capitalised } from "./words";

/** A slot that is seen less often has too noisy a rate to draw. */
const FEWEST_SHOWN = 30;
const CRITICAL_VALUE = 1.96;

function rateChart({ slots }: PositionEffects, { purchase: [purchase] }: Words): Block {
  const rates = { Click: "clickRate", [capitalised(purchase)]: "purchaseRate" } as const;
  const chart = Object.entries(rates).flatMap(([outcome, key]) =>
    slots
      .filter(({ shown }) => shown >= FEWEST_SHOWN)
      .map(({ slot, shown, [key]: rate }) => {
        const margin = CRITICAL_VALUE * Math.sqrt((rate * (1 - rate)) / shown);
        const lower = Math.max(rate - margin, 0);
        const upper = Math.min(rate + margin, 1);
        return { outcome, slot, rate: 100 * rate, lower: 100 * lower, upper: 100 * upper };
      }),
  );
  return {
    name: "position-effects",
    chart,
    kind: "line",
    x: "slot",
    y: "rate",
    series: "outcome",
    lower: "lower",
    upper: "upper",
    xLabel: "Slot",
    yLabel: "Chance (%)",
    reference: 0,
    height: 280,
    caption: `The chance of a click and of a ${purchase} in random order, for the slots shown at least ${FEWEST_SHOWN} times. Bands are 95% intervals. Short lists add to the top slots' rates.`,
  };
}

function slopeTable({ effects }: PositionEffects, { purchase: [purchase] }: Words): Block {
  return {
    name: "position-effects",
    table: effects.map(({ outcome, estimate, stdError }) => ({
      outcome: capitalised(outcome.replace("purchase", () => purchase)),
      estimate: 100 * (estimate ?? NaN),
      stdError: 100 * (stdError ?? NaN),
      note: Math.abs(estimate) > CRITICAL_VALUE * stdError ? "" : "not clearly different from 0",
    })),
    columns: [
      { key: "outcome", label: "Chance of" },
      { key: "estimate", label: "Change, in points", digits: 3 },
      { key: "stdError", label: "Standard error", digits: 3 },
      { key: "note", label: "" },
    ],
    caption:
      "The effect of one slot further down, in percentage points. The first two compare the slots of one search.",
  };
}

function conclusionOf({ preferred, pValues, status }: PositionEffects["test"]): string {
  const lead = status === "ok" ? "The log" : "For what this test is worth, the log";
  if (preferred === "cost-and-beliefs") return `${lead} favours search cost and beliefs.`;
  if (preferred === "cost-only")
    return `${lead} favours search cost alone. The study's model has beliefs too, so doubt its split of surplus between search cost and choice.`;
  return Number(pValues?.costOnly) < 0.05
    ? `${lead} rejects both accounts.`
    : "The log cannot tell the two accounts apart. That beliefs play a part is an assumption here.";
}

function testBlocks({ test }: PositionEffects, { product: [product] }: Words): Block[] {
  const question = `A low slot may deter a click because the click costs more, or also because consumers believe that a ${product} ranked low is worse in ways that the list does not show.`;
  const { weight, pValues, searches = 0 } = test;
  if (!weight || !pValues) return [`${question} That cannot be tested here. ${test.reason}`];
  const [estimate, error] = [weight.estimate, weight.stdError].map((x) => formatNumber(x, 2));
  const source =
    test.identifiedBy === "displacement"
      ? " Gaps in the lists tell the two apart, since cost follows the slot and beliefs the rank."
      : "";
  return [
    `${question}${source} In ${count(searches)} searches, consumers give the rank's signal a weight of ${inProse(estimate, test)}, with a standard error of ${error}. ${conclusionOf(test)}`,
    ...statusNote(test),
    {
      name: "position-accounts",
      table: restingOn(test, [
        { account: "Search cost alone", weight: 0, pValue: pValues.costOnly },
        { account: "Search cost and beliefs", weight: 1, pValue: pValues.costAndBeliefs },
      ]),
      columns: [
        { key: "account", label: "Account" },
        { key: "weight", label: "Weight on the signal", exact: true },
        { key: "pValue", label: "p-value", digits: 3 },
      ],
      caption: "A p-value under 0.05 rejects the account.",
    },
  ];
}

export function positionSection({ positionEffects: found, data }: MarketplaceResults): Section {
  const heading = "Position effects";
  if (!found) return { heading, blocks: [] };
  const { words } = data;
  return {
    heading,
    blocks: [
      `In ${count(found.searches)} searches chance alone decided the order, so a slot's effect on them needs no model. If the log leaves out searches without a click, these chances are those of searches with one.`,
      rateChart(found, words),
      slopeTable(found, words),
      ...testBlocks(found, words),
    ],
  };
}
