import { rowCount, toTable, type Table, type TableInput } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import type { z } from "zod";
import { provenanceOf } from "../provenance";
import { learnExamples } from "./examples";
import { tabulateFeatures, type SessionFeatures } from "./features/table";
import { hasNumericItems } from "./log/event-log";
import { requireEvents } from "./log/layout";
import { UNIT } from "./log/pages";
import { factorItemProperties } from "./memory/factors";
import { Memory } from "./memory/memory";
import { loadNetwork } from "./models/cnn";
import { fitEnsemble } from "./models/ensemble";
import {
  featureSchema,
  fitSchema,
  type SessionFeatureOptions,
  type SessionRecommenderOptions,
} from "./options";
import { SessionRecommender } from "./recommender";

/** A memory that knows the items' properties and no events. */
function startMemory(table: Table, settings: z.output<typeof featureSchema>): Memory {
  requireEvents(rowCount(table));
  const { columns, actions, timeUnit, separator, properties, propertyColumns, factors } = settings;
  const numericItems = hasNumericItems(table, settings);
  const svd =
    properties && factorItemProperties(properties, { ...propertyColumns, separator, factors });
  const memory = new Memory(
    { columns, actions, timeUnit, separator, numericItems },
    {
      width: svd?.singularValues.length ?? 0,
      factors: new Int16Array(svd?.factors.map((value) => Math.round(UNIT * value)) ?? []),
    },
  );
  for (const item of svd?.items ?? []) memory.vocabulary.items.add(item);
  return memory;
}

/**
 * Trains the two-stage recommender of Zhang, Wang and Liu (RecSys Challenge 2019) on an event log.
 * One pass in order of time builds the counts of stage one and the features of the training
 * clickouts, each from earlier events only. The result does not depend on the number of threads,
 * nor on the order of the rows if the log has steps.
 */
export async function fitSessionRecommender(
  events: TableInput,
  options?: SessionRecommenderOptions,
): Promise<SessionRecommender> {
  const settings = parseOptions("fitSessionRecommender", fitSchema, options);
  settings.signal?.throwIfAborted();
  // If its library is missing, that is said before the other models are trained.
  if (settings.models.includes("cnn")) await loadNetwork();
  const table = toTable(events);
  const memory = startMemory(table, settings);
  const { examples, diagnostics } = await learnExamples(memory, table, settings);
  const ensemble = await fitEnsemble(examples, settings);
  return new SessionRecommender(memory, ensemble, {
    diagnostics: { ...diagnostics, trainingClickouts: examples.clicked.length },
    provenance: provenanceOf(
      "two-stage session recommender",
      {
        ...settings,
        properties: settings.properties !== undefined,
      },
      ensemble.map(({ member }) => member.source),
    ),
  });
}

/**
 * The features of every clickout in a log, as training sees them, for models of your own. There are
 * 103, and 11 more with properties.
 *
 * - List: position, and price against the list, the item's usual price and the user's earlier
 * choices.
 * - Stage one: popularity, usual position, transitions, what each device, platform and filter tends
 * to choose, and item factors.
 * - Interactions: each kind's count and recency on the item, and dwell time.
 * - Session: distance from the last item touched, the latest sort, filter and search, and changes
 * from the previous list.
 * - User: acts on the item in earlier sessions, and habits of scrolling and repeating.
 */
export function sessionFeatures(
  events: TableInput,
  options?: SessionFeatureOptions,
): SessionFeatures {
  const table = toTable(events);
  const settings = parseOptions("sessionFeatures", featureSchema, options);
  return tabulateFeatures(startMemory(table, settings), table);
}
