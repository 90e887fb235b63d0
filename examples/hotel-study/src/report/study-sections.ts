import type { Block, MarkedCell, Section } from "@twosided/report";
import {
  capitalised,
  percent,
  PRICING_LABELS,
  profitName,
  revenueName,
  sentencesOf,
  type Verdict,
  type Words,
} from "@twosided/study/internal";
import type { PolicyRow } from "../policies/policy";
import type { PriceTuning } from "../policies/price-tuning";
import type { Outcome, Studies } from "../policies/run";
import { mapBlocks, mapIntroduction } from "./map-section";

const SIDE_KEYS = ["surplusChange", "profitChange", "platformRevenueChange"] as const;
type Side = (typeof SIDE_KEYS)[number];

function sideLabels(words: Words): Record<Side, string> {
  return {
    surplusChange: "Consumer surplus",
    profitChange: capitalised(profitName(words)),
    platformRevenueChange: "Platform revenue",
  };
}

function doubts(rows: Verdict[]): string[] {
  const sentences = [...new Set(rows.flatMap(({ reason }) => sentencesOf(reason)))];
  return sentences.length > 0 ? [`Why some rows are weak: ${sentences.join(" ")}`] : [];
}

/** @param labels the leading cells of a row, by their headings */
function changeTable<Row extends PolicyRow>(
  { name, title }: { name: string; title: string },
  rows: Row[],
  words: Words,
  labels: (row: Row) => object,
): Block {
  const sides = sideLabels(words);
  return {
    name,
    caption: `${title} Each change is against the default ranking, as a share of ${revenueName(words)}. A ± is one simulation error.`,
    table: rows.map((row) => {
      const cell = (value: string): MarkedCell => ({ value, status: row.status });
      return {
        ...labels(row),
        [sides.surplusChange]: cell(
          `${percent(row.surplusChange, 2)} ± ${percent(row.surplusSimulationError, 2)}`,
        ),
        [sides.profitChange]: cell(percent(row.profitChange, 2)),
        [sides.platformRevenueChange]: cell(percent(row.platformRevenueChange, 2)),
      };
    }),
  };
}

function policyBlocks(name: string, title: string, rows: PolicyRow[], words: Words): Block[] {
  const sides = sideLabels(words);
  const chart = rows.flatMap((row) =>
    SIDE_KEYS.map((key) => ({
      policy: row.policy,
      status: row.status,
      pricing: PRICING_LABELS[row.pricing],
      side: sides[key],
      change: 100 * row[key],
    })),
  );
  return [
    {
      name,
      chart,
      kind: "bar",
      x: "change",
      y: "policy",
      series: "side",
      panel: "pricing",
      xLabel: `Change, % of ${revenueName(words)}`,
      height: 290,
      caption: `${title} Each bar is a change against the default ranking.`,
    },
    changeTable({ name, title }, rows, words, ({ policy, pricing }) => ({
      Policy: policy,
      Pricing: PRICING_LABELS[pricing],
    })),
    ...doubts(rows),
  ];
}

function tuningBlocks({ rows, best }: PriceTuning, words: Words): Block[] {
  const sides = sideLabels(words);
  const objectives: Record<string, string> = {
    consumerSurplusChange: "Consumers",
    profitChange: capitalised(words.seller[1]),
    platformRevenueChange: "The platform",
  };
  const point = (row: PriceTuning["rows"][number], key: Side): object => ({
    alpha: row.alpha,
    status: row.status,
    side: sides[key],
    surplus: 100 * row.surplusChange,
    change: 100 * row[key],
  });
  return [
    {
      name: "price-tuning",
      chart: SIDE_KEYS.flatMap((key) => rows.map((row) => point(row, key))),
      kind: "line",
      x: "alpha",
      y: "change",
      series: "side",
      xLabel: "α, the weight on price",
      yLabel: `Change, % of ${revenueName(words)}`,
      reference: 0,
      caption:
        "Each side's change against the default ranking, as the ranker is made α times as sensitive to price.",
    },
    {
      name: "price-tuning-frontier",
      chart: SIDE_KEYS.slice(1).flatMap((key) => rows.map((row) => point(row, key))),
      kind: "line",
      x: "surplus",
      y: "change",
      panel: "side",
      xLabel: `Change in consumer surplus, % of ${revenueName(words)}`,
      yLabel: `Change, % of ${revenueName(words)}`,
      reference: 0,
      caption: `The frontier: the changes for ${words.seller[1]} and the platform against that for consumers, as the weight on price, α, runs over its values.`,
    },
    changeTable(
      {
        name: "price-tuning",
        title:
          "The ranker made α times as sensitive to price. An α is efficient if no other is as good for every side, and better for one.",
      },
      rows,
      words,
      ({ alpha, efficient }) => ({
        α: alpha,
        Efficient: efficient ? "yes" : "no",
      }),
    ),
    "The best α for each side is chosen on those draws, and measured here on new ones.",
    changeTable(
      { name: "price-tuning-best", title: "The best weight on price, α, for each side." },
      best,
      words,
      ({ objective, alpha }) => ({
        "Best for": objectives[objective],
        α: alpha,
      }),
    ),
    ...doubts([...rows, ...best]),
  ];
}

function section<Result extends object>(
  heading: string,
  introduction: string,
  outcome: Outcome<Result> | undefined,
  blocks: (result: Result) => Block[],
): Section[] {
  if (!outcome) return [];
  if ("unidentified" in outcome)
    return [{ heading, blocks: [`Status: unidentified. ${outcome.unidentified}`] }];
  return [{ heading, blocks: [introduction, ...blocks(outcome)] }];
}

/** A section for each further study that was run. A ± is a simulation error. */
export function studySections(
  { priceTuning, transparency, coRanking, paradoxMap }: Studies,
  words: Words,
): Section[] {
  const [product] = words.product;
  return [
    section(
      "Price-tuned ranking",
      `The most personalised ranker is made α times as sensitive to price, and ${words.seller[1]} reprice.`,
      priceTuning,
      (tuning) => tuningBlocks(tuning, words),
    ),
    section(
      "Price transparency",
      `Each ${product}'s fees are shown on the list. Consumers already expect the usual fee, so they learn only how its own differs from that.`,
      transparency,
      ({ rows }) =>
        policyBlocks("transparency", "With and without fees shown on the list.", rows, words),
    ),
    section(
      "Co-ranking substitutes",
      `The most personalised ranker lists each ${product} beside its two closest substitutes, or away from them.`,
      coRanking,
      ({ rows }) =>
        policyBlocks("co-ranking", "With substitutes listed together or apart.", rows, words),
    ),
    section(
      "Where the paradox holds",
      paradoxMap ? mapIntroduction(paradoxMap) : "",
      paradoxMap,
      (map) => [...mapBlocks(map), ...doubts(map.rows)],
    ),
  ].flat();
}
