import {
  groupRows,
  isMissing,
  numberColumn,
  Random,
  rowsOfGroup,
  toTable,
  TwosidedError,
  type Column,
  type Table,
  type TableInput,
} from "@twosided/core-math";
import { cellError, parseOptions, readSaved } from "@twosided/core-math/internal";
import { dateColumn, selectColumns } from "@twosided/datasets";
import { z } from "zod";
import { spellingIn } from "../config/comparisons";
import { featureScope } from "../config/features";
import { evaluator, parseFormula, type Formula } from "../config/formula";
import { DAY } from "../config/operations";
import { configSchema, type Config } from "../config/schema";
import { logOptions } from "../options";
import { numberFormula } from "../policies/inputs";

export const DESIGNED_RANKER = { format: "twosided/designed-ranker", formatVersion: 1 };

const stateSchema = z.object({
  score: z.string().max(1e6),
  /** Is added to the score. A product that it lacks has 0, the mean. */
  productScores: z.record(z.string(), z.number()),
  /** The scale of the Gumbel noise, by slot from the top; the last holds for the rest. Empty for none. */
  noise: z.array(z.number().positive()),
  /** What a seller's extra commission adds to the score, for each unit of its rate. */
  paidRankStrength: z.number(),
  /** The highest such rate. */
  paidRankMaximum: z.number().optional(),
  columns: configSchema.shape.columns,
  features: configSchema.shape.features,
  categories: configSchema.shape.categories,
});

type State = z.output<typeof stateSchema>;

const predictSchema = z.strictObject({ dateOrder: logOptions.dateOrder });

const rankSchema = predictSchema.extend({
  /** For the same lists each time. Without it, each call has new noise. */
  seed: z.int().optional(),
  /** Under paid rank: the column of each seller's extra commission, as a share of the price. */
  extraCommission: z.string().optional(),
});

type PredictOptions = z.input<typeof predictSchema>;
export type RankOptions = z.input<typeof rankSchema>;

/** The config's features that a formula needs, directly or through others. */
export function featuresBehind(config: Config, formula: string): Config["features"] {
  const lookUp = featureScope(config);
  const needed = new Set<string>();
  const visit = (text: string): void =>
    void parseFormula(text, (name) => {
      const isNew = Object.hasOwn(config.features, name) && !needed.has(name);
      needed.add(name);
      if (isNew) visit(config.features[name]);
      return lookUp(name);
    });
  visit(formula);
  return Object.fromEntries(Object.entries(config.features).filter(([name]) => needed.has(name)));
}

/** A ranker that `design` chose. It scores rows with the log's columns, and needs no other file. */
export class DesignedRanker {
  /** The columns that it reads. */
  readonly features: string[];
  /** @internal */
  readonly formula: Formula;
  readonly #state: State;
  readonly #productScores: Map<string, number>;
  /** Ids that a reader of numbers would respell, as it makes 7 of 007. */
  readonly #idsAsNumbers: Map<number, string>;

