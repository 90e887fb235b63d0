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
      /**
       * A linear spline: its knots, or a number of pieces to be cut at quantiles. The coefficients
       * `name:1`, `name:2` and so on are the slopes of the pieces.
       */
      knots: z.union([knots, z.int().min(1).max(50)]).optional(),
      /**
       * An indicator, called `name=level`, for each level but the lowest; at most 500 levels. Levels
       * are labels: "1.1" and "1.10" differ, and the number 7 matches the text "7".
       */
      categorical: z.boolean().optional(),
      /** Adds the indicator `name:missing`. If it is a number, that number also counts as missing. */
      missing: z.union([z.boolean(), z.number()]).optional(),
    })
    .refine((term) => !(term.categorical && term.knots), "a categorical term has no knots"),
]);

/**
 * A column, or a column and how it enters. Its units do not matter. Segment and time effects are
 * categorical terms that do not vary within a search.
 *
 * Collinear terms are an error, with one exception: if they add up to a constant, as a full set of
 * brand indicators does, `outside` is fixed at zero.
 */
export type Term = z.input<typeof termSchema>;

export const termsOption = z.array(termSchema).default([]);

/** What a model is made of, whether it is fitted or stated. */
export const specificationShape = {
  /** The column of search ids; "search" by default. A search may have up to 5,000 rows. */
  search: column.default("search"),
  /**
   * The column of prices for one night, or null if there is none. Its coefficient is the mean slope
   * at average shifters: −exp(ρ + σ²/2) in Kaye's notation. Its sign is not imposed.
   */
  price: column.nullable(),
  /** The column of positions on the page, from 1 and with gaps allowed; or null if there is none. */
  slot: column.nullable(),
  /** Utility is for one night; nights scale quantities and money. */
  nights: column.optional(),
  /** Marks the searches shown in random order. Beliefs are learned from the others. */
  randomOrder: column.optional(),
  /** Searches by one consumer share her random coefficients. */
  consumer: column.optional(),
  /** Features that are seen on the list. */
  visible: termsOption,
  /** Features that only a click reveals. */
  hidden: termsOption,
  /** Fees for one night that only a click reveals; missing where they were not recorded. */
  hiddenPrice: column.optional(),
  /** What predicts the fee as a share of the price, by median regression on the rows that have a fee. */
  hiddenPriceTerms: termsOption,
  /**
   * What consumers expect of hidden features and fees: a regression on `terms`, price and log rank,
   * learned before the fit from the searches in default order.
   */
  beliefs: z
    .strictObject({
      /** What consumers infer hidden features from, beside price and rank. The visible terms by default. */
      terms: z.array(termSchema).optional(),
      /** By default the log, or the price itself where some are not positive. */
      price: z.enum(["log", "linear", "none"]).optional(),
      /** True by default. False leaves search cost as the only effect of position. */
      rank: z.boolean().default(true),
      /** Ranks at which the slope in log rank changes; none by default. */
      rankKnots: slotKnots.default([]),
      /** Whether the spread of hidden utility adds to the value of a click; true by default. */
      spread: z.boolean().default(true),
    })
    .prefault({}),
  /**
   * The cost of a click is `link` of an index in the slot and any shifters. The index's coefficients
   * are `searchCost`, `searchCost:firstSlot`, `searchCost:logSlot:1` and so on.
   */
  searchCost: z
    .strictObject({
      /** Softplus for Gumbel errors and exp for normal ones, by default. */
      link: z.enum(["softplus", "exp"]).optional(),
      /** Slots at which the slope in log slot changes. 4 and 10 by default, where lists reach them. */
      knots: slotKnots.optional(),
      /** A term for the first slot. On by default where lists have three slots or more. */
      firstSlot: z.boolean().optional(),
      /** Any other terms in the index. */
      shifters: termsOption,
    })
    .prefault({}),
  /** Traits z of a search, which are centred, and multiply the price coefficient by exp(π · z). */
  priceShifters: termsOption,
  /**
   * Terms whose coefficients vary among consumers: normally, or lognormally for price. Each adds
   * `sd(term)`.
   */
  random: z.array(z.string()).max(24).default([]),
  /** Groups of correlated random terms, as in `[["price", "searchCost"]]`. Each pair adds `corr(a,b)`. */
  correlated: z.array(z.array(z.string()).min(2)).default([]),
  /**
   * Kinds of visitor, from 1 (the default) to 4. The second adds `kind2:logOdds`, the log of its
   * share over the first's. It also adds `kind2:outside`, `kind2:searchCost` and any
   * `kind2:discovery`, which are its departures from the first kind's constants.
   */
  visitorKinds: z.int().min(1).max(4).optional(),
  /**
   * Greminger's search and discovery: she sees `shown` products at first (one, if this is true), and
   * pays to scroll to each further one. Cost and beliefs then have no terms in position.
   */
  discovery: z.union([z.boolean(), z.strictObject({ shown: z.int().min(1) })]).optional(),
  /** Kaye's "gumbel" shocks (the default), or Ursu, Seiler and Honka's "normal" ones. */
  errors: z.enum(["gumbel", "normal"]).default("gumbel"),
  /** True by default. False if every search must end in a purchase. */
  outsideOption: z.boolean().default(true),
  /** Every consumer makes a first click, at no cost; false by default. */
  freeFirstClick: z.boolean().default(false),
  /**
   * True by default. False if no shock is seen before search, as in Wei and Jiang's model. Only the
   * smoothed estimator fits that model, and `simulate` must stand in for its predictions.
   */
  listShock: z.boolean().default(true),
};

export type Specification = z.output<z.ZodObject<typeof specificationShape>>;

/** How a fit allows for quality that the log does not show. */
export const qualityShape = {
  /**
   * The column of product ids. Each product gets an effect that is seen on the list, and one that a
   * click reveals. A feature with under 5% of its variance within products counts as fixed, and is
   * identified by comparing products.
   */
  product: column.optional(),
  /**
   * Terms that move price and not demand, such as a cost or the arm of a price experiment. Their
   * changes within products are used, unless those are weak and all their variation is not.
   */
  instruments: z.array(termSchema).max(100).optional(),
};

export type QualityOptions = z.output<z.ZodObject<typeof qualityShape>>;

/** The column of prices as sellers set them, where the model's own price column may hold others. */
export const observedPriceOption = column.optional();

/** The columns that record what consumers did. */
export const outcomeShape = {
  /** A column of 0 or 1; "clicked" by default. */
  clicked: column.default("clicked"),
  /** A column of 0 or 1; "purchased" by default. A search has at most one purchase, which is clicked. */
  purchased: column.default("purchased"),
  /** From 1; 0 if not clicked. */
  clickOrder: column.optional(),
  /** A search's sampling weight. */
  weight: column.optional(),
};

export type OutcomeRoles = z.output<z.ZodObject<typeof outcomeShape>>;
