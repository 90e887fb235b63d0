import { z } from "zod";

const column = z.string().min(1);
const ascending = (values: number[]): boolean => values.every((x, i) => !(x <= values[i - 1]));
const knots = z.array(z.number()).max(50).refine(ascending, "knots must rise");
const slotKnots = z.array(z.number().gt(1)).max(50).refine(ascending, "knots must rise");

const termSchema = z.union([
  column,
  z
    .strictObject({
      column,
      /** A linear spline: its knots, or a number of pieces to be cut at quantiles. */
      knots: z.union([knots, z.int().min(1).max(50)]).optional(),
      /** An indicator for each level but the lowest. */
      categorical: z.boolean().optional(),
      /** An indicator for missing values. A number also counts as missing. */
      missing: z.union([z.boolean(), z.number()]).optional(),
    })
    .refine((term) => !(term.categorical && term.knots), "a categorical term has no knots"),
]);

/** A column, or a column and how it enters. */
export type Term = z.input<typeof termSchema>;

export const termsOption = z.array(termSchema).default([]);

/** What a model is made of, whether it is fitted or stated. */
export const specificationShape = {
  search: column.default("search"),
  price: column.nullable(),
  /** Position on the page, from 1. */
  slot: column.nullable(),
  /** Utility is for one night; nights scale quantities and money. */
  nights: column.optional(),
  /** Marks the searches shown in random order. Beliefs are learned from the others. */
  randomOrder: column.optional(),
  /** Searches by one consumer share her random coefficients. */
  consumer: column.optional(),
  visible: termsOption,
  /** Features that only a click reveals. */
  hidden: termsOption,
  /** Fees for one night that only a click reveals; missing where they were not recorded. */
  hiddenPrice: column.optional(),
  /** What predicts the fee, as a share of the price. */
  hiddenPriceTerms: termsOption,
  beliefs: z
    .strictObject({
      /** What consumers infer hidden features from, beside price and rank. The visible terms by default. */
      terms: z.array(termSchema).optional(),
      /** By default the log, or the price itself where some are not positive. */
      price: z.enum(["log", "linear", "none"]).optional(),
      /** False leaves search cost as the only effect of position. */
      rank: z.boolean().default(true),
      rankKnots: slotKnots.default([]),
      /** Whether the spread of hidden utility adds to the value of a click. */
      spread: z.boolean().default(true),
    })
    .prefault({}),
  searchCost: z
    .strictObject({
      /** Softplus for Gumbel errors and exp for normal ones, by default. */
      link: z.enum(["softplus", "exp"]).optional(),
      /** Slots at which the slope in log slot changes. 4 and 10 by default, where lists reach them. */
      knots: slotKnots.optional(),
      /** A term for the first slot. On by default where lists have three slots or more. */
      firstSlot: z.boolean().optional(),
      shifters: termsOption,
    })
    .prefault({}),
  /** Traits of a search that multiply the price coefficient by exp(π · z). */
  priceShifters: termsOption,
  /** Terms whose coefficients vary among consumers: normally, or lognormally for price. */
  random: z.array(z.string()).max(24).default([]),
  /** Groups of random terms that are correlated with one another. */
  correlated: z.array(z.array(z.string()).min(2)).default([]),
  /** Kinds of visitor, each with its own share, outside option and search cost. One by default. */
  visitorKinds: z.int().min(1).max(4).optional(),
  /** Greminger's search and discovery: she sees `shown` products at first, and pays to scroll to each further one. */
  discovery: z.union([z.boolean(), z.strictObject({ shown: z.int().min(1) })]).optional(),
  errors: z.enum(["gumbel", "normal"]).default("gumbel"),
  /** False if every search must end in a purchase. */
  outsideOption: z.boolean().default(true),
  /** Every consumer makes a first click, at no cost. */
  freeFirstClick: z.boolean().default(false),
  /** False if no shock is seen before search, as in Wei and Jiang's model. */
  listShock: z.boolean().default(true),
};

export type Specification = z.output<z.ZodObject<typeof specificationShape>>;

/** How a fit allows for quality that the log does not show. */
export const qualityShape = {
  /** The column of product ids. Each product gets an effect that is seen on the list, and one that a click reveals. */
  product: column.optional(),
  /** Terms that move price and not demand, such as a cost or the arm of a price experiment. */
  instruments: z.array(termSchema).max(100).optional(),
};

export type QualityOptions = z.output<z.ZodObject<typeof qualityShape>>;

/** The column of prices as sellers set them, where the model's own price column may hold others. */
export const observedPriceOption = column.optional();

/** The columns that record what consumers did. */
export const outcomeShape = {
  clicked: column.default("clicked"),
  purchased: column.default("purchased"),
  /** From 1; 0 if not clicked. */
  clickOrder: column.optional(),
  /** A search's sampling weight. */
  weight: column.optional(),
};

export type OutcomeRoles = z.output<z.ZodObject<typeof outcomeShape>>;
