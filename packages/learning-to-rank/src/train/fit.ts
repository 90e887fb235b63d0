import {
  groupRows,
  mean,
  toTable,
  TwosidedError,
  type Groups,
  type Table,
  type TableInput,
} from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { binDataset } from "../data/dataset";
import { readInput } from "../model/inputs";
import { TreeRanker, type Training } from "../model/ranker";
import { scaleTree } from "../model/tree";
import { provenanceOf } from "../provenance";
import { prepareMonitors } from "./early-stopping";
import {
  adaptDefaults,
  lambdaMartSchema,
  signOf,
  type FitSettings,
  type LambdaMartOptions,
} from "./options";
import { mergeConstants } from "./price-slopes";
import {
  checkFeatures,
  describeInputs,
  readRowValues,
  requireContrast,
  requirePrices,
} from "./read-training";
import { trainModels, type Trained } from "./schedule";

/** Over all folds and models, which are held in memory together. */
const MAX_TREES = 1e7;

function describeTraining(members: Trained[], positions: number[]): Training {
  return {
    rounds: members.map(({ rounds }) => rounds.length),
    history: members.flatMap(({ history = [] }, model) =>
      history.map((value, round) => ({ model, round: round + 1, value })),
    ),
    ...(members[0].labels && { labels: members[0].labels }),
    positionBias: positions.map((slot, index) => ({
      slot,
      bias: mean(members.map(({ positionBiases }) => positionBiases[index] - positionBiases[0])),
    })),
  };
}

/** Bins the data once, and trains a ranker on each set of queries, which is a flag for each. */
export async function fitRankers(
  table: Table,
  groups: Groups,
  querySets: Uint8Array[],
  settings: FitSettings,
): Promise<TreeRanker[]> {
  const { signal, onProgress, threads, executor, initialModel, earlyStopping, ...given } = settings;
  const plain = { ...given, offset: undefined, ...adaptDefaults(settings, groups.rows.length) };
  const { features, logPriceFeatures, models } = settings;
  signal?.throwIfAborted();
  checkFeatures(settings);
  const treeCount = querySets.length * models * settings.trees;
  if (treeCount > MAX_TREES) {
    throw new TwosidedError(
      "too-large",
      `Options "trees", "models" and "folds" ask for ${treeCount} trees in all, and the limit is ${MAX_TREES}.`,
    );
  }
  if (groups.rows.length === 0)
    throw new TwosidedError("invalid-data", "There are no rows to train on.");
  const { values, positions } = readRowValues(table, settings);
  requirePrices(table, logPriceFeatures);
  const inputs = describeInputs(table, settings);
  const startMonitor = earlyStopping && prepareMonitors(settings, earlyStopping, inputs, positions);
  const sources = features.map((feature, index) => ({
    read: () => readInput(inputs, table, index),
    isPrice: logPriceFeatures.includes(feature),
    isCategorical: settings.categorical.includes(feature),
  }));
  const data = binDataset(sources, groups, values, settings.bins);
  requireContrast(data, settings);
  const signs = features.map((feature) => signOf(feature, settings));
  // Splits on a price feature only ask whether it is missing, which has no direction.
  const monotone = signs.map((sign, index) => (sources[index].isPrice ? 0 : sign));
  const wanted = querySets.flatMap((isTrained, set) =>
    Array.from({ length: models }, (_, model) => ({ isTrained, stream: [set, model] })),
  );
  const trained = await trainModels(
    data,
    { ...plain, monotone, positionCount: positions.length },
    wanted,
    { signal, onProgress, threads, executor, startMonitor },
  );

  const initial = initialModel?.state;
  const provenance = provenanceOf("LambdaMART", {
    ...plain,
    initialModel: initial?.provenance,
    earlyStopping:
      earlyStopping &&
      Object.fromEntries(Object.entries(earlyStopping).filter(([key]) => key !== "data")),
  });
  return querySets.map((_, set) => {
    const members = trained.slice(set * models, (set + 1) * models);
    const trees = members.flatMap((member) =>
      mergeConstants(member.rounds.flat()).map((tree) => scaleTree(tree, 1 / models)),
    );
    return new TreeRanker({
      ...inputs,
      trees: [...(initial?.trees ?? []), ...trees],
      supports: data.supports,
      monotone: signs.map((sign, feature) =>
        initial && initial.monotone[feature] !== sign ? 0 : sign,
      ),
      training: describeTraining(members, positions),
      provenance,
    });
  });
}

/**
 * Trains gradient-boosted trees to order the rows of each query by label (Burges 2010). The model
 * does not depend on the order of the rows or on the number of threads.
 */
export async function fitLambdaMart(
  data: TableInput,
  options: LambdaMartOptions,
): Promise<TreeRanker> {
  const settings = parseOptions("fitLambdaMart", lambdaMartSchema, options);
  const table = toTable(data);
  const groups = groupRows(table, settings.query);
  const [ranker] = await fitRankers(
    table,
    groups,
    [new Uint8Array(groups.ids.length).fill(1)],
    settings,
  );
  return ranker;
}
