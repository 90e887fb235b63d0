import { Random } from "@twosided/core-math";
import * as ranking from "../src";

const shop = ranking.syntheticModel({ products: 8 });
const contextual = ranking.syntheticContextualModel({ products: 6, features: 2 });

function serve(learner, rounds = 500) {
  const path = ranking.simulateRegret(learner, shop, { rounds, reportAt: [rounds / 5, rounds] });
  return { learner, path, next: learner.rank(), estimates: learner.estimates() };
}

function serveInContext(start) {
  const { revenues, productFeatures, drawContext } = contextual;
  const learner = start({ revenues, productFeatures, contextSize: 2, horizon: 200 });
  const truth = ranking.consumerModels(contextual);
  return ranking.simulateRegret(learner, truth, { rounds: 200, drawContext });
}

const serveBoth = (start) => () => ({
  ...serve(start({ revenues: shop.revenues, horizon: 500 })),
  inContext: serveInContext(start),
});

function fit(options) {
  const random = Random.fromSeed(1);
  const visit = ranking.simulateConsumers(shop);
  const visits = Array.from({ length: 600 }, () =>
    visit(random.shuffle([...shop.revenues.keys()])),
  );
  return ranking.fitPurchaseModel(ranking.toLog(visits), options);
}

export const results = {
  adaptiveRanking: serveBoth(ranking.adaptiveRanking),
  mpbUcb: serveBoth(ranking.mpbUcb),
  singlePurchase: serveBoth(ranking.singlePurchase),
  keepViewing: serveBoth(ranking.keepViewing),
  exploreThenExploit: serveBoth(ranking.exploreThenExploit),
  fitPurchaseModel: async () => ({
    withViews: await fit({ viewed: "viewed" }),
    withoutViews: await fit({ viewed: null }),
    best: ranking.optimalRanking(shop),
    revenue: ranking.expectedRevenue(shop, ranking.optimalRanking(shop)),
  }),
};

export const samples = {
  "twosided/ranking-learner": {
    algorithm: "adaptiveRanking",
    make: () => ({
      model: serve(ranking.adaptiveRanking({ revenues: shop.revenues }), 100).learner,
    }),
    behave: (saved) => serve(ranking.loadRankingLearner(saved), 100),
  },
  "twosided/ranking-snapshot": {
    algorithm: "adaptiveRanking",
    make: () => ({
      model: serve(ranking.adaptiveRanking({ revenues: shop.revenues }), 100).learner.snapshot(),
      input: { candidates: [6, 1, 2, 4] },
    }),
    behave: (saved, request) => {
      const server = ranking.rankingServer(saved);
      return { all: server.decide().ranking, some: server.decide(undefined, request).ranking };
    },
  },
  "twosided/purchase-fit": {
    make: async () => ({ model: await fit({ viewed: "viewed" }), input: { product: [3, 0, 7] } }),
    behave: (saved, rows) => ({ probabilities: ranking.fittedProbabilities(saved, rows) }),
  },
};
