import { formatNumber, type Block, type Section } from "@twosided/report";
import { measureName } from "../demand/experiment";
import { MATERIAL_BIAS } from "../demand/prices";
import type { MarketplaceResults } from "../results";
import { doubtsFrom } from "../step";
import { count, percent } from "./labels";
import { capitalised, money } from "./words";

function describePriceEffect({ demand, data }: MarketplaceResults): string {
  const { products, firstStage } = demand.diagnostics ?? {};
  const [product, many] = data.words.product;
  const effects = products
    ? `Each of ${count(products.count)} ${many} has its own effects, for quality that the log does not show. `
    : "";
  if (firstStage) {
    const names = firstStage.coefficients.map(({ term }) => term).join(", ");
    return `${effects}The effect of price comes from the changes in price that follow ${names}, whose first-stage F is ${formatNumber(firstStage.fStatistic, 1)}. This assumes that ${names} moves demand only through the price. The log cannot test that.`;
  }
  if (products?.priceIdentifiedBy === "changes within products")
    return `${effects}The effect of price comes from seeing one ${product} at different prices. This assumes that its price does not rise and fall with its own demand, as it would in a peak week.`;
  return `${effects}The effect of price comes from comparing one ${product} with another. This assumes that dearer ${many} are no better in ways that the log does not show, which is seldom true.`;
}

function describeShocks({ demandShocks: shocks, demand, data }: MarketplaceResults): string | null {
  if (!shocks) return null;
  const between = { market: "periods", day: "days", price: "its prices" }[shocks.period];
  const subject = `A ${data.words.product[0]}'s demand varies between ${between}`;
  if (!shocks.detected)
    return `${subject} no more than the model allows (p = ${formatNumber(shocks.pValue, 2)}). This test cannot see a shock that the price follows exactly.`;
  const found = `${subject} more than the model allows, by as much as ${money(Number(shocks.size.toPrecision(2)), data.words)} in its price would do.`;
  return demand.diagnostics?.firstStage
    ? `${found} The instruments keep that out of the effect of price.`
    : `${found} If those shocks have a correlation of ${formatNumber(shocks.criticalCorrelation, 2)} with its price, the effect of price is biased by ${percent(MATERIAL_BIAS, 0)}.`;
}

function describeSignal({ priceSignal: signal }: MarketplaceResults): string | null {
  if (!signal) return null;
  const assumed = "Consumers are assumed not to read a price as a sign of unrecorded quality.";
  return signal.detected
    ? `${assumed} But price does not weigh the same on the list as after a click, so its effect may be off by ${percent(Math.abs(signal.relativeBias), 0)}.`
    : `${assumed} Price does weigh about the same on the list as after a click (p = ${formatNumber(signal.pValue, 2)}).`;
}

function describeRankingSlope({ platform, data }: MarketplaceResults): string | null {
  const [product, many] = data.words.product;
  if (!platform.priceSlope) return null;
  return platform.priceSlope.withinProducts
    ? `The effect of price on rank comes from where one ${product} is shown at different prices. This assumes that nothing else in its score moves with its price.`
    : `The effect of price on rank comes from comparing ${many}. This assumes that the ranking uses nothing that goes with price and is not in the log.`;
}

export function assumptionsSection(results: MarketplaceResults): Section {
  const { demand, costs, data } = results;
  const { seller, product } = data.words;
  const list = doubtsFrom(
    demand.diagnostics && describePriceEffect(results),
    describeShocks(results),
    describeSignal(results),
    demand.diagnostics &&
      (data.inRandomOrder > 0
        ? `The effect of a slot comes from seeing like ${product[1]} in different slots. In ${count(data.inRandomOrder)} searches, chance alone decided the order.`
        : `The effect of a slot comes from today's order alone. This assumes that the platform knows nothing about a search that the log does not show.`),
    describeRankingSlope(results),
    !costs.isOwn &&
      `Costs are not observed. Each is the one at which today's price is its ${seller[0]}'s best, given rivals' prices and the effect of price on rank. So ${seller[1]} are assumed to set prices for the most profit, today and under every policy. The log cannot test that.`,
  );
  return { heading: "What the results rest on", blocks: list.length > 0 ? [{ list }] : [] };
}

export function experimentSection({ experiment, data }: MarketplaceResults): Section {
  const heading = "The log's own experiment";
  if (!experiment) return { heading, blocks: [] };
  const table: Block = {
    name: "experiment",
    table: experiment.rows.map(({ measure, isMiss, ...numbers }) => ({
      measure: capitalised(measureName(measure, data.words)),
      ...numbers,
      note: isMiss ? "a clear miss" : "",
    })),
    columns: [
      { key: "measure", label: "Measure" },
      { key: "inRandomOrder", label: "Random order", digits: 3 },
      { key: "predicted", label: "Today's order, predicted", digits: 3 },
      { key: "observed", label: "Today's order, observed", digits: 3 },
      { key: "stdError", label: "Standard error of the gap", digits: 3 },
      { key: "note", label: "" },
    ],
    caption: "A clear miss makes every result weak.",
  };
  const method = `One change of ranking has a known outcome: from the random order to today's. Demand was fitted again to the ${count(experiment.randomSearches)} searches in random order alone, and then asked about ${count(experiment.comparedSearches)} in today's order.`;
  return { heading, blocks: [method, table] };
}
