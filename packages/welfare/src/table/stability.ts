import { Random, type Task } from "@twosided/core-math";
import { Solver } from "../equilibrium/equilibrium";
import { findPrices, leastCurvature, type Root } from "../equilibrium/iterate";
import { clampPrice, firstOrderConditions } from "../profit";
import { largestChange } from "../vectors";
import type { Job } from "./jobs";

const DISTANT = 0.2;
const NEARBY = 0.15;
export const BASELINE_TOLERANCE = 0.005;
/** Multiples of a price from which profit must lead back to it. */
const BASIN = [0.5, 0.7, 0.88, 1.12, 1.4, 2];

/**
 * Solves from prices 20% away from the market's own, half of them up and half down.
 * @param isEquilibrium whether its own prices are certified. If not, no effort is spent on reaching them.
 * @param goal the error at which the residual is tightened no further
 */
function solveFromAfar(
  { market, settings }: Job,
  isEquilibrium: boolean,
  goal = BASELINE_TOLERANCE,
): Float64Array {
  const solver = new Solver(market, settings);
  const errorOf = ({ prices }: Root): number => largestChange(market.prices, prices);
  const random = Random.fromSeed(settings.seed, "distant", market.id);
  const signs = random.shuffle(market.prices.map((_, j) => (j % 2 ? 1 : -1)));
  const distant = market.prices.map((price, j) => price * (1 + DISTANT * signs[j]));
  const search = (prices: Float64Array, tolerance: number, curvature?: Float64Array): Root => {
    const stopping = { ...solver.stopping, tolerance, noiseFloor: tolerance };
    return findPrices(
      market,
      solver.simulator,
      { ...solver.evaluate(prices), curvature },
      stopping,
    );
  };
  let root = solver.simulator.drawnRankings > 0 ? search(distant, 0.05) : solver.root(distant);
  // Each finish takes up the baseline's own rankings. Where profit is flat, it needs a smaller residual.
  for (const share of [1, 0.1, 0.01]) {
    if (errorOf(root) <= goal || (share < 1 && !isEquilibrium)) break;
    if (share === 0.1 && errorOf(root) > NEARBY) root = solver.certify(root).root;
    if (share < 1 && errorOf(root) > NEARBY) break;
    solver.simulator.drawAt();
    root = search(root.prices, share * solver.stopping.tolerance, root.curvature);
  }
  return root.prices;
}

/** The largest error in the market's own prices, when they are solved for from afar. */
export const returnTask: Task<Job & { isEquilibrium: boolean }, number> = {
  name: "welfare/check-baseline",
  run: (job) =>
    largestChange(job.market.prices, solveFromAfar(job, job.isEquilibrium, BASELINE_TOLERANCE / 5)),
};

/** Flags the prices that are not their seller's clear best: a larger move gains, or another peak is near. */
function flagRivalPeaks({ market, settings }: Job): Uint8Array {
  const solver = new Solver(market, settings);
  const point = solver.evaluate(market.prices);
  const { prices, responses: before } = point;
  const { betterPrices } = solver.audit(point);
  const flags = Uint8Array.from(prices, (price, j) => Number(betterPrices[j] !== price));
  for (const factor of BASIN) {
    const movedPrices = prices.map((price, j) => clampPrice(market, j, factor * price));
    const after = solver.simulator.responses(prices, { movedPrices });
    firstOrderConditions(market, { prices, before, movedPrices, after }).forEach((condition, j) => {
      const moved = movedPrices[j] - prices[j];
      const least = Math.abs(factor - 1) < DISTANT ? leastCurvature(point, j) : 0;
      if (moved !== 0 && -condition / moved < least) flags[j] = 1;
    });
  }
  return flags;
}

/** Flags the prices that the model does not explain: those with a rival peak, and those that do not return. */
export const screenTask: Task<Job, Uint8Array> = {
  name: "welfare/screen",
  run({ market, settings }) {
    const { prices } = market;
    const flags = flagRivalPeaks({ market, settings });
    for (let attempt = 0; attempt < 3; attempt++) {
      const [lower, upper] = [market.lower, market.upper].map((bounds) =>
        bounds.map((bound, j) => (flags[j] ? prices[j] : bound)),
      );
      const reached = solveFromAfar({ market: { ...market, lower, upper }, settings }, true);
      const error = largestChange(prices, reached);
      if (error <= BASELINE_TOLERANCE) break;
      // Most others have only followed those that went furthest.
      reached.forEach(
        (price, j) => (flags[j] ||= Number(Math.abs(price / prices[j] - 1) > error / 2)),
      );
    }
    return flags;
  },
};

export const shortOfDrawsTask: Task<Job, boolean> = {
  name: "welfare/short-of-draws",
  run: ({ market, settings }) => new Solver(market, settings).isShortOfDraws(),
};
