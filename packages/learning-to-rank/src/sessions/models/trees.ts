import { clamp } from "@twosided/core-math/internal";
import { z } from "zod";
import { loadRanker, type TreeRanker } from "../../model/ranker";
import { fitLambdaMart } from "../../train/fit";
import { treeOptions, type LambdaMartOptions } from "../../train/options";
import type { Learner, Member } from "./member";

/** Any of the trees' own options. Each one that is left out is set from the size of the data. */
export const treeSettings = z.strictObject({
  trees: treeOptions.trees.unwrap().optional(),
  leaves: treeOptions.leaves.unwrap().optional(),
  learningRate: treeOptions.learningRate.unwrap().optional(),
  minLeafRows: treeOptions.minLeafRows.unwrap().optional(),
  l2: treeOptions.l2.unwrap().optional(),
  querySample: treeOptions.querySample.unwrap().optional(),
  columnSample: treeOptions.columnSample.unwrap().optional(),
});

type Settings = z.output<typeof treeSettings>;

function member(ranker: TreeRanker, link = (score: number): number => score): Member {
  return {
    score: (lists) => ranker.predict(lists.features).map(link),
    save: () => ranker.toJSON(),
    source: ranker,
  };
}

function learner(
  defaults: (lists: number) => Partial<LambdaMartOptions>,
  link?: (score: number) => number,
): Learner<Settings> {
  return {
    async fit({ features, start, clicked }, settings) {
      const rows = start[clicked.length];
      const list = new Int32Array(rows);
      const label = new Float64Array(rows);
      clicked.forEach((position, index) => {
        list.fill(index, start[index], start[index + 1]);
        label[start[index] + position] = 1;
      });
      const given = Object.entries(settings).filter(([, value]) => value !== undefined);
      const ranker = await fitLambdaMart(
        { ...features, list, label },
        {
          ...defaults(clicked.length),
          ...Object.fromEntries(given),
          query: "list",
          label: "label",
          features: Object.keys(features),
        },
      );
      return member(ranker, link);
    },
    load: (saved) => member(loadRanker(saved), link),
  };
}

/** Trees grow with the square root of the data: 16 leaves for 6,400 lists, and 63 for 100,000. */
function leavesFor(lists: number): number {
  return clamp(Math.round(Math.sqrt(lists) / 5), 4, 128);
}

function boosting(lists: number): Partial<LambdaMartOptions> {
  return {
    trees: 300,
    leaves: leavesFor(lists),
    learningRate: 0.05,
    columnSample: 0.2,
    bins: 63,
  };
}

/** One tree, whose leaves hold click rates. Least squares on 0 and 1 is the Gini criterion. */
export const decisionTree = learner(
  (lists) => ({
    objective: "squared-error",
    trees: 1,
    learningRate: 1,
    leaves: 2 * leavesFor(lists),
    minLeafRows: 50,
  }),
  (rate) => Math.log(Math.max(rate, 1e-4)),
);

/** The talk's XGBoost: each row is classified as clicked or not. */
export const boostedTrees = learner((lists) => ({
  ...boosting(lists),
  objective: "binary",
  l2: 20,
}));

export const lambdaMart = learner((lists) => ({ ...boosting(lists), objective: "ndcg", l2: 4 }));
