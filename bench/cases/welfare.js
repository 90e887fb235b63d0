import { poolExecutor, Random } from "@twosided/core-math";
import * as welfare from "@twosided/welfare";
import { rankedMarket } from "../../packages/welfare/bench/markets.js";
import { logitOptions, readLargeCases } from "../../packages/welfare/bench/pyblp-cases.js";
import { r, sameNumbers } from "../harness/peers.js";
import { CONTROLS, INSTRUMENTS, regressionRows } from "../inputs/regression.js";

const PYBLP_CASES = "reference/welfare/bertrand-large.json.gz";
const count = (length, make) => Array.from({ length }, (_, index) => make(index));

/** Runs `call` with a pool that it starts and stops, as a script would. */
async function withPool(threads, call) {
  const executor = poolExecutor({
    workerModule: new URL("../harness/worker.js", import.meta.url),
    threads,
  });
  return call(executor).finally(() => executor.close());
}

/** One of the cases that pyblp solved, whose 200 markets come round again in a larger input. */
const pyblpCase = (index) => ({
  unit: "markets of 30",
  sizes: [10, 200, 2000],
  needs: [PYBLP_CASES],
  prepare({ size, threads }) {
    const data = readLargeCases();
    const inputs = count(size, (market) => {
      const range = [30 * (market % 200), 30 * (market % 200) + 30];
      const supply = { costs: data.costs.slice(...range), owners: data.firmIds.slice(...range) };
      return [logitOptions(data, data.cases[index], ...range), supply];
    });
    const markets = () =>
      inputs.map(([model, supply]) => ({ demand: welfare.logitDemand(model), ...supply }));
    return () => withPool(threads, (executor) => welfare.solveMarkets(markets(), { executor }));
  },
  answer({ failed }) {
    if (failed.length > 0) throw new Error(`${failed.length} markets were not solved.`);
  },
});

/** A call on logit markets of 25 products and 50 lists, under a ranker. */
const onMarkets = (sizes, call) => ({
  unit: "markets",
  sizes,
  prepare({ size, threads }) {
    const markets = count(size, (id) => ({ ...rankedMarket(id), costCurve: { linear: 1 } }));
    return () => withPool(threads, async (executor) => call(markets, { executor }));
  },
});

const onRows = (call) => ({
  unit: "rows",
  sizes: [1000, 20_000, 200_000],
  tables: (size) => ({ rows: regressionRows(size) }),
  prepare({ load }) {
    const rows = load("rows");
    return () => call(rows);
  },
});
const TWO_STAGE = { endogenous: ["quantity"], exogenous: CONTROLS, instruments: INSTRUMENTS };
const COST_CURVE = {
  cost: "y",
  quantity: "quantity",
  class: "stars",
  controls: CONTROLS,
  instruments: INSTRUMENTS,
  fixedEffects: ["market"],
  cluster: "market",
};

