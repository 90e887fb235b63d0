import type { Id } from "@twosided/core-math";
import { recoverTask, type MarketCosts } from "../costs/recover";
import { marketError, productError } from "../inputs";
import { checkMarket, type CheckedMarket } from "../checked-market";
import type { StudyMarket } from "../market";
import { marginalCost } from "../profit";
import { certifyTask, rootTask } from "./jobs";
import type { Pricing } from "./rows";
import { screenTask, shortOfDrawsTask } from "./stability";
import { runJobs, withSameDraws, type Study } from "./study";

/** A market with its costs known, at the baseline's prices. */
export interface Baseline {
  given: Given;
  market: Given;
  checked: CheckedMarket;
  quantities: Float64Array;
  /** The same on the cost curve, where more prices may be held. */
  onCurve?: Baseline;
}

type Given = StudyMarket & { id: Id; drawnAt?: Float64Array };

/** Fills in the costs that were left out. A price that no cost explains is held. */
function withCosts(market: Given, checked: CheckedMarket, recovered: MarketCosts): Given {
  if (market.costs !== undefined) return market;
  const { costs, quantities, upwardSloping } = recovered;
  const unknown = costs.findIndex((cost, j) => Number.isNaN(cost) && quantities[j] > 1e-280);
  if (unknown >= 0) {
    const problem = "demand does not respond to its price, so its cost cannot be recovered";
    throw productError(checked, unknown, problem);
  }
  return {
    ...market,
    // A product that nobody buys earns nothing, whatever its cost.
    costs: costs.map((cost) => cost || 0),
    costCurve: market.costCurve && { ...market.costCurve, at: quantities },
    fixed: upwardSloping.map((rises, j) =>
      Number(Boolean(rises || market.fixed?.[j]) || Number.isNaN(costs[j])),
    ),
  };
}

function requireWithinBounds({ id, prices, lower, upper, products }: CheckedMarket): void {
  const outside = prices.findIndex((price, j) => price < lower[j] || price > upper[j]);
  if (outside < 0) return;
  const product = JSON.stringify(products[outside]);
  throw marketError(id, `the observed price of product ${product} lies outside its bounds`);
}

/** Each market's costs and sales at its own prices. */
export async function observeBaselines(study: Study, markets: Given[]): Promise<Baseline[]> {
  const bare = markets.map((market) => checkMarket(market, ["prices"]));
  bare.forEach(requireWithinBounds);
  const recovered = await runJobs(study, recoverTask, bare, () => ({}));
  return markets.map((given, index) => {
    const market = withCosts(given, bare[index], recovered[index]);
    const { quantities } = recovered[index];
    return { given, market, checked: checkMarket(market, []), quantities };
  });
}

async function atEquilibrium(study: Study, markets: Given[]): Promise<Given[]> {
  const checked = markets.map((market) => checkMarket(market, ["costs"]));
  const solved = await runJobs(study, rootTask, checked, (index) => ({
    start: { prices: checked[index].prices },
    mayBeRough: false,
  }));
  const certified = await runJobs(study, certifyTask, checked, (index) => ({
    solved: solved[index],
    isFinished: true,
  }));
  return markets.map((market, index) => ({
    ...market,
    prices: certified[index].root.prices,
    drawnAt: certified[index].root.drawnAt,
  }));
}

export function holding(baseline: Baseline, held: ArrayLike<boolean | number>): Baseline {
  const fixed = Uint8Array.from(held, (flag, j) =>
    Number(Boolean(flag || baseline.market.fixed?.[j])),
  );
  const market = { ...baseline.market, fixed };
  return { ...baseline, market, checked: checkMarket(market, []) };
}

/** Holds the prices that are not their seller's best, at constant cost and on the curve. */
async function holdUnexplained(study: Study, baselines: Baseline[]): Promise<Baseline[]> {
  const curved = baselines.filter(({ market }) => market.costCurve);
  const markets = [
    ...baselines.map((one) => atConstantCost(one.checked, one)),
    ...curved.map((one) => one.checked),
  ];
  const flags = await runJobs(study, screenTask, markets, () => ({}));
  return baselines.map((baseline, index) => {
    const constant = holding(baseline, flags[index]);
    if (!baseline.market.costCurve) return constant;
    const onCurve = holding(constant, flags[baselines.length + curved.indexOf(baseline)]);
    return { ...constant, onCurve };
  });
}

export function baselineAt(pricing: Pricing, baseline: Baseline): Baseline {
  return (pricing === "cost-curve" && baseline.onCurve) || baseline;
}

/**
 * Costs from few draws are noisy, so that a price can fail its certificate by chance. Such a
 * market takes four times the draws throughout, and its costs are recovered again on those.
 */
async function withEnoughDraws(study: Study, baselines: Baseline[]): Promise<Baseline[]> {
  const recovered = baselines.filter(({ given }) => given.costs === undefined);
  const markets = recovered.map((one) => atConstantCost(one.checked, one));
  const isShort = await runJobs(study, shortOfDrawsTask, markets, () => ({}));
  const short = recovered.filter((_, index) => isShort[index]);
  const again = await observeBaselines(
    study,
    short.map(({ given }) => ({ ...given, drawFactor: 4 * (given.drawFactor ?? 1) })),
  );
  return baselines.map((one) => again[short.indexOf(one)] ?? one);
}

export async function prepareBaseline(
  study: Study,
  given: Given[],
  rules: { pricings: Pricing[]; solveBaseline: boolean; unexplained: "move" | "hold" },
): Promise<Baseline[]> {
  const markets = rules.solveBaseline ? await atEquilibrium(study, given) : given;
  const baselines = await observeBaselines(study, markets);
  if (rules.unexplained === "hold") return holdUnexplained(withSameDraws(study), baselines);
  const isRepriced = rules.pricings.some((pricing) => pricing !== "fixed");
  return isRepriced ? withEnoughDraws(study, baselines) : baselines;
}

/** A scenario's market with marginal costs held at the baseline's quantities. */
export function atConstantCost(
  market: CheckedMarket,
  { checked, quantities }: Baseline,
): CheckedMarket {
  const sold = new Map(Array.from(checked.products, (name, j) => [name, quantities[j]]));
  const flat = new Float64Array(market.base.length);
  const base = flat.map((_, j) => marginalCost(market, j, sold.get(market.products[j]) ?? 0));
  return { ...market, base, linear: flat, quadratic: flat };
}
