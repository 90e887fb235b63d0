import { TwosidedError, type Demand, type Id, type Ranker } from "@twosided/core-math";
import { idOption, listOption, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import {
  demandOption,
  isRanker,
  marketError,
  numbersOption,
  rankerOption,
  type Numbers,
} from "./inputs";

/** Marginal cost at quantity q is costs + linear · (q − at) + quadratic · (q² − at²). */
export interface CostCurve {
  linear: Numbers;
  quadratic?: Numbers;
  /** The quantity at which marginal cost equals `costs`; 0 by default. */
  at?: Numbers;
}

/** Lets each seller bid, with each price, an extra rate of commission that raises the product's score. */
export interface PaidRank {
  /** The score rises by this times the bid. */
  strength: number;
  /** The highest bid, as a share of the price before tax; 0.2 by default. A product with 0 cannot bid. */
  maximum?: Numbers;
}

/**
 * Sellers and the consumers they compete for. Arrays have a value for each product. Ids, names,
 * owners and groups are labels, equal only if they are spelled alike: 3 is "3", and "1.1" is not
 * "1.10".
 */
export interface Market {
  /** Names the market and labels its random draws; by default, its index. */
  id?: Id;
  /** Quantities and surplus, at any prices and in any order. */
  demand: Demand;
  /** Needed when the order of a list matters to demand. */
  ranker?: Ranker;
  /** Observed prices, or where the search for an equilibrium starts. */
  prices?: ArrayLike<number>;
  /** Marginal costs, which may be negative. */
  costs?: Numbers;
  /** How marginal costs rise with quantity. Profit takes off the area under the curve. */
  costCurve?: CostCurve;
  /** Each product's firm. By default, each product is a firm. */
  owners?: ArrayLike<Id>;
  /** Each product's name; by default, its index. */
  products?: ArrayLike<Id>;
  /** By list: the group of consumers who see it. By default, the demand's own `groups`. */
  groups?: ArrayLike<Id>;
  /** The platform's share of the price before both taxes. */
  commission?: Numbers;
  /** A rate on the price, as VAT is. Prices are what consumers pay, so they include it. */
  tax?: Numbers;
  /** Money on each unit sold. A price is (the price before tax + this) × (1 + `tax`). */
  unitTax?: Numbers;
  /** Prices are always positive: a millionth of the mean starting price stands for zero. */
  minPrices?: Numbers;
  /** `Infinity` leaves a product uncapped. */
  maxPrices?: Numbers;
  /**
   * The share of revenue, from 0 (the default) to 0.05, that may be left with uncertified prices. No
   * product may hold over a fifth of it, even at its better price, and none whose firm has others may
   * be in it. The `residual` leaves them out, and the `certificate` does not.
   */
  fringe?: number;
  /** Flags the products that keep their `prices`. Under paid rank they still bid. */
  fixed?: ArrayLike<boolean | number>;
  /** Added to the ranker's scores, in the units of those scores. */
  boosts?: Numbers;
  /**
   * The slot in which a product is always shown, from 1; 0 leaves it to the ranker. A list that is
   * too short shows it last, and two products of one list cannot share a slot. Pins that cut the
   * other slots into s stretches make solving up to s² − s + 1 times slower.
   */
  pinnedSlots?: ArrayLike<number>;
  /** Bids are solved for, so a market whose prices are taken as observed cannot have it. */
  paidRank?: PaidRank;
  /** Multiplies the options `draws` and `maxDraws` in this market, for one that is larger than the others. */
  drawFactor?: number;
}

export const marketSchema = z.strictObject({
  id: idOption.optional(),
  demand: demandOption,
  ranker: rankerOption.optional(),
  prices: listOption().optional(),
  costs: numbersOption.optional(),
  costCurve: z
    .strictObject({
      linear: numbersOption,
      quadratic: numbersOption.optional(),
      at: numbersOption.optional(),
    })
    .optional(),
  owners: listOption<Id>().optional(),
  products: listOption<Id>().optional(),
  groups: listOption<Id>().optional(),
  commission: numbersOption.optional(),
  tax: numbersOption.optional(),
  unitTax: numbersOption.optional(),
  minPrices: numbersOption.optional(),
  maxPrices: numbersOption.optional(),
  fringe: z.number().min(0).max(0.05).optional(),
  fixed: listOption<boolean | number>().optional(),
  boosts: numbersOption.optional(),
  pinnedSlots: listOption().optional(),
  paidRank: z
    .strictObject({ strength: z.number().min(0).max(1e6), maximum: numbersOption.optional() })
    .optional(),
  drawFactor: z.number().positive().optional(),
});

const entrantSchema = z.strictObject({
  product: idOption,
  /** Its price while prices are fixed, and where its search starts. */
  price: z.number(),
  /** Constant, whatever curve the others have. */
  cost: z.number(),
  /** Needed if the market has `owners`. */
  owner: idOption.optional(),
  /** These are needed where the market gives them by product. */
  commission: z.number().optional(),
  tax: z.number().optional(),
  unitTax: z.number().optional(),
  minPrice: z.number().optional(),
  maxPrice: z.number().or(z.literal(Infinity)).optional(),
});

export type Entrant = z.input<typeof entrantSchema>;

/**
 * What a scenario changes: the ranker alone, or any parts of the market. With other `products`, the
 * baseline's costs, owners and the rest carry over by name, and new products are listed in `entrants`.
 */
export type Alternative = Ranker | (Partial<Omit<Market, "id">> & { entrants?: Entrant[] });

export interface StudyMarket extends Market {
  /** For a sample of markets: one over this one's chance of being drawn. It multiplies its part in every total. */
  weight?: number;
  /** By name. Every market of a table needs the same names. */
  alternatives?: Record<string, Alternative>;
}

const changesSchema = marketSchema
  .omit({ id: true })
  .partial()
  .extend({ entrants: z.array(entrantSchema).optional() });

export const studyMarketSchema = marketSchema.extend({
  weight: z.number().min(1).optional(),
  alternatives: z
    .record(
      z.string(),
      z.custom<Alternative>().superRefine((value, context) => {
        if (isRanker(value)) return;
        for (const issue of changesSchema.safeParse(value, { reportInput: true }).error?.issues ??
          [])
          context.addIssue({ ...issue });
      }),
    )
    .optional(),
});

/**
 * Checks the shape of each market, and gives each an id of its own.
 * @param ids for the markets that have none; by default, their indices
 */
export function parseMarkets<Shape extends Market>(
  caller: string,
  schema: z.ZodType<Shape>,
  markets: readonly Shape[],
  ids: Id[] = [],
): (Shape & { id: Id })[] {
  if (!Array.isArray(markets) || markets.length === 0) {
    throw new TwosidedError("invalid-data", `${caller} needs an array of one or more markets.`);
  }
  const seen = new Set<string>();
  return markets.map((market: Shape, index) => {
    const id = market?.id ?? ids[index] ?? index;
    if (seen.has(String(id))) throw marketError(id, "two markets have this id");
    seen.add(String(id));
    return { ...parseOptions(`${caller}, market ${JSON.stringify(id)}`, schema, market), id };
  });
}
