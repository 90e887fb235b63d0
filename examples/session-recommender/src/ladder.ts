import { TwosidedError, type Progress, type Table } from "@twosided/core-math";
import { readTrivago, readTrivagoItems } from "@twosided/datasets";
import {
  fitSessionRecommender,
  simulateItemProperties,
  simulateSessions,
  splitByTime,
  type EventDiagnostics,
  type Recommendation,
  type SessionEvaluation,
  type SessionRecommender,
} from "@twosided/learning-to-rank/sessions";

export interface LadderOptions {
  /** Paths of files in the challenge's format. Without `log`, one is simulated. */
  log?: string;
  test?: string;
  truth?: string;
  items?: string;
  /** How many to simulate. */
  sessions?: number;
  seed?: number;
  threads?: number;
  onProgress?: (progress: Progress) => void;
}

export interface Ladder extends Pick<SessionRecommender, "weights" | "provenance"> {
  source: string;
  training: SessionRecommender["diagnostics"];
  evaluation: SessionEvaluation;
  /** For the clickouts with an empty reference, if a test file has any. */
  recommendations: Recommendation[];
  testFile?: EventDiagnostics;
}

async function loadData(options: LadderOptions): Promise<{ events: Table; properties?: Table }> {
  const { log, items, sessions, seed } = options;
  const misplaced = (log ? ["sessions"] : ["test", "truth", "items"]).find(
    (name) => options[name as keyof LadderOptions] !== undefined,
  );
  if (misplaced) {
    throw new TwosidedError(
      "invalid-option",
      `--${misplaced} ${log ? "is for a simulated log, not a file" : "needs a log file"}.`,
    );
  }
  if (options.truth && !options.test)
    throw new TwosidedError("invalid-option", "--truth needs --test.");
  if (!log)
    return {
      events: simulateSessions({ sessions, seed }),
      properties: simulateItemProperties({ seed }),
    };
  return {
    events: await readTrivago(log),
    properties: items ? await readTrivagoItems(items) : undefined,
  };
}

/** Trains every model of the talk, and scores each on the last clickouts of later sessions. */
export async function climbLadder(options: LadderOptions): Promise<Ladder> {
  const { seed, threads, onProgress } = options;
  const { events, properties } = await loadData(options);
  const test = options.test ? await readTrivago(options.test) : undefined;
  const truth = options.truth ? await readTrivago(options.truth) : undefined;

  // Without answers to a test file, the end of the log stands in for it.
  const parts = test && truth ? { train: events, test } : splitByTime(events);
  const recommender = await fitSessionRecommender(parts.train, {
    models: ["logistic", "decisionTree", "boostedTrees", "lambdaMart", "cnn"],
    properties,
    seed,
    threads,
    onProgress,
  });
  const ladder: Ladder = {
    source: options.log ?? "a simulated log",
    training: recommender.diagnostics,
    evaluation: recommender.evaluate(parts.test, { truth }),
    weights: recommender.weights,
    provenance: recommender.provenance,
    recommendations: [],
  };
  if (!test) return ladder;
  if (!truth) recommender.update(parts.test);
  ladder.recommendations = recommender.recommend(test, {
    onDiagnostics: (diagnostics) => (ladder.testFile = diagnostics),
  });
  return ladder;
}
