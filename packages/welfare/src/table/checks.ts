import type { Id } from "@twosided/core-math";
import { largestChange } from "../vectors";
import { baselineAt, type Baseline } from "./baseline";
import { BASELINE_TOLERANCE, returnTask } from "./stability";
import { countFailures, type Case, type MarketRow, type Pricing } from "./rows";
import { runJobs, type Outcome, type Study } from "./study";

export interface WelfareChecks {
  /** The largest error, as a share of price, in the baseline solved from afar; null if unchecked. */
  baselinePriceError: number | null;
  /** The largest share of profit gained by a one-sided move: net of simulation error, and raw. */
  largestDeviationGain: number | null;
  largestRawDeviationGain: number | null;
  baseline: { market: Id; pricing: Pricing; priceError: number }[];
  /** Products that were free to move, and were held because the model cannot explain their price. */
  held: { market: Id; product: Id; pricing: Pricing }[];
}

/** How far each market's baseline ends from its prices: solved from them, or from 20% away. */
export async function checkReturn(
  study: Study,
  pricing: Pricing,
  { markets, reports, equilibria }: Outcome,
): Promise<WelfareChecks["baseline"]> {
  const errors = await runJobs(study, returnTask, markets, (index) => ({
    isEquilibrium: Boolean(equilibria?.[index].diagnostics.converged),
  }));
  return markets.map(({ id, prices }, index) => ({
    market: id,
    pricing,
    priceError: Math.max(errors[index], largestChange(prices, reports[index].prices)),
  }));
}

function largest(values: number[]): number | null {
  return values.length > 0 ? values.reduce((most, value) => Math.max(most, value)) : null;
}

export function gatherChecks(
  baselines: Baseline[],
  pricings: Pricing[],
  returns: WelfareChecks["baseline"],
  markets: MarketRow[],
): WelfareChecks {
  return {
    baselinePriceError: largest(returns.map(({ priceError }) => priceError)),
    largestDeviationGain: largest(markets.map(({ netGain }) => netGain)),
    largestRawDeviationGain: largest(markets.map(({ gain }) => gain)),
    baseline: returns,
    held: pricings
      .filter((pricing) => pricing !== "fixed")
      .flatMap((pricing) =>
        baselines.flatMap((baseline) => {
          const { market, given, checked } = baselineAt(pricing, baseline);
          return Array.from(checked.products, (product) => ({
            market: market.id,
            product,
            pricing,
          })).filter((_, j) => market.fixed?.[j] && !given.fixed?.[j]);
        }),
      ),
  };
}

/** What the checks of the baseline say against a row. */
export function doubtsAbout({ baseline, held }: WelfareChecks, ...one: Case): string[] {
  const [{ pricing }] = one;
  const checked = baseline.filter((check) => check.pricing === pricing);
  const heldHere = held.filter((price) => price.pricing === pricing).length;
  const strays = countFailures(
    one,
    checked.map(({ priceError }) => priceError > BASELINE_TOLERANCE),
  );
  return [
    ...(strays > 0
      ? [`the baseline does not return to its prices in ${strays} of ${checked.length} markets`]
      : []),
    ...(heldHere > 0 ? [`${heldHere} prices that the model cannot explain are held`] : []),
  ];
}
