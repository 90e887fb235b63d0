/** How far a simulated study's estimates are from its truth. */
export function scoreStudy({ demand, welfare, truth, checks }) {
  // The terms that only the estimate has describe hidden quality, of which this market has none.
  const trueValue = (term) => truth.coefficients.find((row) => row.term === term)?.value ?? 0;
  const misses = demand.coefficients.map(
    ({ term, estimate, stdError }) => Math.abs(estimate - trueValue(term)) / stdError,
  );
  const price = demand.coefficients.find(({ term }) => term === "price");
  const surplusErrors = welfare.map((row, index) => {
    const known = truth.welfare[index].consumerSurplusChange;
    const allowed = Math.max(Math.abs(known) / 3, 0.005 * truth.welfare[0].revenue);
    return Math.abs((row.consumerSurplusChange ?? NaN) - known) / allowed;
  });
  return {
    estimates: misses.length,
    missedByThreeErrors: misses.filter((miss) => miss > 3).length,
    priceError: price.estimate / trueValue("price") - 1,
    medianCostError: truth.medianCostError,
    /** As a share of what is allowed: a third of the true change, or else 0.5% of revenue. */
    worstSurplusError: Math.max(...surplusErrors),
    intervalsThatMiss: welfare.filter(({ intervals }, index) => {
      const { lower, upper } = intervals?.consumerSurplusChange ?? {};
      const known = truth.welfare[index].consumerSurplusChange;
      return !(lower <= known && known <= upper);
    }).length,
    rowsNotOk: [...welfare, ...truth.welfare].filter(({ status }) => status !== "ok").length,
    baselinePriceError: checks.baselinePriceError,
    largestDeviationGain: checks.largestDeviationGain,
  };
}
