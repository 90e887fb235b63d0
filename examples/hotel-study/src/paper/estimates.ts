// What the slides show and the study's own results do not hold.
import { quantiles, type CoefficientWithStatus } from "@twosided/core-math";
import type { SearchDemand } from "@twosided/search-demand";
import type { Marketplace, ProductCost } from "@twosided/study";

/** Table 7.2 and the cost distribution, in the slides' terms. */
export interface PaperEstimates {
  /** Those of Table 7.2's parameters that are functions of the model's. A standard error may be null. */
  parameters: CoefficientWithStatus[];
  tasteDraws: number | null;
  /** By star class: the share of its costs in each of 12 equal bins, over the bin's width in dollars. */
  costDensity: { costClass: string; cost: number; density: number }[];
}

/** A parameter of the slides, as a function of the named coefficients. */
type Derived = [term: string, from: string[], value: (...values: number[]) => number];

const BINS = 12;
export const FEWEST_COSTS = 20;
const STEP = 1e-6;

/**
 * The model has the mean slope in price, b = −exp(ρ + σ²/2) / 100, spreads and a correlation, and each
 * piece's slope in log slot. The slides have ρ, variances and a covariance, and each change of slope.
 * Symbols: docs/notation.md#sequential-search.
 */
function derivedFrom(terms: string[]): Derived[] {
  const spreads = terms.filter((term) => term.startsWith("sd("));
  const pieces = terms.filter((term) => term.startsWith("searchCost:logSlot"));
  const ofPrice = ["price", ...spreads.filter((term) => term === "sd(price)")];
  return [
    ["rho", ofPrice, (slope, spread = 0) => Math.log(-100 * slope) - spread ** 2 / 2],
    ...spreads.map((term): Derived => [term.replace("sd", "var"), [term], (spread) => spread ** 2]),
    [
      "cov(price,searchCost)",
      ["corr(price,searchCost)", "sd(price)", "sd(searchCost)"],
      (correlation, first, second) => correlation * first * second,
    ],
    ...pieces.map((_, k): Derived => [
      `tau${k + 1}`,
      pieces.slice(Math.max(k - 1, 0), k + 1).reverse(),
      (slope, before = 0) => slope - before,
    ]),
  ];
}

/**
 * By the delta method: a parameter's variance is gᵀVg, where g is its gradient by central differences
 * and V the covariance. It takes the status of the first coefficient that has no standard error.
 */
export function paperParameters({
  coefficients,
  covariance,
}: Pick<SearchDemand, "coefficients" | "covariance">): CoefficientWithStatus[] {
  const terms = coefficients.map(({ term }) => term);
  return derivedFrom(terms).flatMap(([term, from, value]) => {
    const places = from.map((name) => terms.indexOf(name));
    if (places.includes(-1)) return [];
    const values = places.map((place) => coefficients[place].estimate);
    const slopes = values.map((x, i) => {
      const step = STEP * (Math.abs(x) || 1);
      return (value(...values.with(i, x + step)) - value(...values.with(i, x - step))) / (2 * step);
    });
    let variance = 0;
    places.forEach((row, i) =>
      places.forEach((column, k) => (variance += slopes[i] * slopes[k] * covariance[row][column])),
    );
    const statuses = places.map((place) => coefficients[place].status);
    const status = statuses.find((own) => own !== "estimated") ?? "estimated";
    const stdError = status === "estimated" ? Math.sqrt(variance) : NaN;
    return { term, estimate: value(...values), stdError, status };
  });
}

/** Each class is cut at its 5th and 95th percentiles, as on the slide. */
export function costDensity(
  rows: Pick<ProductCost, "costClass" | "cost">[],
): PaperEstimates["costDensity"] {
  return [...new Set(rows.map(({ costClass }) => costClass))].sort().flatMap((costClass) => {
    const costs = rows.flatMap((row) => (row.costClass === costClass ? (row.cost ?? []) : []));
    if (costs.length < FEWEST_COSTS) return [];
    const [low, high] = quantiles(costs, [0.05, 0.95]);
    if (!(high > low)) return [];
    const width = (high - low) / BINS;
    const counts = new Array<number>(BINS).fill(0);
    for (const cost of costs) {
      if (cost >= low && cost <= high)
        counts[Math.min(Math.floor((cost - low) / width), BINS - 1)]++;
    }
    return counts.map((count, bin) => ({
      costClass,
      cost: low + (bin + 0.5) * width,
      density: count / costs.length / width,
    }));
  });
}

export function paperEstimates({ demand, costs, config }: Marketplace): PaperEstimates {
  return {
    parameters: demand ? paperParameters(demand) : [],
    tasteDraws: config.method.tasteDraws ?? null,
    costDensity: costDensity(costs),
  };
}
