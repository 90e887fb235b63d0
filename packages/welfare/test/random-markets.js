import { Random } from "@twosided/core-math";

/**
 * A logit market with 1 to 12 products and 1 to 8 types, in any unit of money. A fifth have shares
 * near 0, a fifth have no outside share, a fifth have one dominant product, and two fifths have cost curves.
 * An extreme market has three times the spread of tastes, and costs that can fall below zero.
 */
export function randomMarket(seed, index, isExtreme = false) {
  const wild = isExtreme ? 3 : 1;
  const random = Random.fromSeed(seed, "market", index);
  const draw = (count, value) => Array.from({ length: count }, (_, at) => value(at));
  const between = (low, high) => low + (high - low) * random.uniform();
  const count = 1 + random.integer(12);
  const types = 1 + random.integer(8);
  const unit = 10 ** between(-2, 3);
  const level = [-between(10, 40), between(8, 30), 0, 0, 2][index % 5];
  const means = draw(
    count,
    (j) => level + 1.5 * random.normal() + (index % 5 === 2 && j === 0 ? between(8, 25) : 0),
  );
  const tastes = between(0, 1.5 * wild);
  const sensitivities = between(0, 0.5 * wild);
  const firms = 1 + random.integer(2 * count);
  const costs = draw(count, () => unit * between(0.2, 3));
  const curve = random.uniform();
  const falling = {
    linear: costs.map((cost) => -cost * between(0, 0.9 * wild)),
    quadratic: costs.map((cost) => cost * between(0, 0.5)),
  };
  const rising = {
    linear: costs.map((cost) => cost * between(0, 5)),
    quadratic: costs.map((cost) => cost * between(0, 20)),
  };
  return {
    utilities: draw(types, () => means.map((mean) => mean + tastes * random.normal())),
    priceCoefficients: draw(types, () => -Math.exp(sensitivities * random.normal()) / unit),
    costs,
    owners: draw(count, () => random.integer(firms)),
    commission: random.uniform() < 0.5 ? 0 : between(0, 0.3),
    costCurve: curve < 0.3 ? falling : curve < 0.4 ? rising : undefined,
  };
}

function firmProfit(
  { utilities, priceCoefficients, costs, owners, commission, costCurve },
  prices,
  firm,
) {
  const sold = prices.map(() => 0);
  utilities.forEach((row, type) => {
    const values = row.map((utility, j) => utility + priceCoefficients[type] * prices[j]);
    const top = Math.max(0, ...values);
    const rates = values.map((value) => Math.exp(value - top));
    const total = rates.reduce((a, b) => a + b, Math.exp(-top));
    rates.forEach((rate, j) => (sold[j] += rate / total / utilities.length));
  });
  return sold.reduce((profit, q, j) => {
    const curve = costCurve
      ? (costCurve.linear[j] * q) / 2 + (costCurve.quadratic[j] * q * q) / 3
      : 0;
    return owners[j] === firm
      ? profit + q * ((1 - commission) * prices[j] - costs[j] - curve)
      : profit;
  }, 0);
}

function bounded({ minPrices, maxPrices }, j, price) {
  return Math.min(Math.max(price, minPrices?.[j] ?? 0), maxPrices?.[j] ?? Infinity);
}

/** The largest share of profit gained by one price's move, by brute force from 1/50 to 50 times the price. */
export function bruteForceGain(market, solved, points = 200) {
  const prices = [...solved];
  let largest = 0;
  prices.forEach((price, j) => {
    const profit = firmProfit(market, prices, market.owners[j]);
    for (let point = 0; point <= points; point++) {
      const step = (2 * point) / points - 1;
      // A price that the solver has taken to its floor stands for zero.
      if (step < 0 && price < 1e-5 * market.costs[j]) continue;
      const moved = prices.with(j, bounded(market, j, price * 50 ** (step * Math.abs(step))));
      largest = Math.max(
        largest,
        (firmProfit(market, moved, market.owners[j]) - profit) / Math.abs(profit),
      );
    }
  });
  return largest;
}

/**
 * The same for a firm's prices together. From starts at 1/50 to 50 times the prices, it climbs by
 * random steps, in turn common to all of the firm's prices and different for each.
 */
export function jointSearchGain(market, solved, starts = 12) {
  const prices = [...solved];
  const random = Random.fromSeed(1);
  let largest = 0;
  for (const firm of new Set(market.owners)) {
    if (market.owners.indexOf(firm) === market.owners.lastIndexOf(firm)) continue;
    const profit = firmProfit(market, prices, firm);
    const move = (from, common, spread) =>
      from.map((price, j) =>
        market.owners[j] === firm
          ? Math.max(
              bounded(market, j, price * Math.exp(common + spread * random.normal())),
              Math.min(prices[j], 1e-5 * market.costs[j]),
            )
          : price,
      );
    for (let start = 0; start < starts; start++) {
      let at = move(prices, Math.log(50) * ((2 * start) / (starts - 1) - 1), 0);
      let best = firmProfit(market, at, firm);
      for (let step = 0; step < 60; step++) {
        const size = 0.5 * 0.95 ** step;
        const next = move(at, size * random.normal(), step % 2 ? size / 2 : 0);
        const value = firmProfit(market, next, firm);
        if (value > best) [at, best] = [next, value];
      }
      largest = Math.max(largest, (best - profit) / Math.abs(profit));
    }
  }
  return largest;
}
