import type { Estimate } from "@twosided/core-math";
import type { QualityRow } from "@twosided/learning-to-rank";
import { formatNumber, withStatus, type Block, type Section } from "@twosided/report";
import { NO_RANKERS } from "../ranking/trained";
import type { MarketplaceResults } from "../results";
import type { Verdict } from "../step";
import { count, inProse, labelOf, statusNote } from "./labels";

const MODEL_LABELS: Record<string, string> = {
  random: "Random order",
  trees: "Trees",
  platform: "Trees, recalibrated",
};

type Quality = NonNullable<MarketplaceResults["rankers"]["quality"]>;
type Reading = Partial<Pick<Quality[number], "labels" | "assumption">>;

/** What a caption adds if its figure rests on weighted clicks. All of a table's rows are read alike. */
function correctionNote([first]: (QualityRow & Reading)[]): string {
  if (first?.labels !== "corrected for position") return "";
  return ` These are corrected for position: a click counts for more in a slot that is seldom seen. So they cannot be compared with figures from raw clicks. The correction rests on an assumption. ${first.assumption}`;
}

function qualityTable(name: string, quality: QualityRow[], losses: Record<string, string>): Block {
  return {
    name,
    table: quality.map((row) => ({ ...row, model: MODEL_LABELS[row.model] ?? labelOf(row.model) })),
    columns: [
      { key: "model", label: "Ranker" },
      ...Object.entries(losses).map(([key, label]) => ({ key, label, digits: 3 })),
    ],
    caption: `Each loss is 1 less a measure of how well the ranker orders searches that it was not trained on. Lower is better.${correctionNote(quality)}`,
  };
}

const ORDER_LOSSES = { ndcgLoss: "NDCG loss", concordanceLoss: "Concordance loss" };

function describeSlope({ estimate, stdError }: Estimate, step: Verdict): string {
  const [slope, error] = [estimate, stdError].map((value) => formatNumber(value, 2));
  return `The score's slope in log price is ${inProse(slope, step)}, with a standard error of ${error}, in units of the ranking's noise. So a price 1% higher changes the odds of ranking above a rival by about ${slope}%.`;
}

export function platformSection({ platform }: MarketplaceResults): Section {
  const { slots, quality, priceSlope, searches = 0 } = platform;
  const blocks: Block[] = statusNote(platform);
  if (slots && quality) {
    blocks.push(
      `LambdaMART learns the order shown in ${count(searches)} searches. A sequential logit then measures how closely each slot follows its scores.`,
      ...(priceSlope ? [describeSlope(priceSlope, platform)] : []),
      qualityTable("platform-quality", quality, ORDER_LOSSES),
      {
        name: "slot-coefficients",
        chart: slots.map(({ slot, estimate, stdError }) => ({
          slot,
          estimate,
          lower: estimate - 1.96 * stdError,
          upper: estimate + 1.96 * stdError,
        })),
        kind: "line",
        x: "slot",
        y: "estimate",
        lower: "lower",
        upper: "upper",
        xLabel: "Slot",
        yLabel: "Coefficient",
        reference: 0,
        height: 240,
        caption:
          "The coefficient on the score. The band is its 95% interval. The higher it is, the less the slot is left to chance.",
      },
    );
  }
  return { heading: "The default ranking", blocks: withStatus(blocks, platform.status) };
}

export function rankersSection({ rankers, data }: MarketplaceResults): Section {
  const { quality, gains, searches = 0, bookings = 0 } = rankers;
  const blocks: Block[] = rankers.reason === NO_RANKERS ? [] : statusNote(rankers);
  if (quality && gains) {
    blocks.push(
      `The rankers are trained on ${count(searches)} searches with a click, shown in ${data.inRandomOrder > 0 ? "random" : "the default"} order. They hold ${count(bookings)} ${data.words.purchase[1]}. Each ranker sees these features, and those of the ones before it.`,
      {
        list: gains.map(
          ({ ranker: level }) => `${labelOf(level)}: ${data.levels[level].join(", ") || "none"}`,
        ),
      },
      qualityTable("ranker-quality", quality, {
        ...ORDER_LOSSES,
        mapLoss: "MAP loss",
        mrrLoss: "MRR loss",
      }),
      {
        name: "ranker-gains",
        chart: gains.map((gain) => ({ ...gain, ranker: labelOf(gain.ranker) })),
        kind: "dot",
        x: "difference",
        y: "ranker",
        lower: "lower",
        upper: "upper",
        xLabel: "Gain in NDCG",
        reference: 0,
        height: 190,
        caption: `What each level gains over the one before, and the first over a random order. NDCG scores a list by how high it puts what was chosen. Whiskers are 95% intervals.${correctionNote(quality)}`,
      },
    );
  }
  return { heading: "New rankers", blocks: withStatus(blocks, rankers.status) };
}
