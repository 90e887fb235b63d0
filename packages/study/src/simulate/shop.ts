import { Random, toTable, type Provenance, type Table } from "@twosided/core-math";
import { parseOptions, seedOption } from "@twosided/core-math/internal";
import { defineSearchDemand, type SearchDemand } from "@twosided/search-demand";
import { z } from "zod";
import { configSchema, type MarketplaceConfig } from "../config/schema";
import { toLog } from "../log/log";
import { runnerOptions } from "../options";
import type { RankingRule } from "../policies/schema";
import { provenanceOf } from "../provenance";
import { recorded, withRunner } from "../run";
import { simulateSearches } from "./searches";

const shopSchema = z.strictObject({
  /** In all, shared evenly among the categories and months; 12,000 by default. */
  searches: z.int().min(100).max(1e6).default(12_000),
  /** 3 by default. */
  categories: z.int().min(1).max(1000).default(3),
  /** In each category; 8 by default. Every second one shares its seller with the one before. */
  products: z.int().min(3).max(40).default(8),
  /** Each has its own costs, and so its own equilibrium prices; 4 by default. */
  months: z.int().min(1).max(120).default(4),
  seed: seedOption,
  ...runnerOptions,
});

export type SimulateMarketplaceOptions = z.input<typeof shopSchema>;

export interface SimulatedMarketplace {
  /** A row for each product shown in each search. */
  log: Table;
  /** Describes that log, for `fitMarketplace`. */
  config: MarketplaceConfig;
  /** What the log hides. `marginalCost` is by row. */
  truth: { demand: SearchDemand; ranking: RankingRule; marginalCost: Float64Array };
  provenance: Provenance;
}

const CONFIG = {
  columns: {
    search: "search",
    product: "product",
    seller: "seller",
    market: "category",
    date: "date",
    slot: "slot",
    price: "price",
    randomOrder: "randomOrder",
    clicked: "clicked",
    purchased: "purchased",
  },
  commission: 0.1,
  demand: { visible: ["rating"], hidden: ["size"], priceShifters: ["member"] },
  levels: { personalized: ["member"] },
} satisfies MarketplaceConfig;

const RANKING = { score: "1.2 * rating - 3 * logPrice", noise: 1 };
const DEMAND = {
  price: "price",
  slot: "slot",
  randomOrder: "randomOrder",
  ...CONFIG.demand,
  searchCost: { knots: [], firstSlot: false },
  coefficients: {
    outside: 0.3,
    price: -0.04,
    "price:member": -0.3,
    rating: 0.6,
    size: 0.3,
    lambda: 0.5,
    searchCost: -1.6,
    "searchCost:logSlot": 0.35,
  },
};
const MEMBERS = 0.4;
const IN_RANDOM_ORDER = 0.3;

function drawLists(shape: z.output<typeof shopSchema>): Table {
  const random = Random.fromSeed(shape.seed, "shop");
  const perMarket = Math.ceil(shape.searches / (shape.categories * shape.months));
  const rows: object[] = [];
  for (let category = 1, search = 0; category <= shape.categories; category++) {
    const products = Array.from({ length: shape.products }, (_, index) => {
      const rating = 3 + Math.round(20 * random.uniform()) / 10;
      return {
        product: 100 * category + index,
        seller: `s${category}-${1 + Math.floor(index / 2)}`,
        rating,
        size: Math.round(100 * random.normal()) / 100,
        usualCost: 8 * rating + 10 * random.uniform(),
      };
    });
    for (let month = 0; month < shape.months; month++) {
      const date = new Date(Date.UTC(2024, month, 15)).toISOString().slice(0, 10);
      const offers = products.map(({ usualCost, ...product }, index) => {
        const cost = usualCost * (0.6 + 0.8 * random.uniform());
        return { ...product, slot: index + 1, price: cost + 20, cost };
      });
      for (let visit = 0; visit < perMarket; visit++) {
        const [member, randomOrder] = [MEMBERS, IN_RANDOM_ORDER].map(
          (share) => +(random.uniform() < share),
        );
        const visitor = { search: ++search, category, date, member, randomOrder };
        for (const offer of offers) rows.push({ ...visitor, ...offer, clicked: 0, purchased: 0 });
      }
    }
  }
  return toTable(rows);
}

/**
 * The click log of a small shop in which every assumption holds, with its config and its truth. Use it
 * to try the library. It is no evidence about any real marketplace.
 */
export async function simulateMarketplace(
  options?: SimulateMarketplaceOptions,
): Promise<SimulatedMarketplace> {
  const shape = parseOptions("simulateMarketplace", shopSchema, options);
  const lists = drawLists(shape);
  const world = {
    ranking: RANKING,
    costs: "cost",
    commission: CONFIG.commission,
    demandFor: (_: unknown, columns: Table) => defineSearchDemand(columns, DEMAND),
  };
  const plain = recorded(shape);
  const { log, outcomes, demand, marginalCost } = await withRunner(
    shape,
    plain,
    () => plain,
    (runner) =>
      simulateSearches(toLog(lists, configSchema.parse(CONFIG)), world, shape.seed, runner),
  );
  const observed = Object.entries(lists).filter(([name]) => name !== "cost");
  const { clicked, purchased } = outcomes;
  return {
    log: { ...Object.fromEntries(observed), slot: log.slot, price: log.price, clicked, purchased },
    config: structuredClone(CONFIG),
    truth: { demand, ranking: { ...RANKING }, marginalCost },
    provenance: provenanceOf("simulated marketplace", plain, [demand]),
  };
}
