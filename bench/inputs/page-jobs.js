// What the browser cases run. Each job is like a case's `prepare`.
import { readTable } from "@twosided/datasets";
import { fitLambdaMart } from "@twosided/learning-to-rank";
import { fitSearchDemand } from "@twosided/search-demand";
import { recoverCosts } from "@twosided/welfare";
import { rankedMarket } from "../../packages/welfare/bench/markets.js";
import pricing from "../cases/pricing.js";
import purchases from "../cases/purchases.js";
import report from "../cases/report.js";
import sessions from "../cases/sessions.js";
import { denseLog, rolesOf, TREES } from "./ranking.js";
import { regressionRows } from "./regression.js";
import { hotelSearches, plainModel } from "./search.js";

const JOBS = {
  csv({ size }) {
    const table = regressionRows(size);
    const lines = Array.from({ length: size }, (_, row) =>
      Object.values(table).map((column) => +column[row].toFixed(3)),
    );
    const file = new Blob([[Object.keys(table), ...lines].join("\n")]);
    return () => readTable(file);
  },
  search({ size, threads }) {
    const log = hotelSearches(size, plainModel);
    return () => fitSearchDemand(log, { ...plainModel, threads });
  },
  ranking({ size, threads }) {
    const log = denseLog(size, 1);
    return async () =>
      (await fitLambdaMart(log, { ...rolesOf(log), ...TREES, threads })).predict(log);
  },
  welfare({ size }) {
    const markets = Array.from({ length: size }, (_, id) => rankedMarket(id));
    return () => recoverCosts(markets);
  },
  sessions: sessions.find(({ name }) => name === "sessions/fit-trees").prepare,
  pricing: pricing.find(({ name }) => name === "pricing/private").prepare,
  purchases: purchases.find(({ name }) => name === "purchases/adaptive").prepare,
  chart: report.find(({ name }) => name === "report/chart").prepare,
};

let call;

export async function prepare(job, orders) {
  call = await JOBS[job](orders);
}

export async function run() {
  await call();
}
