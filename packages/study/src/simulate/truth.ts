import { median } from "@twosided/core-math";
import type { SearchDemand } from "@twosided/search-demand";
import { PRICINGS } from "@twosided/welfare";
import { breakDown, priceChanges, type PriceChange } from "../evaluate/breakdowns";
import { planFor } from "../evaluate/evaluate";
import { studyRows, type StudyRow } from "../evaluate/rows";
import { settlePolicies } from "../evaluate/settle";
import { solveChanges } from "../evaluate/solve";
import type { Marketplace } from "../marketplace";
import type { Policies } from "../policies/schema";
import type { Runner } from "../run";
import { attemptValue, mapStep } from "../step";
import { costsByClass, type ClassCosts } from "../supply/costs";
import { trueModel, type World } from "./searches";

/** The truth of a simulated market, in the shape of the estimates. */
export interface TrueResults {
  coefficients: { term: string; value: number }[];
  costs: ClassCosts[];
  /** The median, over products, of the recovered cost's distance from the true one, as a fraction of price. */
  medianCostError: number | null;
  costCurve: { costClass: string; linear: number; quadratic: number }[];
  /** The same policies, noise included, under the true demand, costs and default ranking. */
  welfare: StudyRow[];
  priceChanges: PriceChange[];
}

export interface KnownTruth {
  world: Omit<World, "demandFor">;
  demand: SearchDemand;
  marginalCost(market: string, product: string): number;
}

/** Evaluates a fitted marketplace's policies again, with the truth in place of each estimate. */
export async function compareWithTruth(
  { fitted, costs }: Marketplace,
  policies: Policies | undefined,
  { world, demand, marginalCost }: KnownTruth,
  runner: Runner,
): Promise<TrueResults> {
  const estimated = fitted.model;
  const model = trueModel(estimated.sample, world, demand, estimated);
  const { plans } = await planFor(fitted, policies);
  const table = await attemptValue(() =>
    solveChanges(model, settlePolicies(estimated, plans).changes, [...PRICINGS], runner),
  );
  const names = ["baseline", ...plans.keys()];
  const scenarios = PRICINGS.flatMap((pricing) => names.map((ranker) => ({ ranker, pricing })));
  // A ranker that was learned from little is a policy like any other, so only its absence counts.
  const trained = estimated.rankers.value ? [] : [mapStep(estimated.rankers, () => true)];
  const welfare = studyRows(scenarios, table, ({ ranker, pricing }) => [
    ...(plans.get(ranker)?.level ? trained : []),
    ...(pricing === "cost-curve" ? [model.curve] : []),
  ]);

  const trueCosts = costs.map((row) => ({
    ...row,
    cost: marginalCost(row.market, String(row.product)),
  }));
  // A cost that could not be recovered counts as missed altogether.
  const errors = costs.map(({ cost, price }, i) =>
    cost === null ? Number.MAX_VALUE : Math.abs(cost - trueCosts[i].cost) / price,
  );
  const classes = fitted.estimates.costs.byClass.map(({ costClass }) => costClass);
  return {
    coefficients: demand.coefficients.map(({ term, estimate }) => ({ term, value: estimate })),
    costs: costsByClass(trueCosts, classes),
    medianCostError: errors.length > 0 ? median(errors) : null,
    costCurve: Object.entries(model.curve.value ?? {}).map(([costClass, terms]) => ({
      costClass,
      ...terms,
    })),
    welfare,
    priceChanges: priceChanges(welfare, breakDown(model.sample, table.value, welfare)),
  };
}
