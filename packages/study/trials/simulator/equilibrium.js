import { learnBeliefs } from "./beliefs.js";
import { Dice } from "./random.js";
import { respond } from "./responses.js";
import { makeShelf } from "./visitor.js";

/** Prices come near on few visitors for each market, and settle on many. */
const ROUGH_ROUNDS = 8;
const ROUGH_DRAWS = 120;
const MOST_ROUNDS = 30;
const DRAWS = 1200;
/** The mean size of a last step, and its mean with sign, which is what moves welfare. */
const SETTLED_SIZE = 1.2e-3;
const SETTLED_DRIFT = 1.2e-4;
/** Where a high price signals quality strongly enough, prices rise without end. */
const RUNAWAY_DRIFT = 0.01;
const DAMPING = 0.85;
const LONGEST_STEP = 0.15;
/** Multiples of its margin that each product tries alone, in search of a better peak. */
const DEVIATIONS = [0.45, 2, 4];
/** A gain is believed only if each of these numbers of visitors shows it. */
const DEVIATION_DRAWS = [150, 2500];
const TOLERATED_GAIN = 0.03;

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

export function startingPrices({ markets, traits }) {
  return markets.map(({ products }) =>
    Float64Array.from(products, ({ cost, costPlus }) =>
      costPlus ? costPlus * cost : (cost - 0.5 / traits.priceCoefficient) / (1 - traits.commission),
    ),
  );
}

/** Each price moves towards its cost plus the margin that its first-order condition asks for. */
function stepPrices({ traits }, { products }, prices, responses) {
  const kept = 1 - traits.commission;
  return prices.map((price, j) => {
    const { quantity, slope, siblingSlope } = responses[j];
    if (products[j].costPlus || quantity < 1e-6) return price;
    const margin = slope < 0 ? (kept * quantity + siblingSlope) / -slope : Infinity;
    const step = DAMPING * ((products[j].cost + margin) / kept / price - 1);
    return price * (1 + Math.max(-LONGEST_STEP, Math.min(step, LONGEST_STEP)));
  });
}

/** The most that a seller gains by moving one price far, over its profit or a fiftieth of its market's. */
function largestGain(world, market, { ranking, prices, beliefs }, sampling) {
  const kept = 1 - world.traits.commission;
  const shelf = makeShelf(market, ranking, prices, beliefs);
  const [before, ...after] = [1, ...DEVIATIONS].map((factor) => {
    const margins = prices.map((price, j) => factor * (kept * price - market.products[j].cost));
    const tried = margins.map((margin, j) => (market.products[j].cost + margin) / kept);
    const moved = makeShelf(market, ranking, tried, beliefs);
    return respond(world, market, { shelf, moved }, sampling()).map(
      ({ quantity, siblingProfit }, j) => margins[j] * quantity + siblingProfit,
    );
  });
  const least = before.reduce((sum, profit) => sum + profit) / 50;
  const gains = after.flatMap((profits) =>
    profits.map((profit, j) => (profit - before[j]) / Math.max(before[j], least) || 0),
  );
  return Math.max(...gains);
}

/**
 * Bertrand prices, by market, with the beliefs that their lists teach. Sellers expect every list to be
 * in the ranking's order. Every ranking and every round meets the same visitors.
 * @param label another label draws other visitors
 */
export function solveEquilibrium(world, ranking, start, { chances, label }) {
  const sampling = (m, draws) => ({
    chances,
    draws,
    dice: new Dice("sellers", world.name, label, m),
  });
  let prices = start;
  let isSettled = false;
  for (let round = 0; round < MOST_ROUNDS && !isSettled; round++) {
    const draws = round < ROUGH_ROUNDS ? ROUGH_DRAWS : DRAWS;
    const beliefs = learnBeliefs(world, ranking, prices);
    const next = world.markets.map((market, m) => {
      const shelf = makeShelf(market, ranking, prices[m], beliefs);
      return stepPrices(
        world,
        market,
        prices[m],
        respond(world, market, { shelf }, sampling(m, draws)),
      );
    });
    const steps = next.flatMap((row, m) => Array.from(row, (price, j) => price / prices[m][j] - 1));
    const size = mean(steps.map(Math.abs));
    const drift = mean(steps);
    prices = next;
    if (round > ROUGH_ROUNDS && drift > RUNAWAY_DRIFT) break;
    isSettled = draws === DRAWS && size < SETTLED_SIZE && Math.abs(drift) < SETTLED_DRIFT;
  }
  prices = prices.map((row) => row.map((price) => Math.round(100 * price) / 100));
  const beliefs = learnBeliefs(world, ranking, prices);
  const tempts = (market, m) =>
    DEVIATION_DRAWS.every((draws) => {
      const standing = { ranking, prices: prices[m], beliefs };
      return largestGain(world, market, standing, () => sampling(m, draws)) > TOLERATED_GAIN;
    });
  return { ranking, prices, beliefs, isSolved: isSettled && !world.markets.some(tempts) };
}