export default [
  {
    name: "welfare/solve-logit",
    title: "`solveMarkets`, certified: logit demand",
    ...pyblpCase(0),
  },
  {
    name: "welfare/solve-normal",
    title: "The same with 200 types, and a normal price coefficient",
    ...pyblpCase(1),
  },
  {
    name: "welfare/solve-lognormal",
    title: "The same with a lognormal one",
    threads: true,
    ...pyblpCase(2),
  },
  {
    name: "welfare/solve-owners",
    title: "`solvePrices` under a ranker, with firms of five products; 10 lists, 200 draws",
    unit: "products",
    sizes: [20, 100, 400],
    prepare({ size }) {
      const { demand, ranker, prices } = rankedMarket(0, { products: size, lists: 10 });
      const costs = prices.map((price) => 0.55 * price);
      const owners = count(size, (j) => Math.floor(j / 5));
      return () => welfare.solvePrices(demand, { ranker, costs, owners, draws: 200 });
    },
  },
  {
    name: "welfare/solve-city",
    title: "`solvePrices` under search demand, from 20% away; lists of 30, 3,200 draws",
    unit: "products",
    sizes: [100, 500],
    async prepare({ size }) {
      const { cityMarket } = await import("../../packages/welfare/bench/city.js");
      const { demand, prices, ...supply } = cityMarket(size);
      const draws = 3200;
      const { markets } = await welfare.recoverCosts([{ demand, prices, ...supply }], { draws });
      const start = prices.map((price, j) => price * (j % 2 ? 1.2 : 0.8));
      const options = { ...supply, costs: markets[0].costs, start, draws };
      return () => welfare.solvePrices(demand, options);
    },
    answer({ status }) {
      if (status !== "solved") throw new Error(`The market is ${status}.`);
    },
  },
  {
    name: "welfare/paid-rank",
    title: "`solvePrices` with paid rank, under search demand; lists of 30, 1,000 draws",
    unit: "products",
    sizes: [40, 100],
    async prepare({ size }) {
      const { cityMarket } = await import("../../packages/welfare/bench/city.js");
      const { demand, prices, ...supply } = cityMarket(size);
      const { markets } = await welfare.recoverCosts([{ demand, prices, ...supply }]);
      const paidRank = { strength: 8 };
      const options = { ...supply, costs: markets[0].costs, start: prices, paidRank };
      return () => welfare.solvePrices(demand, options);
    },
    answer({ status, rankPayments }) {
      if (status !== "solved") throw new Error(`The market is ${status}.`);
      if (rankPayments === 0) throw new Error("Nobody bids.");
    },
  },
  {
    name: "welfare/table",
    title: "`solveWelfare`: four rankers at three pricings; 25 products, 50 lists, 1,000 draws",
    threads: true,
    ...onMarkets([1, 6], welfare.solveWelfare),
  },
  {
    name: "welfare/frontier",
    title: "`solveFrontier` over three values of `tunePrice`, on those markets",
    ...onMarkets([1], (markets, options) =>
      welfare.solveFrontier(markets, {
        values: [0.5, 1, 2],
        policy: (alpha, { demand, ranker }) =>
          welfare.tunePrice(demand.lists, ranker, { alpha, reference: 1.5 }),
        ...options,
      }),
    ),
  },
  {
    name: "welfare/costs",
    title: "`recoverCosts`, on those markets",
    threads: true,
    ...onMarkets([1, 20, 200], welfare.recoverCosts),
  },
  {
    name: "welfare/elasticities",
    title: "`elasticities`, on those markets",
    ...onMarkets([1, 10], (markets) => markets.map((market) => welfare.elasticities(market))),
  },
  {
    name: "welfare/search-market",
    title: "`marketDemand` and `recoverCosts`: search demand for 40 hotels, under a ranker",
    unit: "searches",
    sizes: [50, 500, 5000],
    async prepare({ size }) {
      const { hotelSearches, hotelTruthFor, tastesModel } = await import("../inputs/search.js");
      const log = hotelSearches(size, tastesModel, { hotelCount: 40 });
      const truth = hotelTruthFor(log, tastesModel);
      return () => {
        const demand = truth.marketDemand(log, { product: "product" });
        const ranker = welfare.scoreRanker(demand.lists, {
          priceCoefficient: -1,
          slotCoefficients: [2],
        });
        const prices = [...demand.productIds].map((id) => log.listPrice[log.product.indexOf(id)]);
        return welfare.recoverCosts([{ demand, ranker, prices }]);
      };
    },
  },
  {
    name: "welfare/two-stage",
    title: "`fitTwoStageLeastSquares`: five controls and five instruments, robust errors and tests",
    ...onRows((rows) => welfare.fitTwoStageLeastSquares(rows, { outcome: "y", ...TWO_STAGE })),
    answer({ coefficients }) {
      const { estimate, stdError } = coefficients.find(({ term }) => term === "quantity");
      return [estimate, stdError];
    },
    check: sameNumbers("estimate and error", 1e-8),
    peers: [r("AER", "aer_two_stage", { settings: TWO_STAGE })],
  },
  {
    name: "welfare/cost-curve",
    title: "`fitCostCurve`: four classes, market effects, clustered errors",
    ...onRows((rows) => welfare.fitCostCurve(rows, COST_CURVE)),
  },
  {
    name: "welfare/shrunk-cost-curve",
    title: "`fitShrunkCostCurve`, on those rows",
    ...onRows((rows) => welfare.fitShrunkCostCurve(rows, COST_CURVE)),
  },
  {
    name: "welfare/cost-curve-classes",
    title: "`fitCostCurve` on 8,000 rows and 20 markets, as the classes grow",
    unit: "classes",
    sizes: [10, 100, 200],
    prepare({ size }) {
      const rows = regressionRows(8000);
      const random = Random.fromSeed(1);
      const [stars, market] = [size, 20].map((most) => rows.stars.map(() => random.integer(most)));
      return () => welfare.fitCostCurve({ ...rows, stars, market }, COST_CURVE);
    },
  },
  {
    name: "welfare/instruments",
    title: "`blpInstruments` and `differentiationInstruments`: five features, markets of 50",
    ...onRows((rows) => {
      const roles = { market: "market", owner: "owner", features: CONTROLS };
      return [
        welfare.blpInstruments(rows, roles),
        welfare.differentiationInstruments(rows, { ...roles, form: "local" }),
      ];
    }),
  },
];
