const INTERVALS = "Columns under intervals hold 90% intervals.";

/** What each tidy table holds. Its units are those of results.json, and not of the report's tables. */
const CAPTIONS: Record<string, string> = {
  welfare: `Totals under each policy and pricing, in the log's units, and their changes from the baseline. ${INTERVALS}`,
  "welfare-by-market": "The welfare rows, for each market that was solved.",
  "welfare-by-seller": "Each seller's outcome in each market that was solved.",
  "welfare-by-group": `Each group of consumers' change in surplus, in money. ${INTERVALS}`,
  "true-welfare": "The welfare rows of the true simulated market.",
  prices: "Each product's price and sales, before and after. priceChange is a fraction.",
  policies: "Each policy's settings.",
  noise:
    "The headline policy at other levels of noise. Changes are fractions of the baseline's revenue.",
  smoothing:
    "The change in surplus, as a fraction of the baseline's revenue, by width of smoothing.",
  "price-changes": "Percentiles of the products' changes in price, as fractions.",
  products: "Each product under the headline policy, by revenue. priceChange is a fraction.",
  coefficients:
    "The coefficients of demand. status is a term's own, and fitStatus the whole fit's.",
  "fit-by-slot": "Clicks and purchases in each slot, observed and predicted.",
  "position-effects": "The change in each chance for one slot further down, in random order.",
  "rates-by-slot": "The chances of a click and of a purchase in each slot, in random order.",
  "price-thresholds": "The coefficient of price, by the highest price that is kept.",
  "platform-quality":
    "How well the model of today's ranking orders searches that it was not trained on.",
  "slot-coefficients": "How closely each slot follows the scores of today's ranking.",
  "ranker-quality": "How well each new ranker orders searches that it was not trained on.",
  "ranker-gains": "Each ranker's gain in NDCG over the one before, with a 95% interval.",
  costs: "Marginal costs by class: the median and the quartiles.",
  "cost-curve": "The slopes of marginal cost in quantity and in its square, by class.",
};

const STATUS = 'A row whose status is "weak" was computed, but the data do not support it.';

/** CSV has no place for a caption, so these files get captions.txt beside them. */
export function withCaptions(
  files: Record<string, string>,
  further: Record<string, string>,
): Record<string, string> {
  const lines = Object.entries({ ...CAPTIONS, ...further })
    .filter(([name]) => `${name}.csv` in files)
    .map(([name, caption]) => `${name}.csv: ${caption}`);
  return { ...files, "captions.txt": `${[STATUS, "", ...lines].join("\n")}\n` };
}
