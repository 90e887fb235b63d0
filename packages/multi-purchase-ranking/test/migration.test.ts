import { describe, expect, it } from "vitest";
import * as ranking from "../src";
import samples from "./learners-v1.json";

// Saved by release 0.1.0 in these two shops, with what it then estimated and showed next.
const plain = ranking.syntheticModel({ products: 5, seed: 4 });
const contextual = ranking.syntheticContextualModel({ products: 5, features: 2, seed: 4 });

describe.each(samples)(
  "learner %# of format version 1",
  ({ saved, probabilities, continueViewing, next }) => {
    const old = JSON.parse(saved);
    const context = old.featureCount > 0 ? [0.6, 0.65] : undefined;

    it("loads with all that it had learned", () => {
      const learner = ranking.loadRankingLearner(saved);
      const { factor, ...kept } = old.memory;
      expect(learner.toJSON()).toMatchObject({
        formatVersion: 2,
        size: 5,
        removed: [1],
        memory: kept,
      });
      expect("covariance" in learner.toJSON().memory).toBe(Boolean(factor));
      const estimates = learner.estimates(context);
      expect(estimates.continueViewing).toBe(continueViewing);
      // The contextual default now weighs one more prior, which moves its estimates a little.
      probabilities.forEach((value, k) => {
        expect(estimates.purchaseProbabilities[k]).toBeCloseTo(value, factor ? 1 : 12);
      });
      if (learner.observed > 0) expect(learner.rank(context)).toEqual(next);
    });

    it("goes on learning, and sees no change where there is none", () => {
      const learner = ranking.loadRankingLearner(saved);
      learner.restoreProduct(1);
      const truth = context ? ranking.consumerModels(contextual) : plain;
      const options = { rounds: 3000, seed: 2, drawContext: context && contextual.drawContext };
      expect(ranking.simulateRegret(learner, truth, options)[0].regret).toBeLessThan(30);
      expect(learner.changes).toEqual([]);
    });
  },
);

it("a learner of format version 1 notices that its old data no longer hold", () => {
  const learner = ranking.loadRankingLearner(samples[0].saved);
  const [top] = samples[0].next;
  const cold = { ...plain, purchaseProbabilities: plain.purchaseProbabilities.with(top, 0.001) };
  ranking.simulateRegret(learner, cold, { rounds: 600 });
  expect(learner.changes[0]).toMatchObject({ since: 3000, fell: [top] });
});