  /** Use `marketplace.design` or `loadDesignedRanker`. */
  constructor(state: State) {
    const { columns, features, categories } = (this.#state = state);
    this.formula = numberFormula({ columns, features, categories }, state.score);
    this.#productScores = new Map(Object.entries(state.productScores));
    const numerals = [...this.#productScores.keys()].filter((id) => /^\d+(\.\d+)?$/.test(id));
    this.#idsAsNumbers = new Map(numerals.map((id) => [+id, id]));
    const read = this.formula.inputs.map(({ column }) => column);
    const product = this.#productScores.size > 0 ? [columns.product] : [];
    this.features = [...new Set([columns.search, ...product, columns.price, ...read])];
  }

  /** @internal The part of each score that belongs to the product, whatever its price. */
  productScores(products: ArrayLike<unknown>): Float64Array {
    const scores = this.#productScores;
    return Float64Array.from(products, (id) => scores.get(spellingIn(scores, `${id}`) ?? "") ?? 0);
  }

  #read(rows: Table, { dateOrder }: PredictOptions): Table {
    const { date } = this.#state.columns;
    const source = { ...selectColumns(rows, this.features) };
    if (date && source[date])
      source[date] = dateColumn(source, date, dateOrder).map((time) => time / DAY);
    return source;
  }

  /** A new product scores 0, so a known one must not pass for new. */
  #checkIds(ids: Column): Column {
    const { product } = this.#state.columns;
    for (let row = 0; row < ids.length; row++) {
      const id = ids[row];
      if (isMissing(id)) throw cellError(product, row, "the id is missing");
      const known = typeof id === "number" && this.#idsAsNumbers.get(id);
      if (known && !spellingIn(this.#productScores, id))
        throw cellError(product, row, `the log spells ${id} as "${known}". Read ids as text`);
    }
    return ids;
  }

  #scores(source: Table): Float64Array {
    const { search, product, price } = this.#state.columns;
    const rows = { search: source[search], price: numberColumn(source, price), source };
    const own = this.#productScores.size > 0 && this.productScores(this.#checkIds(source[product]));
    return (evaluator(rows)(this.formula) as Float64Array).map((score, row) => {
      if (Number.isFinite(score)) return score + (own ? own[row] : 0);
      const gap = this.formula.inputs.find(({ column, isNeeded, asNumber }) => {
        if (!isNeeded) return false;
        const values = asNumber
          ? numberColumn(source, column, { allowMissing: true })
          : source[column];
        return isMissing(values[row]);
      });
      if (gap) throw cellError(gap.column, row, "the value is missing");
      if (rows.price[row] <= 0) throw cellError(price, row, "a price must be above 0");
      throw new TwosidedError("invalid-data", `The score has no value in row ${row + 1}.`);
    });
  }

  #bids(rows: Table, name: string): Float64Array {
    const { paidRankMaximum: most = 1 } = this.#state;
    const bids = numberColumn(selectColumns(rows, [name]), name);
    const row = bids.findIndex((bid) => bid < 0 || bid > most);
    if (row < 0) return bids;
    throw cellError(name, row, `a bid is a share from 0 to ${most}, and this is ${bids[row]}`);
  }

  /** Each row's score, before noise and paid rank. */
  predict(rows: TableInput, options?: PredictOptions): Float64Array {
    return this.#scores(this.#read(toTable(rows), parseOptions("predict", predictSchema, options)));
  }

  /** Each row's slot in its search, from 1. Slots are filled from the top, each with its noise. */
  rank(rows: TableInput, options?: RankOptions): Int32Array {
    const choices = parseOptions("rank", rankSchema, options);
    const { seed = Math.floor(Math.random() * 2 ** 53), extraCommission } = choices;
    const { noise, paidRankStrength, columns } = this.#state;
    if (paidRankStrength !== 0 && extraCommission === undefined)
      throw new TwosidedError(
        "invalid-option",
        'rank: this ranker was designed with paid rank, so "extraCommission" must name a column.',
      );
    const table = toTable(rows);
    const source = this.#read(table, choices);
    const paid = extraCommission === undefined ? [] : this.#bids(table, extraCommission);
    const scores = this.#scores(source).map(
      (score, row) => score + paidRankStrength * (paid[row] ?? 0),
    );
    const random = Random.fromSeed(seed, "rank");
    const searches = groupRows(source, columns.search);
    const slots = new Int32Array(scores.length);
    const keys = new Float64Array(scores.length);
    searches.ids.forEach((_, search) => {
      let left = Array.from(rowsOfGroup(searches, search));
      for (let slot = 0; left.length > 0; slot++) {
        for (const row of left) keys[row] = scores[row] + (noise[slot] ?? 0) * random.gumbel();
        left.sort((a, b) => keys[b] - keys[a]);
        // From the last scale on, one sort has the same chances as a new draw for each slot.
        const placed = slot + 1 >= noise.length ? left : left.slice(0, 1);
        placed.forEach((row, place) => (slots[row] = slot + place + 1));
        left = left.slice(placed.length);
      }
    });
    return slots;
  }

  toJSON(): typeof DESIGNED_RANKER & State {
    return { ...DESIGNED_RANKER, ...this.#state };
  }
}

/** Reads what `JSON.stringify(ranker)` or `twosided design` wrote, as text or parsed. */
export function loadDesignedRanker(saved: unknown): DesignedRanker {
  return new DesignedRanker(readSaved(saved, DESIGNED_RANKER, stateSchema));
}
