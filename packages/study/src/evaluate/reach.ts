// A solved row can still lie where the model has nothing to say.
import { sum } from "@twosided/core-math";
import type { Scenario, WelfareTable } from "@twosided/welfare";
import { PRICE_LIMIT } from "../markets/markets";
import { percent } from "../report/labels";
import { doubtsFrom, type Step } from "../step";
import { isScenario } from "./rows";

/** Shares of the units sold. Costs are estimates, so a few may fall on the wrong side of a cap. */
const TOLERATED = { atALoss: 0.01, farFromToday: 0.1 };

type Product = WelfareTable["products"][number];

function shareOfUnits(products: Product[], holds: (product: Product) => boolean): number {
  const units = (some: Product[]): number => sum(some.map(({ quantity }) => quantity));
  return units(products.filter(holds)) / units(products);
}

/** Sellers never leave in the model, and the log shows demand only near today's prices. */
export function reachDoubts(
  table: WelfareTable | null,
  scenario: Scenario,
  isCapped: boolean,
): Step<true> {
  const weights = new Map(table?.byMarket.map(({ market, weight }) => [market, weight]));
  const rowsOf = (ranker: string): Product[] =>
    (table?.products ?? [])
      .filter(isScenario({ ...scenario, ranker }))
      .map((row) => ({ ...row, quantity: row.quantity * (weights.get(row.market) ?? 1) }));
  const keyOf = ({ market, product }: Product): string => JSON.stringify([market, product]);
  const after = rowsOf(scenario.ranker);
  const atALoss = shareOfUnits(
    after,
    ({ profit, priceChange }) => isCapped && profit < 0 && (priceChange ?? 0) < 0,
  );
  const far = new Set(
    after
      .filter(({ priceChange }) => Math.abs(Math.log1p(priceChange ?? 0)) > Math.log(PRICE_LIMIT))
      .map(keyOf),
  );
  const farFromToday = shareOfUnits(rowsOf("baseline"), (row) => far.has(keyOf(row)));
  return {
    value: true,
    doubts: doubtsFrom(
      atALoss > TOLERATED.atALoss &&
        `Under the cap, ${percent(atALoss, 0)} of the units are sold at a loss, and the model lets no seller leave. To take products off sale, add "remove".`,
      farFromToday > TOLERATED.farFromToday &&
        `The prices of ${percent(farFromToday, 0)} of today's units fall by over half or more than double, and the log does not show demand that far away.`,
    ),
  };
}
