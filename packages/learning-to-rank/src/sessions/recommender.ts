import {
  rowCount,
  toTable,
  TwosidedError,
  type Id,
  type Provenance,
  type TableInput,
} from "@twosided/core-math";
import {
  functionOption,
  parseOptions,
  provenanceSchema,
  readSaved,
  type Migrations,
  type SavedFormat,
} from "@twosided/core-math/internal";
import { z } from "zod";
import { provenanceOf } from "../provenance";
import { streamLists } from "./features/stream";
import { tabulateFeatures, type SessionFeatures } from "./features/table";
import { ownTransitions, personalTransition } from "./features/visit";
import { createDiagnostics, type EventDiagnostics } from "./log/diagnostics";
import {
  evaluationSchema,
  findTargets,
  refuseLearnt,
  summarise,
  type SessionEvaluation,
  type SessionEvaluationOptions,
} from "./measure/evaluate";
import type { ScoredList } from "./measure/intervals";
import type { Recommendation } from "./measure/submission";
import { clickoutIds } from "./measure/truth";
import { ITEM } from "./memory/counts";
import type { Memory } from "./memory/memory";
import { loadMemory, memorySchema, saveMemory } from "./memory/saved";
import { LEARNERS, MEMBERS, type Ensemble, type MemberName } from "./models/ensemble";
import { BASELINES, bestFirst, createScorer, MODELS, type ModelName } from "./models/scores";

const recommendSchema = z.strictObject({
  /** One of the recommender's `models`. The last by default. */
  model: z.enum(MODELS).optional(),
  /** Receives the counts of these events' irregular cases. */
  onDiagnostics: functionOption<(diagnostics: EventDiagnostics) => void>().optional(),
});
export type RecommendOptions = z.input<typeof recommendSchema>;

export interface ScoredRecommendation extends Recommendation {
  /**
   * For each of `items`. A trained model's is the log of its chance of being the one clicked. A
   * baseline's is the quantity that it orders by. Ties keep the displayed order.
   */
  scores: number[];
  /** The model that gave them. */
  model: ModelName;
}

interface FitRecord {
  diagnostics: EventDiagnostics & { trainingClickouts: number };
  provenance: Provenance;
}

const FORMAT = { format: "twosided/session-recommender", formatVersion: 2 };
const migrations: Migrations = {
  1: (fields) => ({
    ...fields,
    memory: { ...(fields.memory as object), ids: [[], []] },
    diagnostics: { repeatedEvents: 0, ...(fields.diagnostics as object) },
  }),
};
const savedSchema = z.strictObject({
  memory: memorySchema,
  members: z
    .array(
      z.strictObject({ model: z.enum(MEMBERS), weight: z.number().min(0), state: z.unknown() }),
    )
    .min(1),
  diagnostics: z.custom<FitRecord["diagnostics"]>((value) => typeof value === "object"),
  provenance: provenanceSchema,
});

const BATCH_LISTS = 1024;

/** Orders the items on a page by the chance of a clickout. Only `update` changes it. */
export class SessionRecommender {
  constructor(
    private readonly memory: Memory,
    private readonly ensemble: Ensemble,
    private readonly record: FitRecord,
  ) {}

  /** What it can rank by: the baselines, the trained models and, if there are several, their ensemble. */
  get models(): ModelName[] {
    const trained = this.ensemble.map(({ model }) => model);
    return [...BASELINES, ...trained, ...(trained.length > 1 ? ["ensemble" as const] : [])];
  }

  /**
   * The weight of each trained model's log probabilities in the ensemble. They are fitted to the
   * latest fifth of the clickouts, or to 5,000 if that is fewer. If over a tenth were held out, the
   * members are then trained again on all.
   */
  get weights(): { model: MemberName; weight: number }[] {
    return this.ensemble.map(({ model, weight }) => ({ model, weight }));
  }

  /** Of the training log. */
  get diagnostics(): FitRecord["diagnostics"] {
    return this.record.diagnostics;
  }

  get provenance(): Provenance {
    return this.record.provenance;
  }

