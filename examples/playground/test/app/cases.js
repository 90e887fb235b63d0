// A user's page: a little of each package. Every case also runs in Node, and returns numbers or text.
import {
  gaussianSigma,
  privatePricing,
  simulatePricing,
  solveFairPrices,
} from "@twosided/contextual-pricing-dp";
import { inlineExecutor, poolExecutor, Random } from "@twosided/core-math";
import { readTable } from "@twosided/datasets";
import { fitLambdaMart, fitOutOfFold } from "@twosided/learning-to-rank";
import { fitSessionRecommender, simulateSessions } from "@twosided/learning-to-rank/sessions";
import { adaptiveRanking, simulateRegret, syntheticModel } from "@twosided/multi-purchase-ranking";
import { drawChart, formatTable } from "@twosided/report";
import { defineSearchDemand, fitLogit, fitSearchDemand } from "@twosided/search-demand";
import { logitDemand, solveMarkets } from "@twosided/welfare";

function drawLists(searches) {
  const random = Random.fromSeed(1);
  const column = (value) => Float64Array.from({ length: 10 * searches }, (_, row) => value(row));
  const price = column(() => 1 + random.uniform());
  const stars = column(() => random.integer(5));
  return {
    search: column((row) => Math.floor(row / 10)),
    slot: column((row) => 1 + (row % 10)),
    price,
    stars,
    label: column((row) => +(stars[row] / 4 - price[row] + random.uniform() > 0)),
  };
}

const specification = {
  price: "price",
  slot: "slot",
  visible: ["stars"],
  searchCost: { knots: [], firstSlot: false },
};

function drawLog(searches) {
  const lists = drawLists(searches);
  const utility = { outside: 0.6, price: -0.5, stars: 0.2, lambda: 0.4 };
  const coefficients = { ...utility, searchCost: -1.5, "searchCost:logSlot": 0.2 };
  const truth = defineSearchDemand(lists, { ...specification, coefficients });
  const { clicked, purchased } = truth.simulate(lists, { seed: 1 });
  return { ...lists, clicked, purchased };
}

const estimates = (fit) => fit.coefficients.map(({ estimate }) => estimate);

// A fit starts threads only if its passes over the log are long.
export async function searchDemand(threads) {
  return estimates(await fitSearchDemand(drawLog(40_000), { ...specification, threads }));
}

export async function mixedLogit(threads) {
  const terms = { terms: ["price", "stars"], random: ["stars"], draws: 100 };
  return estimates(await fitLogit(drawLog(1500), { ...terms, threads }));
}

// Both jobs are just large enough for the package to start threads.
const ranking = { query: "search", label: "label", features: ["price", "stars"], leaves: 4 };

export async function lambdaMart(threads) {
  const ranker = await fitLambdaMart(drawLists(10_000), { ...ranking, trees: 400, threads });
  return [...ranker.predict(drawLists(3))];
}

export async function foldRankers(threads) {
  const lists = drawLists(2500);
  const rankers = await fitOutOfFold(lists, { ...ranking, folds: 2, trees: 300, threads });
  return [...rankers.predict(lists).slice(0, 30)];
}

export async function equilibria(threads) {
  const markets = [1, 2, 3, 4].map((id) => ({
    id,
    demand: logitDemand({ utilities: [[id, 1.5, 2.5]], priceCoefficients: [-1.2] }),
    costs: [1, 0.8, 1.4],
  }));
  const { default: address } = await import("./welfare-worker.js?worker&url");
  const workerModule = new URL(address, import.meta.url);
  const executor =
    threads === 1 ? inlineExecutor : poolExecutor({ workerModule, threads, inlineBudget: 0 });
  const solved = await solveMarkets(markets, { executor }).finally(() => executor.close());
  return solved.markets.flatMap(({ prices }) => [...prices]);
}

export async function sessions() {
  const events = simulateSessions({ sessions: 150, items: 100, seed: 1 });
  const recommender = await fitSessionRecommender(events, { cnn: { epochs: 1 }, seed: 1 });
  const last = events.action_type.lastIndexOf("clickout item");
  const hidden = { ...events, reference: events.reference.with(last, null) };
  return ["cnn", "lambdaMart"].map((model) => recommender.recommend(hidden, { model })[0].items);
}

const shop = { features: (level, price) => [1, level - 1, -price], priceRange: [0, 1] };
const theta = [2, 1.2, 5];
const privacy = { dimension: 3, featureBound: 2, parameterBound: 8, epsilon: 1, delta: 1e-8 };

export async function pricing() {
  const seller = privatePricing({ ...shop, ...privacy, horizon: 3000, insecureSeed: 1 });
  const market = { ...shop, theta, drawContext: (random) => random.integer(3) };
  const groups = [
    [6, 3, 1],
    [1, 3, 6],
  ].map((profiles) => ({ share: 1, profiles }));
  const fair = await solveFairPrices({ ...shop, theta, groups }, { maxDemandGap: 0.05 });
  return [
    simulatePricing(seller, market, { customers: 3000 }).regret,
    fair.revenue,
    gaussianSigma({ epsilon: 1, delta: 1e-8, sensitivity: 1 }),
  ];
}

/** The estimate after the same customers, with noise from the platform's own cryptography. */
export function secretNoise() {
  const seller = privatePricing({ ...shop, ...privacy, horizon: 3000 });
  simulatePricing(seller, { ...shop, theta, drawContext: () => 0 }, { customers: 3000 });
  return [...seller.estimate];
}

export function multiPurchase() {
  const model = syntheticModel({ products: 10 });
  const learner = adaptiveRanking({ revenues: model.revenues });
  return simulateRegret(learner, model, { rounds: 500 }).map(({ regret }) => regret);
}

export async function readBytes(bytes) {
  const table = await readTable(new Blob([Uint8Array.from(bytes)]));
  return JSON.stringify(Object.entries(table).map(([name, cells]) => [name, [...cells]]));
}

export function report() {
  const rows = [
    { name: "<b>A</b>", gain: 1.5 },
    { name: "=B", gain: 2 },
  ];
  const tables = ["html", "csv", "latex"].map((format) => formatTable(rows, { format }));
  return [...tables, drawChart(rows, { kind: "bar", x: "name", y: "gain" })].join("\n");
}
