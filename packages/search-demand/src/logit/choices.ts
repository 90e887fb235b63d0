import { sharedArray, type Table } from "@twosided/core-math";
import { z } from "zod";
import { catalogueOf, productsSchema, qualityColumns } from "../design/products";
import { groupSearches, runsOf, type Searches } from "../design/searches";
import { encode, encoderSchema } from "../design/terms";
import { drawsOption, haltonPoints } from "../likelihood/draws";
import type { ChoiceState } from "./kernel";

/** Beyond this many draws in all, consumers reuse them in turn. */
const MAX_POINTS = 2 ** 18;

export const logitDesignSchema = z.object({
  search: z.string(),
  consumer: z.string().optional(),
  terms: z.array(encoderSchema),
  /** If so, its constant follows the terms. After it come the prior terms of the products. */
  hasOutside: z.boolean(),
  random: z.array(z.number()),
  draws: drawsOption,
  products: productsSchema.optional(),
});

export type LogitDesign = z.output<typeof logitDesignSchema>;

export interface Choices extends ChoiceState {
  searches: Searches;
}

export function groupChoices(
  table: Table,
  { search, consumer }: Pick<LogitDesign, "search" | "consumer">,
): Searches {
  return groupSearches(table, { search, slot: null }, consumer ? [consumer] : []);
}

/** Lays out the features, each less its value in the first row of its search: a logit sees only differences. */
export function layOutChoices(
  table: Table,
  design: LogitDesign,
  searches = groupChoices(table, design),
): Choices {
  const { hasOutside, random, draws, products } = design;
  const terms = encode(table, design.terms, searches.rows);
  const quality =
    products && qualityColumns(products, terms, catalogueOf(table, searches.rows, products.column));
  const columns = [...terms, ...(quality?.priors ?? [])];
  const termCount = columns.length + +hasOutside;
  const start = searches.start.map((at, search) => at + (hasOutside ? search : 0));
  const features = sharedArray(Float64Array, termCount * start[start.length - 1]);
  for (let search = 0; search < searches.ids.length; search++) {
    const from = searches.start[search];
    const to = searches.start[search + 1];
    const outside = (start[search + 1] - 1) * termCount;
    for (let c = 0; c < columns.length; c++) {
      const column = columns[c];
      const k = c < terms.length ? c : c + +hasOutside;
      for (let at = from; at < to; at++) {
        features[(start[search] + at - from) * termCount + k] = column[at] - column[from];
      }
      if (hasOutside) features[outside + k] = -column[from];
    }
    if (hasOutside) features[outside + terms.length] = 1;
  }
  const units = runsOf(table, searches, design.consumer);
  const blocks = Math.min(units.length - 1, Math.ceil(MAX_POINTS / draws));
  const points = haltonPoints(blocks * draws, random.length);
  const parameters = sharedArray(Float64Array, termCount + random.length);
  const effects = quality?.effects[0] ?? new Float64Array(0);
  const places = searches.start;
  return {
    searches,
    features,
    termCount,
    start,
    places,
    effects,
    units,
    random,
    points,
    draws,
    parameters,
  };
}
