import { takeRows } from "@twosided/core-math";
import * as ranking from "../src";
import { estimateRankings } from "../src/off-policy";
import * as sessions from "../src/sessions";
import { CLICKS, simulateClickLog } from "./simulate-clicks.js";
import { logsOf, makeWorld, ROLES } from "./off-policy/world.js";
import { GRADED, simulateGradedLog, simulatePlatformLog } from "./simulate.js";
import { SHOP, SHOP_PRICES, simulateShop } from "./simulate-shop.js";

const head = (table, length) =>
  takeRows(
    table,
    Int32Array.from({ length }, (_, row) => row),
  );
const graded = simulateGradedLog({ queries: 60 });
const { log: shown, features } = simulatePlatformLog({ queries: 40, hotels: 200, noise: 0 });
const labels = { query: "query", label: "label" };
const slots = { query: "query", slot: "slot" };
const small = { trees: 3, leaves: 4, threads: 1 };

const fitRanker = (more) => ranking.fitLambdaMart(graded, { ...GRADED, threads: 1, ...more });
const fitPlatform = (more) =>
  ranking.fitPlatformModel(shown, { ...slots, features, folds: 2, threads: 1, ...more });
const shop = simulateShop({ queries: 60, products: 40, priceMoves: 0.3 });
const fitShop = () => ranking.fitPlatformModel(shop, { ...SHOP, ...small, folds: 2 });
const fitRates = () => ranking.targetRates(graded, { ...labels, ids: ["level"] });
const scoresOf = (model, rows) => ({ model, scores: model.predict(rows) });

const LIGHTGBM = `tree
version=v4
num_class=1
num_tree_per_iteration=1
max_feature_idx=1
objective=lambdarank
feature_names=a b
feature_infos=[-4:4] [-4:4]

Tree=0
num_leaves=3
num_cat=0
split_feature=0 1
split_gain=4 2
threshold=0.1 -0.5
decision_type=2 2
left_child=-1 -2
right_child=1 -3
leaf_value=-0.2 0.1 0.3
leaf_count=50 20 30
internal_count=100 50
shrinkage=1

end of trees
`;

const STUMP = {
  left_children: [1, -1, -1],
  right_children: [2, -1, -1],
  default_left: [1, 0, 0],
  split_indices: [1, 0, 0],
  split_conditions: [0.1, -0.2, 0.3],
  split_type: [0, 0, 0],
  sum_hessian: [10, 4, 6],
  loss_changes: [2, 0, 0],
  categories: [],
  categories_nodes: [],
  categories_segments: [],
  categories_sizes: [],
};
const XGBOOST = JSON.stringify({
  learner: {
    feature_names: ["a", "b"],
    learner_model_param: { base_score: "5E-1", num_class: "0", num_feature: "2", num_target: "1" },
    objective: { name: "rank:ndcg" },
    gradient_booster: { name: "gbtree", model: { trees: [STUMP] } },
  },
});

function splitSessions(count) {
  const { train, test } = sessions.splitByTime(
    sessions.simulateSessions({ sessions: count, items: 40 }),
  );
  const isOpen = (row) =>
    test.action_type[row] === "clickout item" && test.session_id[row + 1] !== test.session_id[row];
  const open = {
    ...test,
    reference: Array.from(test.reference, (id, row) => (isOpen(row) ? "" : id)),
  };
  return { train, test, open };
}

const events = splitSessions(150);
const properties = sessions.simulateItemProperties({ items: 40 });
const fitRecommender = (train, more) =>
  sessions.fitSessionRecommender(train, { lambdaMart: { trees: 3 }, threads: 1, ...more });
const listsOf = (recommender, open) =>
  Object.fromEntries(
    recommender.models.map((model) => [
      model,
      recommender.recommend(open, { model }).map(({ items }) => items.slice(0, 3).map(Number)),
    ]),
  );

