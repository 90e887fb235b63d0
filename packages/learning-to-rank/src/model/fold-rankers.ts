import {
  groupRows,
  indicesWhere,
  rowCount,
  toTable,
  type Id,
  type PortableModel,
  type Provenance,
  type Table,
  type TableInput,
} from "@twosided/core-math";
import {
  gather,
  idOption,
  readSaved,
  requireColumn,
  type SavedFormat,
} from "@twosided/core-math/internal";
import { z } from "zod";
import { isEmpty } from "./inputs";
import { rankerSchema, TreeRanker } from "./ranker";

/** A ranker's share in the scores of some rows. */
export interface Assignment {
  ranker: TreeRanker;
  weight: number;
  rows: Int32Array;
  /** The features of those rows. */
  table: Table;
}

const FORMAT = { format: "twosided/fold-rankers", formatVersion: 1 };
const savedSchema = z.strictObject({
  query: z.string(),
  rankers: z.array(rankerSchema).min(2),
  folds: z.array(z.tuple([idOption, z.int().min(0)])),
});

/** One ranker for each fold, trained without that fold's queries. */
export class FoldRankers {
  /** One reader gives the id 7 as a number, and another as text. */
  readonly #foldOfLabel: Map<string, number>;

  constructor(
    /** The column of query ids. */
    readonly query: string,
    readonly rankers: TreeRanker[],
    private readonly folds: Map<Id, number>,
  ) {
    this.#foldOfLabel = new Map(Array.from(folds, ([id, fold]) => [String(id), fold]));
  }

  get features(): string[] {
    return this.rankers[0].features;
  }

  get provenance(): Provenance {
    return this.rankers[0].provenance;
  }

  /** The fold that a query fell in, or −1 if it was not in the training data. */
  foldOf(query: Id): number {
    return this.folds.get(query) ?? this.#foldOfLabel.get(String(query)) ?? -1;
  }

  /** Scores each row by the ranker that never saw its query; new queries get the mean of all. */
  predict(data: TableInput): Float64Array {
    const table = toTable(data);
    const scores = new Float64Array(rowCount(table));
    if (isEmpty(table)) return scores;
    for (const { ranker, weight, rows, table: part } of assignRows(this, table)) {
      ranker.predict(part).forEach((score, i) => (scores[rows[i]] += weight * score));
    }
    return scores;
  }

  toPortable(): PortableModel {
    return { kind: FORMAT.format, state: this.toJSON() };
  }

  toJSON(): SavedFormat & z.output<typeof savedSchema> {
    return {
      ...FORMAT,
      query: this.query,
      rankers: this.rankers.map(({ state }) => state),
      folds: [...this.folds],
    };
  }
}

/** Reads what `JSON.stringify(rankers)` wrote, as text or parsed. */
export function loadFoldRankers(saved: unknown): FoldRankers {
  const { query, rankers, folds } = readSaved(saved, FORMAT, savedSchema);
  return new FoldRankers(
    query,
    rankers.map((state) => new TreeRanker(state)),
    new Map(folds),
  );
}

export function* assignRows(model: FoldRankers, table: Table): Generator<Assignment> {
  const { ids, groupOf } = groupRows(table, model.query);
  const foldOfGroup = ids.map((id) => model.foldOf(id));
  for (let fold = -1; fold < model.rankers.length; fold++) {
    const rows = indicesWhere(groupOf.length, (row) => foldOfGroup[groupOf[row]] === fold);
    if (rows.length === 0) continue;
    const part = Object.fromEntries(
      model.features.map((name) => [name, gather(requireColumn(table, name), rows)]),
    );
    const rankers = fold < 0 ? model.rankers : [model.rankers[fold]];
    for (const ranker of rankers) yield { ranker, weight: 1 / rankers.length, rows, table: part };
  }
}
