// The gains of each side under a grid of rankers, at the old prices and in the new equilibrium.
import { solveFrontier, type Frontier, type Pricing } from "@twosided/welfare";
import { gainsOf, tableOptions, type Gains } from "./gains";
import { marketRules, referenceMarket } from "./rules";
import { REFERENCE } from "./settings";

export interface RankerPoint {
  personalisation: number;
  priceWeight: number;
  held: Gains;
  /** Null without a certified equilibrium. */
  repriced: Gains | null;
  /** Once hotels reprice, no other ranker of the grid is as good for every side and better for one. */
  isEfficient: boolean;
}

const RANKERS = [0, 0.5, 1].flatMap((personalisation) =>
  [0, 0.5, 1, 1.5, 2, 3].map((priceWeight) => ({ personalisation, priceWeight })),
);

export async function traceFrontier(): Promise<RankerPoint[]> {
  const market = await referenceMarket();
  const trace = (pricing: Pricing): Promise<Frontier> =>
    solveFrontier([market], {
      ...tableOptions("quick"),
      pricing,
      values: [...RANKERS.keys()],
      policy: (index) => marketRules({ ...REFERENCE, ...RANKERS[index] }),
    });
  const held = await trace("fixed");
  const repriced = await trace("constant-cost");
  return repriced.rows.map((row, index) => ({
    ...RANKERS[index],
    held: gainsOf(held.rows[index]),
    repriced: row.status === "ok" ? gainsOf(row) : null,
    isEfficient: row.status === "ok" && row.efficient,
  }));
}
