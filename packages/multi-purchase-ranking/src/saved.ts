// The saved forms of a learner: all of it, and the snapshot that servers need.
import type { RandomState } from "@twosided/core-math";
import {
  parseOptions,
  readSaved,
  seenIdsSchema,
  type SavedIds,
} from "@twosided/core-math/internal";
import { z } from "zod";
import { algorithms, blueprintOf, MAX_FEATURES, type AlgorithmName } from "./algorithms";
import { watchSchema, type SavedWatch } from "./change/watch";
import { checkNumbers, invalidData, REVENUE } from "./checks";
import { fromVersion1 } from "./migration";
import type { Blueprint, StorefrontState } from "./storefront";

export const SAVED_LEARNER = { format: "twosided/ranking-learner", formatVersion: 2 };
export const SNAPSHOT = { format: "twosided/ranking-snapshot", formatVersion: 1 };

/** All that changes in a learner's life. */
export interface LearnerState extends StorefrontState {
  /** The stream of random lists; null if it has not begun. */
  random: RandomState | null;
  ids: SavedIds;
  /** Null for the paper's learners. */
  watch: SavedWatch | null;
}

export type SavedLearner = typeof SAVED_LEARNER & LearnerState;
export type RankingSnapshot = typeof SNAPSHOT & StorefrontState;

const snapshotSchema = z.object({
  provenance: z.object({
    algorithm: z.enum(Object.keys(algorithms) as AlgorithmName[]),
    options: z.record(z.string(), z.unknown()),
    seed: z.int(),
  }),
  featureCount: z.int().min(0).max(MAX_FEATURES),
  size: z.int().min(1),
  removed: z.array(z.int().min(0)),
  memory: z.record(z.string(), z.array(z.number())),
  version: z.int().min(0),
});

const learnerSchema = snapshotSchema.extend({
  random: z.record(z.enum(["a", "b", "c", "d"]), z.number()).nullable(),
  ids: seenIdsSchema(),
  watch: watchSchema.nullable(),
});

function open<Fields extends z.output<typeof snapshotSchema>>(
  caller: string,
  fields: Fields,
): { blueprint: Blueprint; state: Fields & StorefrontState } {
  const { provenance, featureCount, memory, size, removed } = fields;
  const { algorithm, seed } = provenance;
  const settings = { ...provenance.options, seed, revenues: [] };
  const options = parseOptions(caller, algorithms[algorithm].schema, settings);
  checkNumbers("The saved revenues", memory.revenues, REVENUE);
  if (size > memory.revenues.length || removed.some((product) => product >= size)) {
    throw invalidData("The saved learner is damaged: it names products that it does not hold.");
  }
  const blueprint = blueprintOf(algorithm, options, featureCount);
  return { blueprint, state: { ...fields, provenance: blueprint.provenance } };
}

export function readLearner(saved: unknown): { blueprint: Blueprint; state: LearnerState } {
  const format = { ...SAVED_LEARNER, migrations: { 1: fromVersion1 } };
  return open("loadRankingLearner", readSaved(saved, format, learnerSchema));
}

export function readSnapshot(saved: unknown): { blueprint: Blueprint; state: StorefrontState } {
  return open("rankingServer", readSaved(saved, SNAPSHOT, snapshotSchema));
}
