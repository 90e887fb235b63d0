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
  /** What the `market` column holds. */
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
  columns: z.strictObject({
    search: name,
    product: name,
    slot: name,
    price: name,
    clicked: name,
    purchased: name,
    /** Groups the searches whose products compete. Without it, all do. */
    market: name.optional(),
    /** The product's name, for the report. */
    name: name.optional(),
    /** Who sets the product's price. Without it, each product has its own seller. */
    seller: name.optional(),
    randomOrder: name.optional(),
    date: name.optional(),
    /** For how many nights, days or months the price is paid. */
    nights: name.optional(),
    /** How many the consumer wants, such as seats or tickets. */
    quantity: name.optional(),
    /** The whole amount paid for a purchase, fees included. */
    paid: name.optional(),
  }),
  /** The number of the top slot. */
  firstSlot: z.literal([0, 1]).default(1),
  /** The platform's share of revenue today; 0.1 by default. */
  commission: z.number().min(0).lt(1).optional(),
  /** A search that shows a price outside this range is set aside. */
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
  demand: z
    .strictObject({
      /** Seen on the list. */
      visible: names.default([]),
      /** Seen after a click. */
      hidden: names.default([]),
      /** Traits of a search that change the sensitivity to price. */
      priceShifters: names.default([]),
      /** What consumers infer hidden terms from. By default, the visible ones. */
      beliefs: names.optional(),
      /** What predicts fees, as a share of the price. */
      fees: names.default([]),
      /** What moves prices and not demand, such as a cost or a price experiment. */
      instruments: names.default([]),
      /** The coefficients that vary among consumers. By default, price and searchCost. */
      random: z.array(name).max(24).optional(),
      /** Groups of those that are correlated. By default price and searchCost, if both are random. */
      correlated: z.array(z.array(name).min(2).max(24)).max(12).optional(),
    })
    .prefault({}),
  /** What each ranker sees beyond the one before. */
  levels: z
    .strictObject({
      /** By default, the visible and hidden terms that no later level names. */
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
      controls: names.optional(),
      /** The features that predict a product's sales, and those of its rivals that instrument them. */
      own: names.optional(),
      rivals: names.optional(),
    })
    .default({}),
  /** Traits of a search by which surplus is broken down. By default, the price shifters with few values. */
  groups: names.optional(),
  method: methodSchema.default({}),
  /** Changes to evaluate, by name. */
  policies: z.custom<Policies>().optional(),
  /** Further columns that must not change within a search. */
  sameInSearch: names.default([]),
  /** Columns that move in step with the price, but are not computed from it, as its cause is not. */
  notFromPrice: names.default([]),
  words: wordsSchema.prefault({}),
});

export type Config = z.output<typeof configSchema>;
export type Words = Config["words"];

/** Describes a log: what its columns mean, and which of them each step uses. */
export type MarketplaceConfig = z.input<typeof configSchema>;
