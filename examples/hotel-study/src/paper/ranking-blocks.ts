// The fit of the default ranking, and Table 2.
import type { QualityRow } from "@twosided/learning-to-rank";
import type { Block } from "@twosided/report";
import type { StudyResults } from "../study";
import { figure, grid } from "./blocks";

/** The slides' label, our model, and the slides' losses in the order of `LOSSES`. */
type Line = [label: string, model: string, kaye: number[]];

const LOSSES = [
  ["NDCG", "ndcgLoss"],
  ["Concordance", "concordanceLoss"],
  ["MAP", "mapLoss"],
  ["MRR", "mrrLoss"],
] as const;

const LOSS = "Each loss is 1 less the measure, so lower is better.";

const PLATFORM: Line[] = [
  ["Random benchmark", "random", [0.175, 0.506]],
  ["LambdaMART: full", "full", [0.06, 0.276]],
  ["LambdaMART: fold 1", "fold 1", [0.061, 0.277]],
  ["LambdaMART: fold 2", "fold 2", [0.061, 0.277]],
  ["LambdaMART: fold 3", "fold 3", [0.061, 0.276]],
  ["LambdaMART: fold 4", "fold 4", [0.061, 0.277]],
  ["LambdaMART: fold 5", "fold 5", [0.061, 0.278]],
  ["LambdaMART: fold 6", "fold 6", [0.061, 0.276]],
  ["LambdaMART: fold 7", "fold 7", [0.06, 0.277]],
  ["LambdaMART: fold 8", "fold 8", [0.061, 0.277]],
  ["LambdaMART: ensemble", "ensemble", [0.059, 0.272]],
];

const RANKERS: Line[] = [
  ["Random benchmark", "random", [0.673, 0.48, 0.85, 0.846]],
  ["Base info", "features", [0.544, 0.302, 0.699, 0.692]],
  ["With query info", "query", [0.54, 0.301, 0.695, 0.686]],
  ["Personalized basic", "personalized", [0.537, 0.299, 0.692, 0.681]],
  ["Personalized full", "most-personalized", [0.533, 0.3, 0.686, 0.676]],
];

/** A rank that is seen less often has too noisy a mean to draw. */
const FEWEST_SHOWN = 10;

function lossTable(
  name: string,
  caption: string,
  lines: Line[],
  { quality = [], status }: { quality?: QualityRow[]; status: string },
): Block {
  const losses = LOSSES.slice(0, lines[0][2].length);
  const cells = lines.map(([label, model, kaye]) => {
    const own = quality.find((row) => row.model === model);
    return [label, ...losses.flatMap(([, key], i) => [figure(kaye[i], 3), figure(own?.[key], 3)])];
  });
  return grid(
    name,
    caption,
    ["Model", ...losses.flatMap(([label]) => [`${label}: Kaye`, "Ours"])],
    [...cells, ["Status", ...losses.flatMap(() => ["", status])]],
  );
}

export function platformBlocks({ platform: { test, status } }: StudyResults): Block[] {
  const caption = `Losses on ${test ? figure(test.searches, 0) : "no"} searches that no model was trained on. ${LOSS}`;
  const table = lossTable("platform-losses", caption, PLATFORM, { quality: test?.quality, status });
  if (!test) return [table];
  const chart: Block = {
    name: "paper-platform-fit",
    chart: test.byRank
      .filter(({ shown }) => shown >= FEWEST_SHOWN)
      .map((row) => ({
        ...row,
        status,
        sample: row.sample === "training" ? "In sample" : "Out of sample",
      })),
    kind: "line",
    x: "rank",
    y: "meanRank",
    lower: "lowerQuartile",
    upper: "upperQuartile",
    panel: "sample",
    xLabel: "Rank shown",
    yLabel: "Rank predicted",
    caption: `The mean predicted rank, for each rank shown at least ${FEWEST_SHOWN} times. The band runs between the quartiles. In sample, a search is scored by the trees of the other folds.`,
  };
  return [chart, table];
}

export function rankersTable({ rankers }: StudyResults): Block {
  const isCorrected = rankers.quality?.[0].labels === "corrected for position";
  const scale = isCorrected ? " Ours are corrected for position, so are not on Kaye's scale." : "";
  const caption = `Losses of the LambdaMART ensembles, out of fold. The last four rows are the rankers of Table 5. ${LOSS}${scale}`;
  return lossTable("table-2", caption, RANKERS, rankers);
}
