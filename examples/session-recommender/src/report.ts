import type { EventDiagnostics, ModelName } from "@twosided/learning-to-rank/sessions";
import { formatNumber, formatTable, renderPage } from "@twosided/report";
import type { Ladder } from "./ladder";

/** Each model's name, and the MRR that the talk reports for it on the challenge's full data. */
const RUNGS: Record<ModelName, [string, number?]> = {
  displayed: ["Displayed order"],
  popularity: ["Popularity", 0.28],
  transitions: ["Transitions", 0.3],
  personalizedTransitions: ["Personalised transitions", 0.5],
  logistic: ["Logistic regression"],
  decisionTree: ["Decision tree"],
  boostedTrees: ["Boosted trees", 0.58],
  lambdaMart: ["LambdaMART"],
  cnn: ["CNN", 0.59],
  ensemble: ["Ensemble", 0.6],
};

const CASES: Partial<Record<keyof EventDiagnostics, string>> = {
  events: "Events",
  clickouts: "Clickouts",
  openClickouts: "Clickouts with an empty reference",
  clickedItemNotListed: "Clicked item not in its list",
  referencesNotItems: "References that are not items",
  tiedTimestamps: "Tied timestamps",
  repeatedImpressions: "Items listed twice",
  missingPrices: "Missing prices",
  unknownActions: "Actions of an unknown kind",
  repeatedEvents: "Rows that repeat an earlier one",
  alreadyLearnt: "Events already learnt",
  unknownItems: "Listed items not seen before",
  itemsWithoutProperties: "Listed items that the properties lack",
  unknownUsers: "Lists of a user with no earlier session",
  olderThanCounts: "Lists older than the training events' end",
};

const COLUMNS = [
  { key: "model", label: "Model" },
  { key: "mrr", label: "MRR", digits: 3 },
  { key: "lower", label: "95% from", digits: 3 },
  { key: "upper", label: "to", digits: 3 },
  { key: "talk", label: "Talk's MRR", digits: 2 },
  { key: "auc", label: "AUC", digits: 3 },
  { key: "aucLower", label: "95% from", digits: 3 },
  { key: "aucUpper", label: "to", digits: 3 },
  { key: "weight", label: "Weight", digits: 2 },
];

function rungs({ evaluation: { metrics }, weights }: Ladder): Record<string, unknown>[] {
  const areas = metrics.filter(({ metric }) => metric === "auc");
  return metrics
    .filter(({ metric }) => metric === "mrr")
    .map(({ model, estimate, lower, upper }, i) => ({
      model: RUNGS[model][0],
      mrr: estimate,
      lower,
      upper,
      talk: RUNGS[model][1] ?? null,
      auc: areas[i].estimate,
      aucLower: areas[i].lower,
      aucUpper: areas[i].upper,
      weight: weights.find((entry) => entry.model === model)?.weight ?? null,
    }));
}

function cases({ training, evaluation, testFile }: Ladder): Record<string, unknown>[] {
  const count = (value: EventDiagnostics[keyof EventDiagnostics]): number =>
    typeof value === "number" ? value : Object.values(value).reduce((a, b) => a + b, 0);
  return (Object.keys(CASES) as (keyof EventDiagnostics)[]).map((key) => ({
    Case: CASES[key],
    Training: count(training[key]),
    Evaluation: count(evaluation.diagnostics[key]),
    ...(testFile && { "Test file": count(testFile[key]) }),
  }));
}

function summary({ source, training, evaluation }: Ladder): string {
  return `Trained on ${training.trainingClickouts} clickouts of ${source}, and scored on ${evaluation.clickouts} later ones.`;
}

const LABELS = [
  "A clickout is a click on one hotel of a list. Each model puts that list in order, before the click.",
  "MRR, the mean reciprocal rank, is 1 if the clicked hotel always comes first, and 0.5 if it always comes second.",
  "AUC is the chance that a clicked hotel scores above one that was not clicked. A random order has 0.5.",
  "Displayed order keeps the list as it was shown. Popularity counts each hotel's clicks, and transitions count which hotel follows which. The other models learn from features of the session. CNN is a convolutional network, and the ensemble blends the models by their weights.",
];

/** The ensemble against the order shown, and against the best single model. */
function describeFinding({ evaluation: { metrics, differences } }: Ladder): string[] {
  const ranks = metrics.filter(({ metric }) => metric === "mrr");
  const [best] = ranks
    .filter(({ model }) => model !== "ensemble")
    .sort((a, b) => b.estimate - a.estimate);
  const against = (other: ModelName, name: string): string[] =>
    differences
      .filter(({ model, minus }) => model === "ensemble" && minus === other)
      .map(({ estimate, lower, upper }) => {
        const verdict =
          lower > 0 ? "better than" : upper < 0 ? "worse than" : "not clearly different from";
        const [gap, from, to] = [estimate, lower, upper].map((value) => formatNumber(value, 3));
        return `The ensemble is ${verdict} ${name}: its MRR differs by ${gap} (95% interval: ${from} to ${to}).`;
      });
  return [
    ...against("displayed", "the order that was shown"),
    ...against(best.model, `the best single model, "${RUNGS[best.model][0]}"`),
  ];
}

export function renderText(ladder: Ladder): string {
  return [
    summary(ladder),
    formatTable(rungs(ladder), { format: "text", columns: COLUMNS }),
    formatTable(cases(ladder), { format: "text" }),
  ].join("\n\n");
}

export function renderReport(ladder: Ladder): string {
  const rows = rungs(ladder);
  const here = rows.map((row) => ({ ...row, data: "These data" }));
  const talk = rows
    .filter((row) => row.talk !== null)
    .map(({ model, talk }) => ({
      model,
      mrr: talk,
      data: "The talk, on the challenge's full data",
    }));
  const gains = ladder.evaluation.differences
    .filter(({ model }) => model === "ensemble")
    .map((row) => ({ ...row, minus: RUNGS[row.minus][0] }));
  const dots = { kind: "dot", lower: "lower", upper: "upper" } as const;
  const [lead, ...rest] = describeFinding(ladder);
  return renderPage({
    title: "The ladder of session recommenders",
    sections: [
      { heading: "Finding", blocks: [{ lead }, ...rest, summary(ladder), { list: LABELS }] },
      {
        heading: "Mean reciprocal rank",
        blocks: [
          `The talk is Zhang, Wang and Liu's "Two-stage Model for Automatic Hotel Recommendation at Scale". Its figures come from other data, so compare the order of the models and not their levels.`,
          {
            chart: [...here, ...talk],
            ...dots,
            x: "mrr",
            y: "model",
            series: "data",
            xLabel: "MRR",
            caption: "Higher is better. Whiskers are 95% intervals.",
          },
          {
            table: rows,
            columns: COLUMNS,
            caption:
              "Each model's MRR and AUC, with 95% intervals, and its weight in the ensemble.",
          },
        ],
      },
      {
        heading: "The ensemble against each model",
        blocks: [
          {
            chart: gains,
            ...dots,
            x: "estimate",
            y: "minus",
            reference: 0,
            xLabel: "Difference in MRR",
            caption:
              "The ensemble's MRR less each model's, on the same clickouts. Whiskers are 95% intervals.",
          },
        ],
      },
      {
        heading: "What the logs held",
        blocks: [
          { table: cases(ladder), caption: "Counts of the events, and of each irregular case." },
        ],
      },
    ],
  });
}
