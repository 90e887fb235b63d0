import { TwosidedError } from "@twosided/core-math";
import { SeenIds, seenIdsSchema } from "@twosided/core-math/internal";
import { z } from "zod";
import { VOCABULARIES } from "../log/dictionary";
import { layoutSchema } from "../log/layout";
import type { Counts } from "./counts";
import type { Act } from "./history";
import { Memory } from "./memory";

/** Unlike `z.array`, this does not copy what may be millions of values. */
function arrayOf<Value>(type: "number" | "string"): z.ZodType<Value[]> {
  return z.custom<Value[]>(
    (values) => Array.isArray(values) && values.every((value) => typeof value === type),
    `expected an array of ${type}s`,
  );
}

const numbers = arrayOf<number>("number");
const TABLES = [
  "items",
  "transitions",
  "categories",
  "platformItems",
] satisfies (keyof Counts["tables"])[];

export const memorySchema = z.strictObject({
  format: layoutSchema.extend({ numericItems: z.boolean() }),
  catalogue: z.strictObject({ width: z.int().min(0), factors: numbers }),
  vocabulary: z.record(z.enum(VOCABULARIES), arrayOf<string>("string")),
  counts: z.record(z.enum(TABLES), z.strictObject({ keys: numbers, values: numbers })),
  /** For each user, the recalled acts as JSON text, which takes far less memory than arrays do. */
  acts: arrayOf<string>("string"),
  ids: seenIdsSchema(),
});
export type SavedMemory = z.output<typeof memorySchema>;

/** Sessions and times are written as changes from the act before, which keeps them short. */
function writeActs(acts: Act[]): string {
  let last = { session: 0, time: 0 };
  const rows = acts.map((act) => {
    const { session, action, item, start, time, step, events, position, logPrice, list } = act;
    const row = [
      session - last.session,
      start - last.time,
      time - start,
      action,
      item,
      step,
      events,
    ];
    last = act;
    return position < 0 && list.length === 0 ? row : [...row, position, logPrice, ...list];
  });
  return JSON.stringify(rows);
}

function readActs(text: string): Act[] {
  let session = 0;
  let time = 0;
  return (JSON.parse(text) as number[][]).map((row) => {
    const [change, pause, duration, action, item, step, events, position = -1] = row;
    if (
      row.length < 7 ||
      !row.every((value, i) => Number.isInteger(i === 8 ? (value ?? 0) : value))
    ) {
      throw new Error("an act is damaged");
    }
    const start = time + pause;
    [session, time] = [session + change, start + duration];
    const logPrice = row[8] ?? NaN;
    const list = new Int32Array(row.slice(9));
    return { session, action, item, start, time, step, events, position, logPrice, list };
  });
}

export function saveMemory({
  format,
  catalogue,
  vocabulary,
  counts,
  history,
  ids,
}: Memory): SavedMemory {
  return {
    format: structuredClone(format),
    catalogue: { width: catalogue.width, factors: Array.from(catalogue.factors) },
    vocabulary: Object.fromEntries(VOCABULARIES.map((kind) => [kind, [...vocabulary[kind].ids]])),
    counts: Object.fromEntries(TABLES.map((name) => [name, counts.tables[name].save()])),
    acts: vocabulary.users.ids.map((_, user) => writeActs(history.recall(user).reverse())),
    ids: ids.save(),
  } as SavedMemory;
}

export function loadMemory(saved: SavedMemory): Memory {
  const { width, factors } = saved.catalogue;
  const memory = new Memory(saved.format, { width, factors: new Int16Array(factors) });
  memory.ids = new SeenIds(saved.ids);
  try {
    for (const kind of VOCABULARIES) {
      for (const id of saved.vocabulary[kind]) memory.vocabulary[kind].add(id);
    }
    for (const name of TABLES) {
      if (!memory.counts.tables[name].load(saved.counts[name]))
        throw new Error(`the counts of ${name} are damaged`);
    }
    if (saved.acts.length !== memory.vocabulary.users.ids.length)
      throw new Error("users are missing");
    saved.acts.forEach((text, user) => {
      for (const act of readActs(text)) memory.history.store(user, act);
    });
  } catch (error) {
    const message = `The saved recommender cannot be loaded: ${(error as Error).message}.`;
    throw new TwosidedError("invalid-data", message, { cause: error });
  }
  return memory;
}
