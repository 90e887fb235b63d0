import { numberColumn, toTable, TwosidedError } from "@twosided/core-math";
import { softplus } from "@twosided/core-math/internal";
import { createEvaluator, evaluationSchema } from "../measure/evaluate";
import type { Labels } from "../measure/exposure";
import { readInputs, type Inputs } from "../model/inputs";
import { Scorer } from "../model/scorer";
import type { Tree } from "../model/tree";
import type { FitSettings } from "./options";
import { placesAmong } from "./position-bias";

type Stopping = NonNullable<FitSettings["earlyStopping"]>;

const METRIC_OF_OBJECTIVE: Record<FitSettings["objective"], NonNullable<Stopping["metric"]>> = {
  ndcg: "ndcg",
  map: "map",
  mrr: "mrr",
  softmax: "ndcg",
  pairwise: "concordance",
  "sequential-logit": "concordance",
  binary: "logLoss",
  "squared-error": "squaredError",
};

/** Follows one model on the held-out data. */
export interface Monitor {
  /** The metric after each round. */
  history: number[];
  labels: Labels;
  bestRounds: number;
  /** Takes the next round's trees and the positions' terms so far, and says whether to go on. */
  add(trees: Tree[], positionBiases: Float64Array): boolean;
}

/** Reads the held-out data once, and returns a function that starts a monitor. */
export function prepareMonitors(
  settings: FitSettings,
  stopping: Stopping,
  inputs: Inputs,
  positions: number[],
): () => Monitor {
  const { query, label: name, gain, objective, initialModel, slot } = settings;
  const { patience, cutoff, propensities, metric = METRIC_OF_OBJECTIVE[objective] } = stopping;
  const table = toTable(stopping.data);
  const label = numberColumn(table, name);
  const columns = readInputs(inputs, table);
  // Held-out clicks follow the old order too, so without its terms a ranker gains by copying that order.
  const isAsShown = slot !== undefined && slot in table && !propensities;
  const places = isAsShown ? placesAmong(positions, table, slot) : null;
  const asGiven = propensities ? "corrected for position" : "taken as unbiased";
  const isLoss = metric === "logLoss" || metric === "squaredError";
  if (isLoss && propensities) {
    throw new TwosidedError(
      "invalid-option",
      `Option "earlyStopping.propensities" needs a ranking metric, and "earlyStopping.metric" is ${metric}.`,
    );
  }
  let measure: (scores: Float64Array) => number;
  if (isLoss) {
    const loss = (score: number, truth: number): number =>
      metric === "logLoss" ? softplus(score) - truth * score : (score - truth) ** 2;
    measure = (scores) =>
      scores.reduce((total, score, row) => total + loss(score, label[row]), 0) / label.length;
  } else {
    const evaluate = createEvaluator(
      table,
      evaluationSchema.parse({
        query,
        label: name,
        gain,
        cutoff,
        ...(propensities && { slot, propensities }),
      }),
      [metric],
    );
    measure = (scores) => evaluate(scores)[metric];
  }
  const start = initialModel?.predict(table) ?? new Float64Array(label.length);
  if (Number.isNaN(measure(start))) {
    throw new TwosidedError(
      "invalid-data",
      `The data for early stopping have no query on which ${metric} is defined.`,
    );
  }
  return () => {
    const scores = start.slice();
    return {
      history: [],
      labels: isAsShown ? "predicted where shown" : asGiven,
      bestRounds: 0,
      add(trees, positionBiases) {
        new Scorer(trees).addScores(columns, scores);
        const value = measure(
          places ? scores.map((score, row) => score + positionBiases[places[row]]) : scores,
        );
        const best = this.history[this.bestRounds - 1];
        this.history.push(value);
        if (best === undefined || (isLoss ? value < best : value > best))
          this.bestRounds = this.history.length;
        return this.history.length - this.bestRounds < patience;
      },
    };
  };
}
