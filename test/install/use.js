// A short use of each package, for a project that has installed it or has bundled it.
import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { pathToFileURL } from "node:url";

const workers = { answered: 0 };
process.on("worker", (worker) => {
  worker.once("message", () => workers.answered++);
  worker.on("error", assert.ifError);
});

/** A fit does not wait for its workers, so a short one can end before they have loaded. */
async function onThreads(job) {
  workers.answered = 0;
  for (let effort = 1; effort <= 64; effort *= 2) {
    const result = await job(effort);
    if (workers.answered > 0) return result;
  }
  assert.fail("No worker thread answered.");
}

const wave = (length, rate) =>
  Float64Array.from({ length }, (_, row) => Math.sin(rate * row * row));
const listsOf = (rows) => ({
  search: Int32Array.from({ length: rows }, (_, row) => row / 10),
  slot: Int32Array.from({ length: rows }, (_, row) => 1 + (row % 10)),
  price: wave(rows, 0.7).map((value) => 2 + value),
});

const uses = {
  "core-math": (math) => assert.equal(math.normalQuantile(0.975).toFixed(4), "1.9600"),
  async datasets({ readTable }) {
    writeFileSync("prices.csv", "hotel,price\nRitz,120.5\n");
    assert.equal((await readTable("prices.csv")).price[0], 120.5);
    // Workers start only for a large file, so this one says that it is.
    const file = new Blob([`hotel,price\n${"Ritz,120.5\n".repeat(1e5)}`]);
    Object.defineProperty(file, "size", { value: 1e9 });
    const { price } = await onThreads(() => readTable(file, { threads: 2 }));
    assert.equal(price.at(-1), 120.5);
  },
  async report({ drawChart }, load) {
    const rows = [1, 2].map((x) => ({ x, y: x * x }));
    assert.match(drawChart(rows, { kind: "line", x: "x", y: "y", xLabel: "Day" }), />Day<\/text>/);
    const { saveRun, writeOutputs } = await load("@twosided/report/files");
    assert.equal((await writeOutputs("written", { "a.txt": "a" })).length, 1);
    assert.ok((await saveRun("written", { results: { "b.txt": "b" } })).paths["b.txt"]);
  },
  "contextual-pricing-dp"({ privatePricing, cite }) {
    const seller = privatePricing({
      features: (_, price) => [1, price],
      dimension: 2,
      featureBound: 2,
      parameterBound: 5,
      priceRange: [0.1, 1],
      horizon: 1000,
      epsilon: 1,
      delta: 1e-6,
    });
    const { price } = seller.quote(null, { customer: null });
    assert.ok(price >= 0.1 && price <= 1);
    assert.match(cite(seller).bibtex, /Privacy-Preserving/);
  },
  "multi-purchase-ranking"({ adaptiveRanking }) {
    assert.deepEqual(
      adaptiveRanking({ revenues: [1, 2] })
        .rank()
        .toSorted(),
      [0, 1],
    );
  },
  async "search-demand"({ defineSearchDemand, fitSearchDemand }) {
    const lists = listsOf(30_000);
    const roles = { price: "price", slot: null };
    const coefficients = { outside: -1, price: -1, searchCost: -2, lambda: 0.5 };
    const { clicked, purchased } = defineSearchDemand(lists, { ...roles, coefficients }).simulate(
      lists,
    );
    const fit = await onThreads((starts) =>
      fitSearchDemand(
        { ...lists, clicked, purchased },
        { ...roles, fixed: { lambda: 0.5 }, starts, threads: 2 },
      ),
    );
    assert.ok(Math.abs(fit.coefficients.find(({ term }) => term === "price").estimate + 1) < 0.2);
  },
  async "learning-to-rank"({ fitLambdaMart, fitOutOfFold }, load) {
    const lists = listsOf(120_000);
    const data = { ...lists, label: lists.price.map((price) => +(price < 1.5)) };
    const options = { query: "search", label: "label", features: ["price"], threads: 2 };
    const ranker = await onThreads((effort) =>
      fitLambdaMart(data, { ...options, trees: 10 * effort }),
    );
    const [cheap, dear] = ranker.predict({ price: [1, 3] });
    assert.ok(cheap > dear);
    const folds = await onThreads((effort) =>
      fitOutOfFold(data, { ...options, trees: 3 * effort }),
    );
    assert.ok(folds.rankers.length > 1);
    const { fitSessionRecommender, simulateSessions } = await load(
      "@twosided/learning-to-rank/sessions",
    );
    const events = simulateSessions({ sessions: 30 });
    await fitSessionRecommender(events, { models: ["lambdaMart"] });
    const withNetwork = fitSessionRecommender(events, { models: ["cnn"], cnn: { epochs: 1 } });
    if (process.env.HAS_NETWORK_LIBRARY) assert.ok((await withNetwork).models.includes("cnn"));
    else await assert.rejects(withNetwork, /Run "npm install @jax-js\/jax@0\.1"/);
  },
  async welfare({ logitDemand, solveMarkets }, load) {
    const workerModule = pathToFileURL("welfare-worker.mjs");
    const { poolExecutor } = await load("@twosided/core-math");
    const executor = poolExecutor({ workerModule, threads: 2, inlineBudget: 0 });
    const market = { demand: logitDemand({ utilities: [[2]], priceCoefficients: [-1] }), costs: 0 };
    const { markets } = await onThreads(() => solveMarkets([market, market], { executor }));
    await executor.close();
    // Half of all consumers buy at a price of 2, where the markup is 1 / (1 − ½).
    assert.equal(markets[0].prices[0].toFixed(4), "2.0000");
  },
  async cluster({ queueExecutor, withRun }) {
    const workerModule = pathToFileURL("square-worker.mjs");
    const square = { name: "square", run: (x) => x * x, isLong: () => true };
    const options = { workerModule, code: workerModule, run: {}, threads: 2, checkpoints: "kept" };
    const squares = await onThreads(() =>
      withRun(options, ({ executor }) => executor.map(square, [2, 3])),
    );
    assert.deepEqual(squares, [4, 9]);
    // A server that hangs up is enough to show that the queue's libraries load and connect.
    let calls = 0;
    const server = createServer((socket) => (calls++, socket.destroy())).listen(0, "127.0.0.1");
    await once(server, "listening");
    const url = `redis://127.0.0.1:${server.address().port}`;
    await assert.rejects(queueExecutor({ url, workerModule, wait: 0.5 }), {
      name: "TwosidedError",
    });
    server.close();
    assert.ok(calls > 0);
  },
  async study({ fitMarketplace, simulateMarketplace }) {
    const shape = { searches: 300, categories: 1, months: 1, products: 4, threads: 1 };
    const { log, config, truth } = await simulateMarketplace(shape);
    const options = { config, demand: truth.demand, levels: [], draws: 100, threads: 2 };
    const marketplace = await onThreads(() => fitMarketplace(log, options));
    const policies = { dearer: { commission: 0.2 } };
    const { rows } = await marketplace.evaluate(policies, { pricing: ["fixed"] });
    assert.equal((rows[1].platformRevenue / rows[0].platformRevenue).toFixed(6), "2.000000");
  },
  async "hotel-study"({ simulateMarket }) {
    const { log } = await onThreads((effort) =>
      simulateMarket({
        simulation: {
          market: "price-war",
          searches: 200 * effort,
          destinations: effort,
          hotels: 8,
        },
        threads: 2,
      }),
    );
    assert.ok(log.purchased.includes(1));
  },
};

/** @param load gives the module of an entry, such as "@twosided/report/files" */
export async function use(name, load) {
  const useOf = uses[name.split("/")[1]];
  assert.ok(useOf, `test/install/use.js needs a use of ${name}.`);
  const library = await load(name);
  assert.equal(typeof library.cite, "function");
  await useOf(library, load);
  console.log("works");
}
