import { sum } from "@twosided/core-math";
import { formatNumber, type Block, type MarkedCell, type Section } from "@twosided/report";
import {
  BANDS,
  inCurrency,
  labelOf,
  ofRevenue,
  percent,
  PRICING_LABELS,
  revenueName,
  rowAt,
  type Explanation,
  type Verdict,
} from "@twosided/study/internal";
import { HEADLINE_RANKER } from "../policies/policy";
import type { StudyResults } from "../study";

const STEP_LABELS: Record<string, string> = {
  features: "A new ranker, no personal data",
  query: "+ the search",
  personalized: "+ the consumer",
  "most-personalized": "+ her past purchases",
};
const PERSONALISATION = "Personalisation, all levels";

const SURPLUS_COLUMNS = {
  matches: "Matches",
  searchCost: "Search cost",
  beliefs: "Beliefs",
  atFixedPrices: "At fixed prices",
  prices: "Prices",
  total: "Total",
};
type Part = keyof typeof SURPLUS_COLUMNS;

function statusOf(rows: Pick<Verdict, "status">[]): Verdict["status"] {
  return rows.every(({ status }) => status === "ok") ? "ok" : "weak";
}

function surplusBlocks(
  { welfare, data }: StudyResults,
  { pricing, surplus }: Explanation,
): Block[] {
  const parts = (Object.keys(SURPLUS_COLUMNS) as Part[]).filter((key) => surplus[0][key] !== null);
  const share = (steps: typeof surplus, key: Part): number =>
    ofRevenue(welfare, pricing ?? "fixed", sum(steps.map((step) => step[key] ?? NaN)));
  const lines = [
    ...surplus.map((step) => ({ label: STEP_LABELS[step.ranker], steps: [step] })),
    { label: PERSONALISATION, steps: surplus.slice(1) },
    { label: "The whole change", steps: surplus },
  ];
  const unit = `% of ${revenueName(data.words)}`;
  return [
    `Each step adds to the one above it. Matches and search cost are measured with prices and beliefs as they are today. Then consumers learn what a slot now signals, and then ${data.words.seller[1]} reprice. The welfare tables count search cost after those steps, so theirs differs. A positive number is a gain to consumers, so a positive search cost is one that they save.`,
    {
      name: "surplus-parts",
      chart: [lines[0], lines[surplus.length]].flatMap(({ label, steps }) =>
        parts
          .filter((key) => key !== "atFixedPrices")
          .map((key) => ({
            label,
            status: statusOf(steps),
            part: SURPLUS_COLUMNS[key],
            gain: 100 * share(steps, key),
          })),
      ),
      kind: "bar",
      x: "gain",
      y: "part",
      panel: "label",
      xLabel: `Change in consumer surplus, ${unit}`,
      height: 230,
      caption:
        "What the change of ranker does to consumers, and what personal data add to that. Above zero is a gain.",
    },
    {
      name: "surplus-parts",
      caption: `The parts of the change in consumer surplus, ${unit}. ${PRICING_LABELS[pricing ?? "fixed"]}.`,
      table: lines.map(({ label, steps }) => ({
        Step: label,
        ...Object.fromEntries(
          parts.map((key) => [
            SURPLUS_COLUMNS[key],
            { value: percent(share(steps, key)), status: statusOf(steps) },
          ]),
        ),
      })),
    },
  ];
}

function priceBlocks({ data }: StudyResults, { prices }: Explanation): Block[] {
  if (prices.length === 0) return [];
  const [seller] = data.words.seller;
  const lines = [
    { label: STEP_LABELS[prices[0].ranker], steps: prices.slice(0, 1) },
    { label: PERSONALISATION, steps: prices.slice(1) },
    { label: "The whole change", steps: prices },
  ];
  return [
    `A ranker's weight on price is the percent by which a 1% cut in price raises a ${seller}'s odds of taking a slot. Where it falls, a cut buys less rank, and prices rise. A ranker also shows each ${seller} to another audience. That part is what prices would do if the new lists kept today's weight on price.`,
    {
      name: "price-parts",
      caption:
        "The parts of the mean change in price. The weight's part is what the audience's leaves of the total, so it holds the noise of both. Do not read a sign into a few tenths of a point.",
      table: lines.map(({ label, steps }) => {
        const ends = [steps[0].weightBefore, steps[steps.length - 1].weightAfter];
        const cell = (value: string): MarkedCell => ({ value, status: statusOf(steps) });
        const added = (key: "weight" | "audience" | "total"): MarkedCell =>
          cell(percent(sum(steps.map((step) => step[key]))));
        return {
          Step: label,
          "Weight on price": cell(ends.map((weight) => formatNumber(weight, 2)).join(" to ")),
          "From the weight": added("weight"),
          "From the audience": added("audience"),
          Total: added("total"),
        };
      }),
    },
  ];
}

