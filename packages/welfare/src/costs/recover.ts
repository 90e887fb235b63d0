// A firm's margins n − mc solve Σ_{l ∈ f} (n_l − mc_l) ∂q_l/∂p_j = −k_j q_j, for each of its products j.
// Symbols: docs/notation.md#prices-and-welfare.
import type { Id, Provenance, Task } from "@twosided/core-math";
import { LuDecomposition, Matrix, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { jobOptions } from "../inputs";
import { checkMarket, type CheckedMarket } from "../checked-market";
import { studyMarketSchema, parseMarkets, type Market } from "../market";
import { proceeds, sellsNothing, totalSlope } from "../profit";
import { provenanceOf } from "../provenance";
import type { MarketResponses } from "../simulation/responses";
import { Simulator, type Sampling } from "../simulation/simulator";

/** Arrays are by product. */
export interface MarketCosts {
  market: Id;
  /** NaN where demand is zero or does not respond to price. */
  costs: Float64Array;
  quantities: Float64Array;
  /** ∂q/∂p with the order of the lists held fixed, and through the order. */
  directSlope: Float64Array;
  rankSlope: Float64Array;
  /** Flags demand that rises with price. No cost makes such a price the best. */
  upwardSloping: Uint8Array;
}

export interface CostRow {
  market: Id;
  product: Id;
  price: number;
  quantity: number;
  cost: number;
  /** What the seller keeps of the price, less the cost. */
  markup: number;
  directSlope: number;
  rankSlope: number;
  elasticity: number;
  /** The cost is NaN under "no-demand". Under "upward-sloping", no cost makes the price the best. */
  status: "ok" | "negative-cost" | "upward-sloping" | "no-demand";
}

export interface RecoveredCosts {
  markets: MarketCosts[];
  rows: CostRow[];
  counts: { products: number; negativeCosts: number; upwardSloping: number; noDemand: number };
  provenance: Provenance;
}

/** The margins at which every firm's first-order conditions hold: a linear system for each firm. */
function impliedMargins(market: CheckedMarket, { own, cross }: MarketResponses): Float64Array {
  const { start, product } = market.siblings;
  const margins = own.quantity.map(() => NaN);
  const responds = (j: number): boolean =>
    !sellsNothing(own.quantity[j]) && totalSlope(own, j) !== 0;
  for (let first = 0; first < margins.length; first++) {
    const siblings = product.subarray(start[first], start[first + 1]);
    if (siblings[0] < first) continue;
    const firm = [first, ...siblings].filter(responds);
    if (firm.length === 0) continue;
    const place = new Map(firm.map((j, index) => [j, index]));
    const slopes = Matrix.eye(firm.length);
    firm.forEach((j, row) => {
      for (let pair = start[j]; pair < start[j + 1]; pair++) {
        const column = place.get(product[pair]);
        if (column !== undefined)
          slopes.set(row, column, totalSlope(cross, pair) / totalSlope(own, j));
      }
    });
    const system = new LuDecomposition(slopes);
    if (system.isSingular()) continue;
    const alone = firm.map((j) => (-market.sellerShare[j] * own.quantity[j]) / totalSlope(own, j));
    const solved = system.solve(Matrix.columnVector(alone));
    firm.forEach((j, row) => (margins[j] = solved.get(row, 0)));
  }
  return margins;
}

export const recoverTask: Task<{ market: CheckedMarket; settings: Sampling }, MarketCosts> = {
  name: "welfare/recover-costs",
  run({ market, settings }) {
    const { prices } = market;
    const responses = new Simulator(market, settings, "solve").responses(prices);
    const { own } = responses;
    const margins = impliedMargins(market, responses);
    return {
      market: market.id,
      costs: margins.map((margin, j) => proceeds(market, j, prices[j]) - margin),
      quantities: own.quantity.slice(),
      directSlope: own.directSlope.slice(),
      rankSlope: own.rankSlope.slice(),
      upwardSloping: Uint8Array.from(prices, (_, j) => Number(totalSlope(own, j) > 0)),
    };
  },
};

function costRows(market: CheckedMarket, found: MarketCosts): CostRow[] {
  return Array.from(market.prices, (price, j) => {
    const cost = found.costs[j];
    const quantity = found.quantities[j];
    const directSlope = found.directSlope[j];
    const rankSlope = found.rankSlope[j];
    const usual = cost < 0 ? "negative-cost" : "ok";
    return {
      market: market.id,
      product: market.products[j],
      price,
      quantity,
      cost,
      markup: proceeds(market, j, price) - cost,
      directSlope,
      rankSlope,
      elasticity: ((directSlope + rankSlope) * price) / quantity,
      status: Number.isNaN(cost) ? "no-demand" : found.upwardSloping[j] ? "upward-sloping" : usual,
    };
  });
}

const schema = z.strictObject(jobOptions);
export type RecoverOptions = z.input<typeof schema>;

/**
 * The marginal costs at which the observed prices meet the first-order conditions. Implausible ones
 * are counted and flagged, never clipped. A solver given the same `draws` and `seed` meets the same
 * consumers, and so returns the observed prices.
 */
export async function recoverCosts(
  markets: readonly Market[],
  options?: RecoverOptions,
): Promise<RecoveredCosts> {
  const { executor, signal, onProgress, ...settings } = parseOptions(
    "recoverCosts",
    schema,
    options,
  );
  const jobs = parseMarkets("recoverCosts", studyMarketSchema, markets).map((market) => ({
    market: checkMarket(market, ["prices"]),
    settings,
  }));
  const found = await executor.map(recoverTask, jobs, { signal, onProgress });
  const rows = jobs.flatMap(({ market }, index) => costRows(market, found[index]));
  const count = (status: CostRow["status"]): number =>
    rows.filter((row) => row.status === status).length;
  return {
    markets: found,
    rows,
    counts: {
      products: rows.length,
      negativeCosts: count("negative-cost"),
      upwardSloping: count("upward-sloping"),
      noDemand: count("no-demand"),
    },
    provenance: provenanceOf("inversion of first-order conditions", settings),
  };
}
