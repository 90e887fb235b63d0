// A shop whose demand changes and whose outcomes come late, for the benchmarks and tests.
import { logistic, Random } from "@twosided/core-math";

const CHANGE = 30_000;
const means = { logistic, linear: (index) => index, poisson: Math.exp };
const after = (value) => (visit) => (visit < CHANGE ? 1 : value);
const changing = (more) => ({ customers: 90_000, from: CHANGE, ...more });
const late = (delay) => ({ customers: 60_000, delay });
const exponential = (scale, random) => Math.round(-scale * Math.log(random.uniform()));

/**
 * `sensitivity(visit, context)` multiplies the price that customers feel, `traffic` the demand, and
 * `delay(demand, random)` is the number of quotes before an outcome is reported. Losses count `from` a visit.
 */
export const conditions = {
  steady: changing({}),
  "slope × 1.2": changing({ sensitivity: after(1.2) }),
  "slope × 1.4": changing({ sensitivity: after(1.4) }),
  "slope × 1.8": changing({ sensitivity: after(1.8) }),
  "slope × 0.7": changing({ sensitivity: after(0.7) }),
  "slope drifts to × 1.8": changing({
    sensitivity: (visit) => 1 + (0.8 * Math.max(0, visit - CHANGE)) / 60_000,
  }),
  "demand halves": changing({ traffic: after(0.5) }),
  "two halves part": changing({
    sensitivity: (visit, context) => after([context].flat()[0] > 0 ? 1.2 : 0.7)(visit),
  }),
  "slope × 1.8, refusals never": changing({
    sensitivity: after(1.8),
    delay: (demand) => (demand ? 0 : Infinity),
  }),
  prompt: late(() => 0),
  "refusals 5,000 late": late((demand) => (demand ? 0 : 5000)),
  "refusals never": late((demand) => (demand ? 0 : Infinity)),
  "all 5,000 late": late(() => 5000),
  "purchases 5,000 late": late((demand) => (demand ? 5000 : 0)),
  "purchases about 1,000 late": late((demand, random) =>
    demand ? exponential(1000, random) : Infinity,
  ),
};

function drawDemand(truth, expected, random) {
  if (truth.drawDemand) return truth.drawDemand(expected, random);
  if (truth.link === "logistic") return Number(random.uniform() < expected);
  let count = 0;
  for (let time = -Math.log(random.uniform()); time < expected; time -= Math.log(random.uniform()))
    count++;
  return count;
}

/** The share of the best revenue that the seller loses, and that the best old prices would, on every 25th visit. */
export function runShop(seller, truth, condition, seed) {
  const {
    customers,
    from = 0,
    sensitivity = () => 1,
    traffic = () => 1,
    delay = () => 0,
  } = condition;
  const { features, theta, priceRange, demandRange = [0, 1] } = truth;
  const random = Random.fromSeed(seed, "shop");
  const demandAt = (visit, context, price) => {
    const felt = features(context, price * sensitivity(visit, context));
    let index = 0;
    for (let i = 0; i < theta.length; i++) index += felt[i] * theta[i];
    return traffic(visit) * means[truth.link](index);
  };
  const revenueAt = (visit, context, price) => price * demandAt(visit, context, price);
  const bestPrice = (visit, context) => {
    let [low, high] = priceRange;
    for (let round = 0; round < 16; round++) {
      const left = 0.6 * low + 0.4 * high;
      const right = 0.4 * low + 0.6 * high;
      if (revenueAt(visit, context, left) < revenueAt(visit, context, right)) low = left;
      else high = right;
    }
    return (low + high) / 2;
  };
  const due = new Map();
  let earned = 0;
  let best = 0;
  let frozen = 0;
  for (let visit = 0; visit < customers; visit++) {
    const context = truth.drawContext(random);
    const { id, price } = seller.quote(context, { customer: visit });
    const drawn = drawDemand(truth, demandAt(visit, context, price), random);
    const outcome = { id, demand: Math.min(Math.max(drawn, demandRange[0]), demandRange[1]) };
    const wait = delay(outcome.demand, random);
    if (wait === 0) seller.observe(outcome);
    else if (!due.get(visit + wait)?.push(outcome) && wait < Infinity)
      due.set(visit + wait, [outcome]);
    due.get(visit)?.forEach((each) => seller.observe(each));
    due.delete(visit);
    if (visit < from || visit % 25 !== 0) continue;
    earned += revenueAt(visit, context, price);
    best += revenueAt(visit, context, bestPrice(visit, context));
    frozen += revenueAt(visit, context, bestPrice(0, context));
  }
  return { lost: 1 - earned / best, frozen: 1 - frozen / best };
}