function bandBlocks({ byGroup, welfare, data }: StudyResults, { pricing }: Explanation): Block[] {
  if (!byGroup.some(({ group }) => group === BANDS[0])) return [];
  const pricings = pricing ? ["fixed", pricing] : ["fixed"];
  const rowOf = (
    group: string | null,
    at: string,
  ): (typeof byGroup | typeof welfare)[0] | undefined =>
    group === null
      ? rowAt(welfare, HEADLINE_RANKER, at)
      : byGroup.find(
          (row) => row.group === group && row.ranker === HEADLINE_RANKER && row.pricing === at,
        );
  const table = [...BANDS, null].map((group) => {
    const rows = pricings.flatMap((at) => rowOf(group, at) ?? []);
    const cells = rows.flatMap(
      ({ pricing: at, consumerSurplusChange: change, intervals, status }) => {
        const share = (amount: number | null): string => percent(ofRevenue(welfare, at, amount));
        const interval = intervals?.consumerSurplusChange;
        const range = interval ? ` (${share(interval.lower)} to ${share(interval.upper)})` : "";
        const heading = at === "fixed" ? "Fixed prices" : "Repriced";
        return [
          [
            inCurrency(`${heading}, money`, data.words),
            { value: formatNumber(change ?? NaN, 0), status },
          ],
          [`${heading}, share`, { value: share(change) + range, status }],
        ];
      },
    );
    return { Consumers: group ?? "All", ...Object.fromEntries(cells) };
  });
  return [
    "Surplus in money counts most for those who care least about price, so the total can hide what happens to the others. These are thirds of the searches, by the sensitivity to price that their traits predict. Consumers also differ within each third, in ways that the log does not show.",
    {
      name: "surplus-by-sensitivity",
      caption: `Change in surplus under "${labelOf(HEADLINE_RANKER)}", in money and as a share of all ${revenueName(data.words)}. Brackets hold 90% intervals.`,
      table,
    },
  ];
}

/** The main causes, for the report's first screen. It has none to give if any part is weak. */
export function describeWhy({ why, welfare }: StudyResults): string | undefined {
  if (!why?.pricing || statusOf([...why.surplus, ...why.prices]) !== "ok") return undefined;
  const { pricing, surplus, prices } = why;
  const part = (steps: typeof surplus, key: Part): string => {
    const share = ofRevenue(welfare, pricing, sum(steps.map((step) => step[key] ?? NaN)));
    return `${share < 0 ? "a loss" : "a gain"} of ${percent(Math.abs(share))}`;
  };
  const before = prices[0].weightBefore;
  const after = prices[prices.length - 1].weightAfter;
  const [weight, audience] = (["weight", "audience"] as const).map((key) =>
    Math.abs(sum(prices.map((step) => step[key]))),
  );
  const cause =
    weight > audience
      ? `The new ranking weighs price ${after < before ? "less, so a cut in price buys less" : "more, so a cut in price buys more"} rank than today.`
      : "Prices answer more to whom each seller is now shown than to the ranking's weight on price.";
  return `${cause} For consumers, the new lists are ${part(surplus, "atFixedPrices")}, and the new prices ${part(surplus, "prices")}. Of the total, personalisation accounts for ${part(surplus.slice(1), "total")}.`;
}

/** The parts of the headline's changes in surplus and in prices, and who gains among consumers. */
export function whySections(results: StudyResults): Section[] {
  const { why } = results;
  if (!why) return [];
  const reason = [...why.surplus, ...why.prices].findLast((step) => step.reason)?.reason;
  const blocks = [
    ...surplusBlocks(results, why),
    ...priceBlocks(results, why),
    ...bandBlocks(results, why),
    ...(reason ? [`Why some rows are weak: ${reason}`] : []),
  ];
  return [{ heading: "Why surplus and prices change", blocks }];
}
