// How often the 90% interval for the change in surplus covers the truth, in small simulated studies.
// Usage: npm run bench:coverage -- [covariance|bootstrap] [studies] [first seed]
import { traceByName } from "../src/chain";
import { HEADLINE_RANKER } from "../src/config/schema";
import { compareRankings, newRankings, solveChain } from "../src/counterfactuals";
import { fitDemand } from "../src/demand";
import { withIntervals } from "../src/intervals";
import { fitPlatform } from "../src/platform";
import { trainRankers } from "../src/rankers";
import { chooseSamples } from "../src/samples";
import { listSearches } from "../src/searches";
import { withSettings } from "../src/settings";
import { simulateLog } from "../src/simulation/market";
import { trueMarkets } from "../src/simulation/truth";

const [intervals = "covariance", studies = 50, firstSeed = 101] = process.argv.slice(2);
const SHAPE = { searches: 3000, destinations: 4, hotels: 8, priceWeight: 1, heterogeneity: 0.5 };

const QUICK = {
  pricing: ["fixed", "constant-cost"],
  draws: 200,
  maxDraws: 200,
  outcomeDraws: 2000,
  checkBaseline: false,
  unexplained: "move",
};

/** The study's own steps, for one ranker and without the cost curve. */
async function coverOnce(settings) {
  const { log, truth } = await simulateLog(SHAPE, settings);
  const data = { log, searches: listSearches(log) };
  const chain = {
    ...chooseSamples(log, data.searches, settings),
    demand: await fitDemand(log, data.searches, settings),
    platform: await fitPlatform(log, data.searches, settings),
    rankers: await trainRankers(log, data.searches, settings, [HEADLINE_RANKER]),
    cells: { value: [], doubts: [] },
    curve: { value: null, doubts: [] },
  };
  const rankers = [chain.platform.value, ...chain.rankers.value.levels];
  chain.traces = await traceByName(chain.repricedSample, rankers, settings);
  const [estimated, known] = [
    await withIntervals(await solveChain(chain, settings, QUICK), data, chain, settings, QUICK),
    await compareRankings(trueMarkets(chain.repricedSample, truth), newRankings(chain), {
      ...QUICK,
      seed: settings.seed,
      solveBaseline: true,
    }),
  ].map(({ rows }) => rows.filter(({ ranker }) => ranker === HEADLINE_RANKER));
  return estimated.map((row, index) => {
    const { lower, upper } = row.intervals.consumerSurplusChange;
    return (
      lower <= known[index].consumerSurplusChange && known[index].consumerSurplusChange <= upper
    );
  });
}

const tally = { studies: 0, failed: 0, coveredAtFixedPrices: 0, coveredAtNewPrices: 0 };
for (let seed = Number(firstSeed); tally.studies < Number(studies); seed++) {
  // A study that gives no interval counts as a miss.
  const covered = await withSettings(
    "coverage",
    { seed, intervals, replicates: 21, destinations: [1], threads: 1 },
    coverOnce,
  ).catch((error) => {
    console.error(`seed ${seed}: ${error.message}`);
    tally.failed++;
    return [false, false];
  });
  tally.studies++;
  tally.coveredAtFixedPrices += Number(covered[0]);
  tally.coveredAtNewPrices += Number(covered[1]);
  console.log(JSON.stringify(tally));
}
