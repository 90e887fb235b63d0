import type { Evidence, Id } from "@twosided/core-math";
import { recoverTask } from "../costs/recover";
import { marketError, productError } from "../inputs";
import { checkMarket, type CheckedMarket } from "../checked-market";
import type { Market, StudyMarket } from "../market";
import { marginalCost } from "../profit";
import { certifyTask, observeTask, rootTask } from "./jobs";
import type { Pricing } from "./rows";
import { screenTask } from "./stability";
import { poolEvidence, runJobs, type Study } from "./study";

/** A market with its costs known, at the baseline's prices. */
export interface Baseline {
  given: StudyMarket;
  market: Market & { id: Id };
  checked: CheckedMarket;
  quantities: Float64Array;
  /** The same on the cost curve, where more prices may be held. */
  onCurve?: Baseline;
}

type Given = StudyMarket & { id: Id; drawnAt?: Float64Array };

/** Fills in the costs that were left out. A price that no cost explains is held. */
async function withCosts(study: Study, markets: Given[]): Promise<Given[]> {
  const lacking = markets.filter(({ costs }) => costs === undefined);
  const checked = lacking.map((market) => checkMarket(market, ["prices"]));
  const recovered = await runJobs(study, recoverTask, checked, () => ({}));
  return markets.map((market) => {
    const index = lacking.indexOf(market);
    if (index < 0) return market;
    const { costs, quantities, upwardSloping } = recovered[index];
    const unknown = costs.findIndex((cost, j) => Number.isNaN(cost) && quantities[j] > 1e-280);
    if (unknown >= 0) {
      throw productError(
        checked[index],
        unknown,
        "demand does not respond to its price, so its cost cannot be recovered",
      );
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

/** Holds the prices that are not their seller's best, at constant cost and on the curve. */
async function holdUnexplained(study: Study, baselines: Baseline[]): Promise<Baseline[]> {
  const curved = baselines.filter(({ market }) => market.costCurve);
  const markets = [
    ...baselines.map((one) => atConstantCost(one.checked, one)),
    ...curved.map((one) => one.checked),
  ];
  const flags = await runJobs(study, screenTask, markets, () => ({}));
  const holding = (baseline: Baseline, held: Uint8Array): Baseline => {
    const fixed = held.map((flag, j) => Number(Boolean(flag || baseline.market.fixed?.[j])));
    const market = { ...baseline.market, fixed };
    return { ...baseline, market, checked: checkMarket(market, []) };
  };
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

export async function prepareBaseline(
  study: Study,
  given: Given[],
  rules: { solveBaseline: boolean; unexplained: "move" | "hold" },
): Promise<{ baselines: Baseline[]; evidence?: Evidence }> {
  const markets = await (rules.solveBaseline ? atEquilibrium : withCosts)(study, given);
  const checked = markets.map((market) => checkMarket(market, ["prices", "costs"]));
  for (const { id, prices, lower, upper, products } of checked) {
    const outside = prices.findIndex((price, j) => price < lower[j] || price > upper[j]);
    if (outside >= 0) {
      throw marketError(
        id,
        `the observed price of product ${JSON.stringify(products[outside])} lies outside its bounds`,
      );
    }
  }
  const observed = await runJobs(study, observeTask, checked, () => ({ withQuantities: true }));
  const baselines = markets.map((market, index) => ({
    given: given[index],
    market,
    checked: checked[index],
    quantities: observed[index].quantities as Float64Array,
  }));
  return {
    baselines: rules.unexplained === "hold" ? await holdUnexplained(study, baselines) : baselines,
    evidence: poolEvidence(observed),
  };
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