export const results = {
  LambdaMART: async () => ({
    byDefault: scoresOf(await fitRanker({ trees: 20 }), graded),
    monotone: scoresOf(await fitRanker({ ...small, monotone: { a: 1 } }), graded),
    stopped: (
      await fitRanker({
        ...small,
        slot: "level",
        features: ["a", "b"],
        earlyStopping: { data: graded },
      })
    ).training.history,
    outOfFold: (await ranking.fitOutOfFold(graded, { ...GRADED, ...small, folds: 2 })).scores,
  }),
  "reader of LightGBM models": () => scoresOf(ranking.parseLightGbmModel(LIGHTGBM), graded),
  "reader of XGBoost models": () => scoresOf(ranking.parseXgboostModel(XGBOOST), graded),
  async "platform model"() {
    const model = await fitPlatform({ trees: 10 });
    const { scores, priceSlope, noise } = await fitShop();
    return {
      ...scoresOf(model, shown),
      slots: model.slots,
      quality: model.quality,
      withEffects: { scores, priceSlope, noise },
    };
  },
  async "exact price responses"() {
    const rows = {
      ...graded,
      a: graded.a.map((value) => -value),
      price: graded.a.map((value) => Math.exp(-value)),
    };
    const moving = { logPriceFeatures: ["a"] };
    const ranker = await ranking.fitLambdaMart(rows, {
      ...GRADED,
      ...moving,
      trees: 20,
      threads: 1,
    });
    return ranking.scoreCurves(ranker, rows, { ...SHOP_PRICES, ...moving });
  },
  "sequential logit": () =>
    ranking.fitSequentialLogit(shown, { ...slots, features: ["logPrice", "stars"] }),
  "sequential logit by slot": () => ranking.fitSlotCoefficients(shown, shown.truth, slots),
  "ranking metrics": () => ranking.evaluateRanking(graded, graded.level, { ...labels, cutoff: 10 }),
  "bootstrap comparison of rankers": () =>
    ranking.compareRankers(graded, graded.a, graded.level, labels),
  "propensities of slots": () =>
    ranking.estimatePropensities(simulateClickLog({ searches: 300, size: 4 }), {
      ...CLICKS,
      features: ["good", "promo"],
    }),
  TreeSHAP: () => ranking.shapValues(ranking.parseLightGbmModel(LIGHTGBM), head(graded, 10)),
  "out-of-fold target rates"() {
    const rates = fitRates();
    return { ...scoresOf(rates, graded), columns: rates.columns };
  },
  "smoothed price responses"() {
    const rows = { ...head(graded, 40), price: graded.a.slice(0, 40).map(Math.exp) };
    const { provenance, smooth } = ranking.priceResponses(
      ranking.parseLightGbmModel(LIGHTGBM),
      rows,
      {
        query: "query",
        price: "price",
        logPriceFeatures: ["a"],
      },
    );
    return { provenance, ...smooth() };
  },
  "off-policy estimates of rankings"() {
    const logging = { scores: "old", noise: 1 };
    const log = logsOf(makeWorld(), logging)(200, 1);
    const [byItem, inCascade] = ["item-position", "cascade"].map((behaviour) =>
      estimateRankings(
        log,
        { fresh: { scores: "fresh", noise: 0.5 } },
        { ...ROLES, rewards: ["revenue"], logging, behaviour, product: "product" },
      ),
    );
    return { provenance: byItem.provenance, byItem: byItem.rows, inCascade: inCascade.rows };
  },
  async "two-stage session recommender"() {
    const recommender = await fitRecommender(events.train, {
      models: ["logistic", "decisionTree", "boostedTrees", "lambdaMart", "cnn"],
      properties,
      boostedTrees: { trees: 3 },
      cnn: { epochs: 1 },
    });
    return { recommender, weights: recommender.weights, ...listsOf(recommender, events.open) };
  },
  async "session metrics"() {
    const recommender = await fitRecommender(events.train, { models: ["logistic"] });
    return recommender.evaluate(events.test);
  },
  "item property factors": () => sessions.factorItemProperties(properties),
};

/** The network computes in single precision. */
export const tolerances = { "two-stage session recommender": 1e-4 };

const scoring = (load) => (saved, rows) => scoresOf(load(saved), rows);

export const samples = {
  "twosided/tree-ranker": {
    make: async () => ({ model: await fitRanker(small), input: head(graded, 20) }),
    behave: scoring(ranking.loadRanker),
  },
  "twosided/fold-rankers": {
    make: async () => ({
      model: await ranking.fitOutOfFold(graded, { ...GRADED, ...small, folds: 2 }),
      input: head(graded, 24),
    }),
    behave: scoring(ranking.loadFoldRankers),
  },
  "twosided/platform-model": {
    make: async () => ({ model: await fitShop(), input: head(shop, 20) }),
    behave(saved, rows) {
      const model = ranking.loadPlatformModel(saved);
      return { ...scoresOf(model, rows), slotCoefficients: model.slotCoefficients };
    },
  },
  "twosided/target-rates": {
    make: () => ({ model: fitRates(), input: { level: [0, 1, 2, 3, 9] } }),
    behave: scoring(ranking.loadTargetRates),
  },
  "twosided/session-recommender": {
    async make() {
      const { train, open } = splitSessions(30);
      const models = ["logistic", "lambdaMart", "cnn"];
      return { model: await fitRecommender(train, { models, cnn: { epochs: 1 } }), input: open };
    },
    behave: async (saved, open) => listsOf(await sessions.loadSessionRecommender(saved), open),
  },
};
