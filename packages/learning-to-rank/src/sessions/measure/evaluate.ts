import {
  TwosidedError,
  type Interval,
  type Provenance,
  type Table,
  type TableInput,
} from "@twosided/core-math";
import { levelOption } from "@twosided/core-math/internal";
import { z } from "zod";
import type { ClickoutLists } from "../features/stream";
import type { EventDiagnostics } from "../log/diagnostics";
import { OPEN, type EventLog } from "../log/event-log";
import type { Memory } from "../memory/memory";
import { bestFirst, type ModelName } from "../models/scores";
import { aucInterval, clusteredMean, type Sample, type ScoredList } from "./intervals";
import { clickoutIds, keyOf, readTruth } from "./truth";

export const evaluationSchema = z.strictObject({
  /** The answers to the clickouts with an empty reference. If given, just those are scored. */
  truth: z.custom<TableInput>((value) => typeof value === "object").optional(),
  /** Otherwise: each session's last clickout, as in the challenge and by default, or all. */
  clickouts: z.enum(["last", "all"]).default("last"),
  level: levelOption,
});
export type SessionEvaluationOptions = z.input<typeof evaluationSchema>;

export interface SessionEvaluation {
  /** A row for each model and metric. `auc` pools all lists, and `listAuc` averages within them. */
  metrics: ({ model: ModelName; metric: "mrr" | "auc" | "listAuc" } & Interval)[];
  /** The MRR of each model less that of each one before it, on the same clickouts. */
  differences: ({ model: ModelName; minus: ModelName } & Interval)[];
  /** How many were scored. */
  clickouts: number;
  /** Those whose item was not in their list. They earn an MRR of 0, and have no AUC. */
  clickedItemNotListed: number;
  diagnostics: EventDiagnostics;
  provenance: Provenance;
}

/** The position clicked, or −1, in each clickout to be scored, by row and in order of time. */
export function findTargets(
  memory: Memory,
  log: EventLog,
  table: Table,
  { truth, clickouts }: z.output<typeof evaluationSchema>,
): Map<number, number> {
  const targets = new Map<number, number>();
  const answers = truth && readTruth(truth, memory.format);
  const idOf = clickoutIds(table, memory.format);
  for (const row of log.select(answers ? "open" : clickouts)) {
    const { item, position, page } = log.clickout(row);
    const answer = answers?.get(keyOf(idOf(row)));
    if (answer) targets.set(row, page.items.indexOf(memory.vocabulary.items.find(answer.item)));
    else if (item !== OPEN) targets.set(row, position);
  }
  if (targets.size > 0) return targets;
  throw new TwosidedError(
    "invalid-data",
    truth
      ? "No clickout with an empty reference has the user, session, time and step of one in the truth."
      : `There is nothing to score: ${log.diagnostics.openClickouts} of the ${log.clickouts.length} clickouts have an empty reference. Give their answers as the option truth, or set clickouts to "all".`,
  );
}

export function refuseLearnt({ learnt: [first] }: ClickoutLists): void {
  if (!first) return;
  throw new TwosidedError(
    "invalid-data",
    `The recommender has learnt the clickout in row ${first.row + 1}, so its score would mislead. Evaluate on later events; see splitByTime.`,
  );
}

function rankOf({ scores, clicked }: ScoredList): number {
  return clicked < 0 ? Infinity : bestFirst(scores).indexOf(clicked) + 1;
}

export function summarise(
  byModel: Map<ModelName, ScoredList[]>,
  sample: Sample,
): Pick<SessionEvaluation, "metrics" | "differences"> {
  const summary: ReturnType<typeof summarise> = { metrics: [], differences: [] };
  const earlier = new Map<ModelName, number[]>();
  for (const [model, lists] of byModel) {
    const ranks = lists.map(rankOf);
    const reciprocals = ranks.map((rank) => 1 / rank);
    const shares = lists.map(({ scores: { length }, clicked }, i) =>
      clicked < 0 ? NaN : (length - ranks[i]) / (length - 1),
    );
    summary.metrics.push(
      { model, metric: "mrr", ...clusteredMean(reciprocals, sample) },
      { model, metric: "auc", ...aucInterval(lists, sample) },
      { model, metric: "listAuc", ...clusteredMean(shares, sample) },
    );
    for (const [minus, others] of earlier) {
      const gaps = reciprocals.map((value, i) => value - others[i]);
      summary.differences.push({ model, minus, ...clusteredMean(gaps, sample) });
    }
    earlier.set(model, reciprocals);
  }
  return summary;
}
