// An id's rate is (Σ y + priorRows · ȳ) / (its rows + priorRows), where ȳ is the mean label of all rows.
// Symbols: docs/notation.md#rankings.
import {
  groupRows,
  isMissing,
  numberColumn,
  sum,
  toTable,
  type Provenance,
  type Table,
  type TableInput,
} from "@twosided/core-math";
import {
  parseOptions,
  provenanceSchema,
  readSaved,
  requireColumn,
  seedOption,
  toId,
  type SavedFormat,
} from "@twosided/core-math/internal";
import { z } from "zod";
import { dealFolds, foldsOption } from "../data/folds";
import { LabelCodes } from "../data/labels";
import { isEmpty } from "../model/inputs";
import { provenanceOf } from "../provenance";
import { featuresOption } from "../train/options";

const schema = z.strictObject({
  query: z.string(),
  /** What is averaged, such as a column of clicks. */
  label: z.string(),
  /** The columns of ids. */
  ids: featuresOption,
  /**
   * Each id's mean is shrunk as if it had this many more rows at the overall mean. 20 by default.
   */
  priorRows: z.number().gt(0).default(20),
  /** 10 by default. */
  folds: foldsOption.default(10),
  seed: seedOption,
});
export type TargetRateOptions = z.input<typeof schema>;

const FORMAT = { format: "twosided/target-rates", formatVersion: 1 };
const stateSchema = z.strictObject({
  overall: z.number(),
  rates: z.array(z.tuple([z.string(), z.array(z.tuple([z.string(), z.number()]))])),
  provenance: provenanceSchema,
});
type State = z.output<typeof stateSchema>;

/** A column's cells, with records and dates spelled out. */
function idColumn(table: Table, name: string): unknown[] {
  return Array.from(requireColumn(table, name), (id) => {
    if (typeof id !== "object" || id === null) return id;
    return id instanceof Date ? String(id) : toId(id);
  });
}

/** Each id's shrunken mean label in the training data, for rows that were not among them. */
export class TargetRates {
  private readonly codes: LabelCodes[];

  constructor(private readonly state: State) {
    this.codes = state.rates.map(([, pairs]) => new LabelCodes(pairs.map(([id]) => id)));
  }

  get provenance(): Provenance {
    return this.state.provenance;
  }

  /** Columns named `<id>_rate`. An unseen or missing id gets the overall mean. */
  predict(data: TableInput): Record<string, Float64Array> {
    const table = toTable(data);
    return Object.fromEntries(
      this.state.rates.map(([name, pairs], index) => {
        const codes = isEmpty(table)
          ? new Float64Array(0)
          : this.codes[index].column({ [name]: idColumn(table, name) }, name);
        return [
          `${name}_rate`,
          codes.map((code) => (code >= 0 ? pairs[code][1] : this.state.overall)),
        ];
      }),
    );
  }

  toJSON(): SavedFormat & State {
    return { ...FORMAT, ...this.state };
  }
}

/** Reads what `JSON.stringify(rates)` wrote, as text or parsed. */
export function loadTargetRates(saved: unknown): TargetRates {
  return new TargetRates(readSaved(saved, FORMAT, stateSchema));
}

/** Each row's id as a number from 0, or −1 if it is missing, and the ids as text. */
function numberIds(column: ArrayLike<unknown>): { codes: Int32Array; keys: string[] } {
  const codeOf = new Map<string, number>();
  const codes = Int32Array.from(column, (id) => {
    if (isMissing(id)) return -1;
    return codeOf.get(String(id)) ?? codeOf.set(String(id), codeOf.size).size - 1;
  });
  return { codes, keys: [...codeOf.keys()] };
}

/**
 * Mean labels by id. `columns` holds the rates to train on, each from other folds of queries only.
 * Leaving out just a row's own label would not do, since trees can read it back from the rate.
 */
export function targetRates(
  data: TableInput,
  options: TargetRateOptions,
): TargetRates & { columns: Record<string, Float64Array> } {
  const settings = parseOptions("targetRates", schema, options);
  const { query, ids, priorRows, folds, seed } = settings;
  const table = toTable(data);
  const label = numberColumn(table, settings.label);
  const groups = groupRows(table, query);
  const foldOfQuery = dealFolds(groups.ids.length, folds, seed);
  const foldOf = groups.groupOf.map((group) => foldOfQuery[group]);
  const columns: Record<string, Float64Array> = {};
  const rates = ids.map((name): State["rates"][number] => {
    const { codes, keys } = numberIds(idColumn(table, name));
    const ratesWithout = (fold: number): ((code: number) => number) => {
      const totals = new Float64Array(keys.length + 1);
      const counts = new Float64Array(keys.length + 1);
      for (let row = 0; row < codes.length; row++) {
        if (foldOf[row] === fold) continue;
        totals[codes[row] + 1] += label[row];
        counts[codes[row] + 1]++;
      }
      const prior = sum(totals) / sum(counts);
      return (code) =>
        code < 0 ? prior : (totals[code + 1] + priorRows * prior) / (counts[code + 1] + priorRows);
    };
    const column = (columns[`${name}_rate`] = new Float64Array(codes.length));
    for (let fold = 0; fold < folds; fold++) {
      const rateOf = ratesWithout(fold);
      for (let row = 0; row < codes.length; row++)
        if (foldOf[row] === fold) column[row] = rateOf(codes[row]);
    }
    const rateOf = ratesWithout(-1);
    return [name, keys.map((key, code) => [key, rateOf(code)])];
  });
  const provenance = provenanceOf("out-of-fold target rates", settings);
  return Object.assign(new TargetRates({ overall: sum(label) / label.length, rates, provenance }), {
    columns,
  });
}
