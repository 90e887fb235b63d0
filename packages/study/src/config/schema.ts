import { z } from "zod";
import type { Policies } from "../policies/schema";
import { methodSchema } from "./method";

export const LEVELS = ["features", "query", "personalized", "most-personalized"] as const;
export type Level = (typeof LEVELS)[number];

const MAX_FEATURES = 1000;

const name = z.string().trim().min(1).max(200);
const names = z.array(name).max(500);

/** A word whose plural adds an s, or both forms. */
const noun = z
  .union([name, z.tuple([name, name])], "expected a word, or its singular and plural in a list")
  .transform((word): [string, string] => (typeof word === "string" ? [word, `${word}s`] : word));

const wordsSchema = z.strictObject({
  product: noun.prefault("product"),
  seller: noun.prefault("seller"),
  purchase: noun.prefault("purchase"),
  /** What quantities count. */
  unit: noun.prefault("unit"),
  /** What the `market` column holds; "segment" by default. */
  market: noun.prefault("segment"),
  /** What a price is for, such as "night". */
  per: name.optional(),
  /** A symbol or a code. Without one, money is a plain number. */
  currency: name.optional(),
  /** The heading of the cost classes. */
  class: name.default("Class"),
});

/** Each list names columns of the file, or `features`. */
export const configSchema = z.strictObject({
  /** The column of the file that has each role. Names match whatever their case and spacing. */
  columns: z.strictObject({
    /** The id of a search. Rows may come in any order. */
    search: name,
    /** Ids keep their exact spelling. Where pandas has written 4 as 4.0, a config may still name it 4. */
    product: name,
    /** The position on the page, from `firstSlot`. */
    slot: name,
    /** The price shown. */
    price: name,
    clicked: name,
    /** A search has at most one purchase, and it was clicked. */
    purchased: name,
    /** Groups the searches whose products compete. Without it, all do. */
    market: name.optional(),
    /** The product's name, for the report. */
    name: name.optional(),
    /** Who sets the product's price. Without it, each product has its own seller. */
    seller: name.optional(),
    /**
     * Marks the searches in random order. Without it, rankers learn from today's order and are judged
     * on clicks corrected for position, and results are weak.
     */
    randomOrder: name.optional(),
    /**
     * When the search was made. In formulas it counts days. Without it or `periods`, prices are
     * averaged over the log.
     */
    date: name.optional(),
    /** For how many nights, days or months the price is paid; 1 by default. */
    nights: name.optional(),
    /** How many the consumer wants, such as seats or tickets; 1 by default. */
    quantity: name.optional(),
    /** The whole amount paid for a purchase. What exceeds price × nights × quantity is a hidden fee. */
    paid: name.optional(),
  }),
  /** The number of the top slot; 1 by default. */
  firstSlot: z.literal([0, 1]).default(1),
  /** The platform's share of revenue today; 0.1 by default. */
  commission: z.number().min(0).lt(1).optional(),
  /**
   * A search that shows a price outside this range is set aside. By default it runs from a fifth of
   * the 1st percentile to five times the 99th, rounded to one digit.
   */
  prices: z
    .strictObject({ min: z.number().positive().optional(), max: z.number().positive().optional() })
    .default({}),
  /** Formulas over the file's columns and the features before them. */
  features: z
    .record(name, z.string().max(2000))
    .refine(
      (all) => Object.keys(all).length <= MAX_FEATURES,
      `expected at most ${MAX_FEATURES} features`,
    )
    .default({}),
  /** Columns that hold categories, and enter as an indicator for each but the first. */
  categories: names.default([]),
  /** The terms of demand. A column with gaps enters as its value or 0, with a marker `name:missing`. */
  demand: z
    .strictObject({
      /** Seen on the list. */
      visible: names.default([]),
      /** Seen after a click. */
      hidden: names.default([]),
      /** Traits of a search that change the sensitivity to price. */
      priceShifters: names.default([]),
      /** What consumers infer hidden terms from, besides price and rank. By default, the visible ones. */
      beliefs: names.optional(),
      /** What predicts fees, as a share of the price. */
      fees: names.default([]),
      /** What moves prices and not demand, such as a cost or a price experiment. */
      instruments: names.default([]),
      /**
       * The coefficients that vary among consumers: price, outside, searchCost or a feature's. A
       * feature that is not also a term has a mean of 0. By default, price and searchCost.
       */
      random: z.array(name).max(24).optional(),
      /** Groups of those that are correlated. By default price and searchCost, if both are random. */
      correlated: z.array(z.array(name).min(2).max(24)).max(12).optional(),
    })
    .prefault({}),
  /**
   * What each ranker sees beyond the one before; a level that adds nothing repeats it. Today's ranking
   * is learned from all of these, less the features that compare a product with its list.
   */
  levels: z
    .strictObject({
      /** By default, the visible and hidden terms that no later level names. It always has `logPrice`. */
      features: names.optional(),
      query: names.default([]),
      personalized: names.default([]),
      "most-personalized": names.default([]),
    })
    .prefault({}),
  /** What splits a market into periods, each with its own prices. By default, the date's month. */
  periods: names.optional(),
  /** The lists default to the visible and hidden terms that belong to the product. */
  costs: z
    .strictObject({
      /** Each class may have its own cost curve. */
      class: name.optional(),
      /** The controls in the regression of cost on quantity. */
      controls: names.optional(),
      /** The features that predict a product's sales, and those of its rivals that instrument them. */
      own: names.optional(),
      rivals: names.optional(),
    })
    .default({}),
  /** Traits of a search by which surplus is broken down. By default, the price shifters with few values. */
  groups: names.optional(),
  /** How the steps are estimated. */
  method: methodSchema.default({}),
  /** Changes to evaluate, by name. */
  policies: z.custom<Policies>().optional(),
  /** Further columns that must not change within a search. */
  sameInSearch: names.default([]),
  /**
   * Columns that move in step with the price because they cause it, and are not computed from it.
   * Otherwise a term or a ranker's feature is refused if it is a plain formula of the price, changes
   * only with it, or puts every list in its order. Instruments are exempt.
   */
  notFromPrice: names.default([]),
  /**
   * The report's nouns and currency. A noun is a word whose plural adds an s, or a list of both forms.
   * The keys of results.json keep their names.
   */
  words: wordsSchema.prefault({}),
});

export type Config = z.output<typeof configSchema>;
export type Words = Config["words"];

/** Describes a log: what its columns mean, and which of them each step uses. */
export type MarketplaceConfig = z.input<typeof configSchema>;
