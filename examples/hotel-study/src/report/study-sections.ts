import type { Block, Section } from "@twosided/report";
import {
  capitalised,
  percent,
  PRICING_LABELS,
  profitName,
  revenueName,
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
  return [
    ...new Set(rows.flatMap(({ reason }) => (reason ? `Rows that are not ok: ${reason}` : []))),
  ];
}

/** @param labels the leading cells of a row, by their headings */
function changeTable<Row extends PolicyRow>(
  name: string,
  rows: Row[],
  words: Words,
  labels: (row: Row) => object,
): Block {
  const sides = sideLabels(words);
  return {
    name,
    caption: `Changes against the default ranking, as shares of ${revenueName(words)}`,
    table: rows.map((row) => ({
      ...labels(row),
      [sides.surplusChange]: `${percent(row.surplusChange, 2)} ± ${percent(row.surplusSimulationError, 2)}`,
      [sides.profitChange]: percent(row.profitChange, 2),
      [sides.platformRevenueChange]: percent(row.platformRevenueChange, 2),
      Status: row.status,
    })),
  };
}

function policyBlocks(name: string, rows: PolicyRow[], words: Words): Block[] {
  const sides = sideLabels(words);
  const chart = rows.flatMap((row) =>
    SIDE_KEYS.map((key) => ({
      policy: row.policy,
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
    },
    changeTable(name, rows, words, ({ policy, pricing }) => ({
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
      caption: `The frontier: what ${words.seller[1]} and the platform get for each gain to consumers, as α runs over its values`,
    },
    changeTable("price-tuning", rows, words, ({ alpha, efficient }) => ({
      α: alpha,
      Efficient: efficient ? "yes" : "no",
    })),
    "The best α for each side is chosen on those draws, and measured here on new ones.",
    changeTable("price-tuning-best", best, words, ({ objective, alpha }) => ({
      "Best for": objectives[objective],
      α: alpha,
    })),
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
      `The most personalised ranker is made α times as sensitive to price, and ${words.seller[1]} reprice. A ± is one simulation error.`,
      priceTuning,
      (tuning) => tuningBlocks(tuning, words),
    ),
    section(
      "Price transparency",
      `Each ${product}'s fees are shown on the list. Consumers already expect the usual fee, so they learn only how its own differs from that.`,
      transparency,
      ({ rows }) => policyBlocks("transparency", rows, words),
    ),
    section(
      "Co-ranking substitutes",
      `The most personalised ranker lists each ${product} beside its two closest substitutes, or away from them.`,
      coRanking,
      ({ rows }) => policyBlocks("co-ranking", rows, words),
    ),
    section(
      "Where the paradox holds",
      paradoxMap ? mapIntroduction(paradoxMap) : "",
      paradoxMap,
      (map) => [...mapBlocks(map), ...doubts(map.rows)],
    ),
  ].flat();
}
