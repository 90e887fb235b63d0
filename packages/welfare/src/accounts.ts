import type { Id, Provenance } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { checkMarket } from "./checked-market";
import { drawOptions } from "./inputs";
import { marketSchema, type Market } from "./market";
import { profit, taxRevenue } from "./profit";
import { provenanceOf } from "./provenance";
import { Simulator } from "./simulation/simulator";
import { surplusByGroup } from "./table/breakdowns";
import { addUp, type Totals } from "./table/jobs";

const schema = z.strictObject(drawOptions);
export type AccountsOptions = z.input<typeof schema>;

/** Expected totals, in money but for quantities. Arrays are by product. */
export interface Accounts extends Totals {
  /** Choice utility less search cost. */
  consumerSurplus: number;
  taxRevenue: number;
  quantities: Float64Array;
  profits: Float64Array;
  /** Empty unless the market has `groups`. */
  groups: { group: Id; consumerSurplus: number }[];
  provenance: Provenance;
}

/**
 * Who gets what at a market's own prices, which need not be an equilibrium. For personalised prices,
 * make each offer to each consumer a product. One seed and market id meet the same consumers.
 */
export function measureWelfare(market: Market, options?: AccountsOptions): Accounts {
  const settings = parseOptions("measureWelfare", schema, options);
  const { id = 0, ...parts } = parseOptions("measureWelfare", marketSchema, market);
  const checked = checkMarket({ ...parts, id }, ["prices", "costs"]);
  const { prices } = checked;
  const outcomes = new Simulator(checked, settings, "report").outcomes(prices);
  const quantities = outcomes.quantity;
  const profits = quantities.map((sold, j) => profit(checked, j, prices[j], sold));
  const totals = addUp(checked, prices, outcomes, (_, j) => profits[j]);
  return {
    ...totals,
    consumerSurplus: totals.choiceUtility - totals.searchCost,
    taxRevenue: taxRevenue(checked, prices, quantities),
    quantities,
    profits,
    groups: surplusByGroup(checked, outcomes),
    provenance: provenanceOf("accounts at given prices", settings),
  };
}
