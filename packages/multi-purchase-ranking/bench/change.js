// What the default loses after a change of demand, beside a learner that starts afresh at that moment.
//   node bench/change.js [NAME…]
// The constants were chosen on other shops and seeds.
import { mean, median, Random } from "@twosided/core-math";
import * as ranking from "../dist/index.js";

const BEFORE = 50_000;
const AFTER = 10_000;
const RUNS = 10;
const FIRST_SEED = 300;
/** A drift is made of steps, this many visits apart. */
const STEP = 250;
const COLD = 0.005;

const withRates = (model, move) => ({
  ...model,
  purchaseProbabilities: model.purchaseProbabilities.map(move),
});

/** Moves the products in these places of the best list a share of the way to a rate. */
const moveTo = (target, places) => (model, share) => {
  const best = ranking.optimalRanking(model);
  const moved = places.map((place) => best[place]);
  return withRates(model, (rate, k) => (moved.includes(k) ? rate + share * (target - rate) : rate));
};

function redraw(model, share, seed) {
  const random = Random.fromSeed(seed, "new rates");
  return withRates(model, (rate) => rate + share * (0.3 * random.uniform() - rate));
}

const cold = moveTo(COLD, [0, 1, 2]);
const changes = {
  "Three best sellers go cold": { change: cold },
  "The same, among 300 products": { change: cold, products: 300 },
  "The same, with 5 slots": { change: cold, slots: 5 },
  "The same, in batches of 500": { change: cold, batchSize: 500 },
  "They fade over the 10,000 visits": { change: cold, isSlow: true },
  "Every rate is drawn anew": { change: redraw },
  "Every rate drifts to a new draw": { change: redraw, isSlow: true },
  "All sales halve": { change: (model) => withRates(model, (rate) => rate / 2) },
  "The tenth product becomes a hit": { change: moveTo(0.8, [9]) },
  "q falls to 0.6, s rises to 0.9": {
    change: (model) => ({ ...model, continueViewing: 0.6, continueBuying: 0.9 }),
  },
};

function run({ change, products = 50, slots, batchSize, isSlow }, seed) {
  const model = ranking.syntheticModel({ products, seed });
  const open = () => ranking.adaptiveRanking({ revenues: model.revenues, slots });
  const shop = open();
  ranking.simulateRegret(shop, model, { rounds: BEFORE, batchSize, seed });
  const frozen = shop.rank();
  const lost = { shop: 0, fresh: 0, frozen: 0 };
  const learners = { shop, fresh: open() };
  const rounds = isSlow ? STEP : AFTER;
  let best = 0;
  for (let done = rounds; done <= AFTER; done += rounds) {
    const truth = change(model, done / AFTER, seed);
    const most = ranking.expectedRevenue(truth, ranking.optimalRanking(truth, { slots }));
    best += rounds * most;
    lost.frozen += rounds * (most - ranking.expectedRevenue(truth, frozen));
    for (const [name, learner] of Object.entries(learners)) {
      const options = { rounds, batchSize, seed: seed * AFTER + done };
      lost[name] += ranking.simulateRegret(learner, truth, options)[0].regret;
    }
  }
  const noticed = shop.changes.find(({ visit }) => visit > BEFORE)?.visit ?? Infinity;
  const [loss, fresh, stale] = Object.values(lost).map((value) => (100 * value) / best);
  return { loss, fresh, stale, wait: noticed - BEFORE };
}

const names = process.argv.slice(2);
for (const name of names.length > 0 ? names : Object.keys(changes)) {
  const runs = Array.from({ length: RUNS }, (_, i) => run(changes[name], FIRST_SEED + i));
  const column = (key) => runs.map((one) => one[key]);
  const losses = [mean(column("loss")), Math.max(...column("loss"))];
  const cells = [...losses, mean(column("fresh")), mean(column("stale"))];
  const wait = median(column("wait").map((visits) => Math.min(visits, AFTER)));
  console.log(`| ${name} | ${cells.map((cell) => `${cell.toFixed(1)}%`).join(" | ")} | ${wait} |`);
}
