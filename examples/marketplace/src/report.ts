import { cite } from "@twosided/core-math";
import { formatNumber, renderPage, type Block, type Section } from "@twosided/report";
import type { Effect } from "./effects";
import { describeFinding } from "./finding";
import { COMMISSION, HOTELS } from "./market";
import { PILOT_CONSUMERS } from "./platform";
import { DAILY_CONSUMERS } from "./season";
import { DELTA, MARKUP_LIMITS } from "./sellers";
import type { Study } from "./study";

const INTERVAL = { lower: "lower", upper: "upper" };

function privacyLabel(epsilon?: number | null): string {
  return epsilon ? `ε = ${epsilon}` : "no privacy";
}

function effectChart({ effects }: Study, of: Effect["of"], baseline: string): Block {
  const chart = effects
    .filter((effect) => effect.of === of)
    .map((effect) => ({
      ...effect,
      case: `Opening ${effect.opening}, ${privacyLabel(effect.epsilon)}`,
    }));
  return {
    chart,
    caption: `Consumers' surplus, sellers' profit and the platform's commission, against ${baseline} in the same market. Whiskers are 95% intervals, each of which holds on its own.`,
    kind: "dot",
    x: "estimate",
    y: "case",
    series: "ranker",
    panel: "party",
    ...INTERVAL,
    reference: 0,
    xLabel: "Change, %",
    height: 110 + 40 * new Set(chart.map((row) => row.case)).size,
  };
}

function markupChart({ markups, equilibrium, replicates }: Study): Block {
  const { markup, certified } = equilibrium;
  const line = `The grey line is the mean markup of sellers who know demand, $${formatNumber(markup, 0)}, in the ${certified} of ${replicates} markets whose equilibrium is certified.`;
  return {
    chart: markups
      .filter(({ ranker }) => ranker === "random")
      .map((row) => ({
        ...row,
        privacy: privacyLabel(row.epsilon),
        case: `Sellers open ${row.opening}`,
      })),
    caption: `The mean markup quoted under random order. Bands are 95% intervals. ${certified > 0 ? line : "No market's equilibrium is certified."}`,
    kind: "line",
    x: "day",
    y: "estimate",
    series: "privacy",
    panel: "case",
    ...INTERVAL,
    reference: certified > 0 ? markup : undefined,
    xLabel: "Day",
    yLabel: "Markup, $",
  };
}

function accountsTable({ accounts }: Study): Block {
  const dollars = {
    consumerSurplus: "Surplus",
    businessSurplus: "Business",
    leisureSurplus: "Leisure",
    profit: "Profit",
    platformRevenue: "Commission",
    markup: "Markup",
  };
  return {
    table: accounts.map((row) => ({ ...row, privacy: privacyLabel(row.epsilon) })),
    caption:
      "Dollars for each consumer, over the season and the markets. Surplus is net of search costs; Business and Leisure give it for a consumer of each kind.",
    columns: [
      { key: "opening", label: "Opening" },
      { key: "privacy", label: "Privacy" },
      { key: "ranker", label: "Ranking" },
      ...Object.entries(dollars).map(([key, label]) => ({ key, label, digits: 1 })),
    ],
  };
}

function method({ days, replicates }: Study): string[] {
  return [
    `Each of ${replicates} simulated markets has ${HOTELS} hotels, and ${DAILY_CONSUMERS} new consumers on each of ${days} days. A consumer travels on business or not, and with a family or not. She pays to click, more so down the list, and books at most one hotel. The platform takes ${100 * COMMISSION}% of the price.`,
    `Each seller learns her own markup for each kind of consumer, by privatePricing. She considers markups up to $${MARKUP_LIMITS.low} (she opens low) or up to $${MARKUP_LIMITS.high} (she opens high). No privacy is the same learner with negligible noise.`,
    `The platform ranks at random; by LambdaMART, trained once on ${formatNumber(PILOT_CONSUMERS)} searches in random order; or by the multi-purchase rule, which starts from the same searches and learns on, to earn the most commission.`,
    "Within a market, every scenario meets the same consumers and shocks. The accounts are expectations, given each consumer's profile, prices and list. Intervals are Student's, over markets.",
  ];
}

const LABELS = `ε is a seller's privacy budget: the smaller it is, the less her prices reveal about any consumer. A markup is how far a price lies above the one at which the seller breaks even. Sellers open low if they consider markups up to $${MARKUP_LIMITS.low}, and high if up to $${MARKUP_LIMITS.high}. LambdaMART ranks for clicks and bookings, and the multi-purchase rule for commission. Each change is a percentage of that side's own total.`;

const MISSPECIFIED = [
  "A seller fits a fixed logit in her own markup. True demand is not logit, and moves with her slot and with rivals' prices, which she does not see and which drift as they learn.",
  "The multi-purchase rule assumes that consumers read from the top, may buy several products, and ignore prices and rivals. These consumers see the whole list, compare, and book once. It is told that a consumer viewed as far as her lowest click.",
  "LambdaMART learns from markups of $20 to $120 and is never retrained, though sellers respond to it. It ranks for clicks and bookings, not for commission, so the two rules differ in aim as well as in method.",
  "Consumers infer nothing from a hotel's price or slot, though a learned ranking does say something of its hidden comfort.",
];

function guarantee({ privacy }: Study): Block[] {
  const totals = privacy.map(
    ({ epsilon, allSellers }) => `${formatNumber(allSellers, 2)} for ε = ${epsilon}`,
  );
  return [
    `It covers what one seller's prices to other people reveal about a consumer's profile and booking, at (ε, δ = ${DELTA.toExponential()}). All ${HOTELS} sellers learn from her, so together they spend ${totals.join(", ")}.`,
    {
      list: [
        "It does not hide her from the sellers or the platform, who see her profile. Nor does it stop price discrimination: her own price reflects that profile.",
        "It does not cover the platform. Both learned rules use the pilot's searches without noise. The multi-purchase rule also passes her clicks and booking into later lists, and through those into later prices, so under it the market as a whole has no guarantee.",
        "This simulation seeds the noise, to be repeatable. Seeded noise protects nobody.",
      ],
    },
  ];
}

export function renderReport(study: Study): string {
  const sections: Section[] = [
    {
      heading: "Finding",
      blocks: [
        { list: describeFinding(study.mainEffects) },
        { topic: "Labels", text: LABELS },
        `These intervals hold all at once, at 95%. Privacy's effects are averaged over ranking rules, and a rule's over privacy levels and openings. They describe this simulated market's first ${formatNumber(study.days * DAILY_CONSUMERS)} consumers, while sellers are still learning.`,
      ],
    },
    {
      heading: "What privacy changes",
      blocks: [effectChart(study, "privacy", "no privacy"), markupChart(study)],
    },
    {
      heading: "What each ranking rule changes",
      blocks: [effectChart(study, "ranking", "random order")],
    },
    { heading: "Method", blocks: [...method(study), cite(study).sentence] },
    { heading: "Where the models are wrong", blocks: [{ list: MISSPECIFIED }] },
    { heading: "What the privacy guarantee covers", blocks: guarantee(study) },
    { heading: "The accounts", blocks: [accountsTable(study)] },
  ];
  return renderPage({ title: "Privacy and ranking in a marketplace", sections });
}
