// What a model knows of each product: its two effects, and the prior mean of those that it has not seen.
import { groupRows, sharedCopy, type Id, type Table } from "@twosided/core-math";
import { crossProducts, findCollinear, gather, idOption } from "@twosided/core-math/internal";
import { z } from "zod";
import { regressProducts } from "./beliefs";
import { addColumns } from "./terms";

/** An effect is seen on the list, or revealed by a click. Arrays over both are in this order. */
export const PARTS = ["seen", "revealed"] as const;
export type Part = (typeof PARTS)[number];

const priorTermSchema = z.object({
  name: z.string(),
  part: z.enum(PARTS),
  /** On a constant, then on a product's mean of each trait. */
  weights: z.array(z.number()),
});

export type PriorTerm = z.output<typeof priorTermSchema>;

export const productsSchema = z
  .object({
    column: z.string(),
    /** The prior mean of the effects is linear in these. */
    terms: z.array(priorTermSchema),
    /** Empty until the model is fitted. */
    ids: z.array(idOption),
    /** Two for each product, prior mean included. The one that is seen is over λ. */
    effects: z.array(z.number()),
  })
  .refine(({ ids, effects }) => effects.length === 2 * ids.length, "a product has two effects");

export type Products = z.output<typeof productsSchema>;

/** The products of some lists. */
export interface Catalogue {
  ids: Id[];
  /** By place in the lists. */
  product: Int32Array;
  /** By product: how many rows show it. */
  shown: Int32Array;
}

export function catalogueOf(table: Table, rows: Int32Array, column: string): Catalogue {
  const { ids, groupOf, start } = groupRows(table, column);
  const shown = start.subarray(1).map((end, product) => end - start[product]);
  return { ids, product: gather(groupOf, rows), shown };
}

/** A model may know a hundred thousand products, and be asked about a few at a time. */
const indexed = new WeakMap<Id[], Map<string, number>>();

/** For each id, its position among the known ones, or −1. The number 7 and the text "7" are one label. */
export function findIds(ids: Id[], known: Id[]): number[] {
  const positions =
    indexed.get(known) ?? new Map(known.map((id, position) => [String(id), position]));
  indexed.set(known, positions);
  return ids.map((id) => positions.get(String(id)) ?? -1);
}

export function productMeans(column: Float64Array, { product, shown }: Catalogue): Float64Array {
  const totals = new Float64Array(shown.length);
  for (let at = 0; at < product.length; at++) totals[product[at]] += column[at];
  return totals.map((total, j) => total / shown[j]);
}

/** A column less each product's mean of it. */
export function withinProducts(column: Float64Array, catalogue: Catalogue): Float64Array {
  const means = productMeans(column, catalogue);
  const within = new Float64Array(column.length);
  for (let at = 0; at < within.length; at++) within[at] = column[at] - means[catalogue.product[at]];
  return within;
}

/** The share of a column's variance that lies within products. */
export function withinShare(column: Float64Array, catalogue: Catalogue): number {
  const means = productMeans(column, catalogue);
  const centre = means.reduce((sum, x, j) => sum + x * catalogue.shown[j], 0) / column.length;
  let within = 0;
  let all = 0;
  for (let at = 0; at < column.length; at++) {
    within += (column[at] - means[catalogue.product[at]]) ** 2;
    all += (column[at] - centre) ** 2;
  }
  // What is left of a constant is rounding error.
  return within > 1e-12 * all ? within / all : 0;
}

/** A column whose mean by product may say something of the product's quality. */
export interface Trait {
  name: string;
  column: Float64Array;
  /** The effects whose prior mean takes it. */
  parts: Part[];
  /** Whether it is a fixed feature of products. */
  isFixed: boolean;
}

export interface FixedFeature {
  name: string;
  /** By product. */
  means: Float64Array;
}

export function fixedFeatures(traits: Trait[], catalogue: Catalogue): FixedFeature[] {
  return traits
    .filter(({ isFixed }) => isFixed)
    .map(({ name, column }) => ({ name, means: productMeans(column, catalogue) }));
}

/**
 * Mundlak's (1978) terms: with a product's mean of a column in the prior, the column's own coefficient
 * rests on changes within products, however much the effects are shrunk. Each mean is taken net of
 * the fixed features, so that their coefficients keep their meaning.
 */
export function learnPriorTerms(traits: Trait[], catalogue: Catalogue): PriorTerm[] {
  const means = traits.map(({ column }) => productMeans(column, catalogue));
  const constant = new Float64Array(catalogue.ids.length).fill(1);
  const positions = (keeps: (trait: Trait) => boolean): number[] =>
    traits.flatMap((trait, k) => (keeps(trait) ? [k] : []));
  const productsOf = (chosen: number[]): Float64Array =>
    crossProducts([constant, ...chosen.map((k) => means[k])]);
  const fixed = positions(({ isFixed }) => isFixed);

  function weightsOf(k: number): number[] {
    const others = traits[k].isFixed ? [] : fixed;
    const [fitted] = regressProducts(productsOf([...others, k]), others.length + 1).coefficients;
    return [
      -fitted[0],
      ...traits.map((_, i) =>
        i === k ? 1 : -(others.includes(i) ? fitted[others.indexOf(i) + 1] : 0),
      ),
    ];
  }

  return PARTS.flatMap((part) => {
    const inModel = positions(({ isFixed, parts }) => isFixed && !parts.includes(part));
    const order = [...inModel, ...positions(({ parts }) => parts.includes(part))];
    return findCollinear(productsOf(order), order.length + 1)
      .independent.filter((position) => position > inModel.length)
      .map((position) => order[position - 1])
      .map((k) => ({ name: traits[k].name, part, weights: weightsOf(k) }));
  });
}

/** Each prior term's value for each product. */
export function priorValues(
  terms: PriorTerm[],
  traits: Float64Array[],
  catalogue: Catalogue,
): Float64Array[] {
  const means = traits.map((column) => productMeans(column, catalogue));
  return terms.map(({ weights: [constant, ...weights] }) =>
    addColumns(new Float64Array(catalogue.ids.length).fill(constant), means, weights),
  );
}

/** Products' quality by place: a known product has its effects, and any other has its prior terms. */
export function qualityColumns(
  { terms, ids, effects }: Products,
  traits: Float64Array[],
  catalogue: Catalogue,
): { priors: Float64Array[]; effects: Float64Array[] } {
  const known = findIds(catalogue.ids, ids);
  const byPlace = (values: Float64Array): Float64Array =>
    sharedCopy(Float64Array, gather(values, catalogue.product));
  return {
    priors: priorValues(terms, traits, catalogue).map((values) =>
      byPlace(values.map((value, j) => (known[j] < 0 ? value : 0))),
    ),
    effects: PARTS.map((_, part) =>
      byPlace(Float64Array.from(known, (j) => (j < 0 ? 0 : effects[2 * j + part]))),
    ),
  };
}
