import { isMissing, TwosidedError, type Table } from "@twosided/core-math";
import { cellError, requireColumn } from "@twosided/core-math/internal";
import type { EventDiagnostics } from "./diagnostics";
import type { Vocabulary } from "./dictionary";
import { withRoom } from "./grow";
import { CONTEXTS, listEntries, type Layout } from "./layout";

/** The challenge's lists hold 25. */
export const MAX_LIST_LENGTH = 1000;

/** Logarithms and shares are kept in whole thousandths, whose sums are exact and save compactly. */
export const UNIT = 1000;

/** What a visitor saw at a clickout. */
export interface Page {
  items: Int32Array;
  /** In thousandths; NaN for missing. */
  logPrices: Float32Array;
  /** The number of its category in each of the contexts. */
  contexts: number[];
}

/** The pages of a log's clickouts, end to end. */
export class Pages {
  private readonly start = [0];
  private readonly contexts: number[] = [];
  private items = new Int32Array(0);
  private logPrices = new Float32Array(0);

  constructor(
    private readonly layout: Layout,
    private readonly vocabulary: Vocabulary,
    private readonly diagnostics: EventDiagnostics,
  ) {}

  /** Reads the page in a row, and returns its number. */
  read(table: Table, row: number): number {
    const { columns, separator } = this.layout;
    const cell = (name?: string): unknown =>
      name === undefined ? null : requireColumn(table, name)[row];
    const ids = listEntries(cell(columns.impressions), separator);
    const prices = listEntries(cell(columns.prices), separator);
    if (ids.length > MAX_LIST_LENGTH) {
      throw new TwosidedError(
        "too-large",
        `Column "${columns.impressions}", row ${row + 1}: the list has ${ids.length} items; the limit is ${MAX_LIST_LENGTH}.`,
      );
    }
    if (prices.length > 0 && prices.length !== ids.length) {
      const problem = `there are ${prices.length} prices for ${ids.length} items`;
      throw cellError(columns.prices as string, row, problem);
    }
    const first = this.start[this.start.length - 1];
    this.items = withRoom(this.items, first + ids.length);
    this.logPrices = withRoom(this.logPrices, first + ids.length);
    let end = first;
    for (let entry = 0; entry < ids.length; entry++) {
      const id = ids[entry].trim();
      if (id === "") throw cellError(columns.impressions, row, `item ${entry + 1} is empty`);
      const item = (this.items[end] = this.vocabulary.items.add(id));
      let earlier = first;
      while (this.items[earlier] !== item) earlier++;
      if (earlier < end) this.diagnostics.repeatedImpressions++;
      else this.logPrices[end++] = prices.length > 0 ? this.logPrice(prices[entry], row) : NaN;
    }
    for (const context of CONTEXTS) {
      const value = cell(columns[context]);
      const category = `${context} ${isMissing(value) ? "" : value}`;
      this.contexts.push(this.vocabulary.contexts.add(category));
    }
    return this.start.push(end) - 2;
  }

  private logPrice(text: string, row: number): number {
    const price = Number(text);
    if (price > 0 && price < Infinity) return Math.round(UNIT * Math.log(price));
    if (price !== 0 && text !== "NaN") {
      throw cellError(this.layout.columns.prices as string, row, `"${text}" is not a price`);
    }
    this.diagnostics.missingPrices++;
    return NaN;
  }

  get(page: number): Page {
    const from = this.start[page];
    const to = this.start[page + 1];
    return {
      items: this.items.subarray(from, to),
      logPrices: this.logPrices.subarray(from, to),
      contexts: this.contexts.slice(page * CONTEXTS.length, (page + 1) * CONTEXTS.length),
    };
  }
}