  /**
   * Ranks the list of each clickout with an empty reference, in the order of the rows. Each sees
   * what the recommender has learnt, and the earlier ones among these events.
   */
  recommend(events: TableInput, options?: RecommendOptions): ScoredRecommendation[] {
    const { models } = this;
    const settings = parseOptions("recommend", recommendSchema, options);
    const { model = models[models.length - 1], onDiagnostics } = settings;
    if (!models.includes(model)) {
      const message = `recommend: the model "${model}" was not trained. There are: ${models.join(", ")}.`;
      throw new TwosidedError("invalid-option", message);
    }
    const table = toTable(events);
    if (rowCount(table) === 0) return [];
    const memory = this.memory.fork();
    const log = memory.encode(table);
    const idOf = clickoutIds(table, memory.format);
    const ranked: [number, ScoredRecommendation][] = [];
    for (const lists of streamLists(memory, log, log.select("open"), BATCH_LISTS)) {
      const scores = createScorer(lists, this.ensemble, this.memory.counts)(model);
      lists.clickouts.forEach(({ row, page }, list) => {
        const own = scores.subarray(lists.start[list], lists.start[list + 1]);
        const order = bestFirst(own);
        const items = order.map((position) => memory.vocabulary.items.id(page.items[position]));
        ranked.push([row, { ...idOf(row), items, scores: order.map((at) => own[at]), model }]);
      });
    }
    onDiagnostics?.(log.diagnostics);
    return ranked.sort(([a], [b]) => a - b).map(([, recommendation]) => recommendation);
  }

  /**
   * Adds events to the counts and to the users' histories. Stage two is not trained again. A batch
   * with an error teaches nothing. Each user's latest 200 acts are recalled, and their lists for a
   * day.
   */
  update(events: TableInput): EventDiagnostics {
    const table = toTable(events);
    if (rowCount(table) === 0) return createDiagnostics();
    const log = this.memory.encode(table);
    for (const replay = this.memory.replay(log); !replay.next().done;);
    return log.diagnostics;
  }

  /**
   * The MRR and AUC of every model on events that it has not learnt. The intervals are normal, with
   * errors clustered by user.
   */
  evaluate(events: TableInput, options?: SessionEvaluationOptions): SessionEvaluation {
    const settings = parseOptions("evaluate", evaluationSchema, options);
    const table = toTable(events);
    const memory = this.memory.fork();
    const log = memory.encode(table);
    const targets = findTargets(memory, log, table, settings);
    const byModel = new Map(this.models.map((model) => [model, [] as ScoredList[]]));
    const users: number[] = [];
    for (const lists of streamLists(memory, log, Int32Array.from(targets.keys()), BATCH_LISTS)) {
      refuseLearnt(lists);
      const score = createScorer(lists, this.ensemble, this.memory.counts);
      lists.clickouts.forEach(({ row, user }, list) => {
        users.push(user);
        for (const [model, scored] of byModel) {
          const scores = score(model).subarray(lists.start[list], lists.start[list + 1]);
          scored.push({ scores, clicked: targets.get(row) as number });
        }
      });
    }
    return {
      ...summarise(byModel, { users, level: settings.level }),
      clickouts: targets.size,
      clickedItemNotListed: [...targets.values()].filter((position) => position < 0).length,
      diagnostics: log.diagnostics,
      provenance: provenanceOf("session metrics", { ...settings, truth: !!settings.truth }, [this]),
    };
  }

  /** The features that `recommend` would compute for each clickout among the events. */
  features(events: TableInput): SessionFeatures {
    return tabulateFeatures(this.memory.fork(), toTable(events));
  }

  /** How many clickouts the item has had. */
  popularity(item: Id): number {
    return this.memory.counts.item(this.memory.vocabulary.items.find(String(item)))[ITEM.clickouts];
  }

  /** The chance that a session at one item acts next on another; with `user`, in that user's matrix. */
  transitionProbability(from: Id, to: Id, user?: Id): number {
    const { vocabulary, counts, history } = this.memory;
    const [origin, destination] = [from, to].map((id) => vocabulary.items.find(String(id)));
    const shared = counts.transition(origin, destination);
    if (user === undefined) return shared;
    const acts = history.recall(vocabulary.users.find(String(user)));
    return personalTransition(ownTransitions(acts, origin), destination, shared);
  }

  /** It holds each user's id and recent acts, so keep it as you keep the log. */
  toJSON(): SavedFormat & z.output<typeof savedSchema> {
    const members = this.ensemble.map(({ model, weight, member }) => ({
      model,
      weight,
      state: member.save(),
    }));
    return { ...FORMAT, memory: saveMemory(this.memory), members, ...this.record };
  }
}

/** Loads what `recommender.toJSON()` gave, as text or parsed. It is async, as a CNN loads its library. */
export async function loadSessionRecommender(saved: unknown): Promise<SessionRecommender> {
  const { memory, members, ...record } = readSaved(saved, { ...FORMAT, migrations }, savedSchema);
  const ensemble: Ensemble = [];
  for (const { model, weight, state } of members) {
    ensemble.push({ model, weight, member: await LEARNERS[model].load(state) });
  }
  return new SessionRecommender(loadMemory(memory), ensemble, record);
}
