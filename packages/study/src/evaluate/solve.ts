import {
  solveWelfare,
  type Pricing,
  type StudyMarket,
  type WelfareOptions,
  type WelfareTable,
} from "@twosided/welfare";
import { marketsOf, solverOptions, type Change, type Model } from "../markets/markets";
import type { Runner } from "../run";
import { need } from "../step";

const PARTS = ["rows", "products", "sellers", "groups", "byMarket", "markets"] as const;

/**
 * Solves a model's markets as they are, and under each change. Where costs are given, today's prices
 * need be no equilibrium: fixed prices are then the log's own, and the other rows solve the baseline too.
 * @param options `markets` takes the place of all the model's
 */
export async function solveChanges(
  model: Model,
  changes: Map<string, Change>,
  wanted: Pricing[],
  { executor, signal }: Runner,
  { markets: some, ...options }: WelfareOptions & { markets?: StudyMarket[] } = {},
): Promise<WelfareTable> {
  const { given } = need(model.costs);
  const markets = some ?? marketsOf(model, changes);
  const solve = (pricing: Pricing[], further?: WelfareOptions): Promise<WelfareTable> =>
    solveWelfare(markets, {
      ...solverOptions(model),
      executor,
      signal,
      pricing,
      ...further,
      ...options,
    });
  const pricings = wanted.filter((pricing) => pricing !== "cost-curve" || model.curve.value);
  if (pricings.length === 0) need(model.curve);
  const moving = pricings.filter((pricing) => pricing !== "fixed");
  if (!given || moving.length === 0) return solve(pricings);

  const [repriced, fixed] = await Promise.all([
    solve(moving, { solveBaseline: true, checkBaseline: false, unexplained: "move" }),
    moving.length < pricings.length ? solve(["fixed"]) : undefined,
  ]);
  const joined = PARTS.map((part) => [part, [...(fixed?.[part] ?? []), ...repriced[part]]]);
  return { ...repriced, ...Object.fromEntries(joined) };
}
