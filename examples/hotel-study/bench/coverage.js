// How often the 90% interval for the change in surplus covers the truth, in small simulated studies.
// Usage: npm run bench:coverage -- [covariance|bootstrap] [studies] [first seed]
import { runStudy } from "../dist/index.js";

const [intervals = "covariance", studies = 50, firstSeed = 101] = process.argv.slice(2);
const simulation = { searches: 3000, destinations: 4, hotels: 8, heterogeneity: 0.5 };

const tally = { studies: 0, fixed: 0, "constant-cost": 0 };
for (let seed = Number(firstSeed); tally.studies < Number(studies); seed++) {
  const options = { simulation, destinations: [1], draws: 200, intervals, replicates: 21, seed };
  const { welfare, truth } = await runStudy(null, options);
  tally.studies++;
  welfare.forEach(({ ranker, pricing, intervals: found }, index) => {
    if (ranker !== "most-personalized" || !(pricing in tally)) return;
    // A study that gives no interval counts as a miss.
    const { lower = NaN, upper = NaN } = found?.consumerSurplusChange ?? {};
    const known = truth.welfare[index].consumerSurplusChange ?? NaN;
    tally[pricing] += Number(lower <= known && known <= upper);
  });
  console.log(JSON.stringify(tally));
}
