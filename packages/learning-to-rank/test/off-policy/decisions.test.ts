import { expect, it } from "vitest";
import {
  adaptiveRanking,
  expectedRevenue,
  optimalRanking,
  prefixPropensity,
  simulateConsumers,
} from "@twosided/multi-purchase-ranking";
import { estimateRankings, logOfDecisions } from "../../src/off-policy";

const revenues = [5, 3, 8, 2, 6];
const model = {
  revenues,
  purchaseProbabilities: [0.3, 0.5, 0.1, 0.6, 0.25],
  continueViewing: 0.8,
  continueBuying: 0.4,
};

function serve(visits, request) {
  const shop = adaptiveRanking({ revenues, slots: 2, randomShare: 0.4, seed: 1 });
  const consumer = simulateConsumers(model, { seed: 2 });
  return Array.from({ length: visits }, (_, visit) => {
    const decision = shop.decide(undefined, request?.(shop, visit));
    const feedback = { ...decision, ...consumer(decision.ranking) };
    shop.observe(feedback);
    return feedback;
  });
}

it("recovers the revenue of other lists from a learner's own log", () => {
  const { log, options } = logOfDecisions(serve(6000), { revenues });
  const lists = { best: optimalRanking(model).slice(0, 2), poor: [3, 2] };
  const rankings = Object.fromEntries(
    Object.entries(lists).map(([name, list]) => [
      name,
      { scores: log.product.map((product) => list.toReversed().indexOf(product)) },
    ]),
  );
  const rows = estimateRankings(log, rankings, options).rows.filter(
    (row) => row.reward === "revenue",
  );
  expect(rows).toHaveLength(6);
  for (const { ranking, estimate, stdError, status } of rows) {
    expect(status).toBe("ok");
    expect(stdError).toBeLessThan(0.15 * estimate);
    expect(Math.abs(estimate - expectedRevenue(model, lists[ranking]))).toBeLessThan(3 * stdError);
  }
});

it("weighs by the learner's own propensities, as products come and go", () => {
  const feedback = serve(90, (shop, visit) => {
    if (visit === 30) shop.removeProduct(1);
    return visit % 3 ? undefined : { candidates: [0, 1, 3, 4] };
  });
  const { log, options } = logOfDecisions([...feedback, feedback[0]], { revenues });
  const shown = { scores: log.slot.map((slot) => -(slot || 9)) };
  const { overlap } = estimateRankings(log, { shown }, options);
  expect(overlap.shown.queries).toBe(90);
  overlap.shown.weights.forEach((weight, row) => {
    const slot = log.slot[row];
    expect(weight).toBeCloseTo(slot ? 1 / prefixPropensity(feedback[log.visit[row]], slot) : 0, 9);
  });
});

it("names feedback that is no decision, or that bought what it was not shown", () => {
  const [one] = serve(1);
  const read = (feedback) => () => logOfDecisions([one, feedback], { revenues });
  expect(read({ ranking: [0], purchased: [] })).toThrow(/feedback 2: option "preferred"/);
  const other = [0, 1, 2].find((product) => !one.ranking.includes(product));
  expect(read({ ...one, id: "b", purchased: [other] })).toThrow(/Feedback 2: .* not shown/);
});
