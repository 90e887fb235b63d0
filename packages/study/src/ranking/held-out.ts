import { mean, quantiles, type Table } from "@twosided/core-math";
import {
  fitLambdaMart,
  platformQuality,
  type LambdaMartOptions,
  type PlatformModel,
  type QualityRow,
  type TreeRanker,
} from "@twosided/learning-to-rank";
import type { Search } from "../log/searches";

const SHARED_OPTIONS =
  "query features logPriceFeatures objective gain truncation trees leaves learningRate querySample seed".split(
    " ",
  );

/** The ranks that the model gives to the products that were shown at one rank. */
interface RankFit {
  sample: "training" | "held out";
  rank: number;
  shown: number;
  meanRank: number;
  lowerQuartile: number;
  upperQuartile: number;
}

/** How well the model of today's ranking orders searches that it never saw. */
export interface RankingTest {
  searches: number;
  /** A random order, each fold's trees, their mean and the model. Trees alone are also trained in "full". */
  quality: QualityRow[];
  byRank: RankFit[];
}

/** @param scores by row of the searches, which run from the top slot down */
function fitByRank(sample: RankFit["sample"], searches: Search[], scores: Float64Array): RankFit[] {
  const predicted: number[][] = [];
  let next = 0;
  for (const { length } of searches) {
    const own = scores.subarray(next, (next += length));
    own.forEach((score, rank) => {
      // Tied products share their ranks.
      const above = own.reduce((count, other) => count + (Math.sign(other - score) + 1) / 2, 0);
      (predicted[rank] ??= []).push(above + 0.5);
    });
  }
  return predicted.map((ranks, index) => {
    const [lowerQuartile, upperQuartile] = quantiles(ranks, [0.25, 0.75]);
    const shown = ranks.length;
    return { sample, rank: index + 1, shown, meanRank: mean(ranks), lowerQuartile, upperQuartile };
  });
}

/** Trees like those of one fold, trained on every fold. Their label falls by 1 with each rank. */
function trainOnAllFolds(
  { trees }: PlatformModel,
  table: Table,
  searches: Search[],
  signal?: AbortSignal,
): Promise<TreeRanker> {
  const given = trees.provenance.options as Record<string, unknown>;
  const shared = Object.entries(given).filter(([name]) => SHARED_OPTIONS.includes(name));
  const height = searches.flatMap(({ length }) => Array.from({ length }, (_, k) => length - k));
  const options = { ...Object.fromEntries(shared), label: "height", threads: 1, signal };
  return fitLambdaMart({ ...table, height }, options as LambdaMartOptions);
}

export async function testRanking(
  model: PlatformModel,
  tableOf: (searches: Search[]) => Table,
  { training, heldOut }: Record<"training" | "heldOut", Search[]>,
  signal?: AbortSignal,
): Promise<RankingTest> {
  const trained = tableOf(training);
  const tested = tableOf(heldOut);
  const isTreesAlone = model.provenance.options.recalibrate === false;
  const full = isTreesAlone && (await trainOnAllFolds(model, trained, training, signal));
  const others: Record<string, Float64Array> = full ? { full: full.predict(tested) } : {};
  return {
    searches: heldOut.length,
    quality: platformQuality(model, tested, { slot: "slot", others }),
    byRank: [
      ...fitByRank("held out", heldOut, model.predict(tested)),
      ...fitByRank("training", training, model.predict(trained)),
    ],
  };
}
