import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { runCommand } from "../harness/processes.js";
import { onQueue } from "../harness/queue.js";
import { SEARCHES, writeMarketplace, writeResults, writeShop } from "../inputs/shop.js";

const built = (path) => new URL(`../../${path}`, import.meta.url);

/** Each run writes to a new place, so that it resumes no earlier one. */
const newOutput = ({ folder }) => ["--out", join(folder, crypto.randomUUID())];

const placement = (orders) => ["--threads", `${orders.threads}`, ...newOutput(orders)];

const example = (name, flags) => (orders) => [
  fileURLToPath(built(`examples/${name}/dist/cli.js`)),
  ...flags(orders).map(String),
  ...placement(orders),
];

const simulatedStudy = (market) =>
  example("hotel-study", ({ size }) => ["--market", market, "--searches", size]);

/** The study of a simulated file in Expedia's format, on two threads. */
const studyOfFile = (size) => ({
  unit: "rows",
  sizes: [size],
  onRequest: true,
  async files({ folder }) {
    const { writeExpediaFile } = await import("../../examples/hotel-study/bench/expedia-file.js");
    writeExpediaFile(join(folder, "train.csv"), size);
  },
  command: (orders) =>
    example("hotel-study", ({ folder }) => [join(folder, "train.csv")])({ ...orders, threads: 2 }),
});

const twosided = (command, { folder }, file) => [
  fileURLToPath(built("packages/study/dist/cli.js")),
  command,
  join(folder, file),
];

const onShop = (command, orders) => [
  ...twosided(command, orders, "shop.csv"),
  "--config",
  join(orders.folder, "shop.json"),
];

const evaluateShop = (orders) => [
  ...twosided("evaluate", orders, "marketplace.json"),
  ...placement(orders),
];

export default [
  {
    name: "command/init",
    title: "`twosided init` on a simulated shop's log",
    ...SEARCHES,
    files: writeShop,
    command: (orders) => twosided("init", orders, "shop.csv"),
  },
  {
    name: "command/check",
    title: "`twosided check` of that log",
    ...SEARCHES,
    files: writeShop,
    command: (orders) => onShop("check", orders),
  },
  {
    name: "command/fit",
    title: "`twosided fit` of that shop, without new rankers",
    ...SEARCHES,
    threads: true,
    files: writeShop,
    command: (orders) => [...onShop("fit", orders), "--levels", "none", ...placement(orders)],
  },
  {
    name: "command/evaluate",
    title: "`twosided evaluate` of a new ranker and a higher commission, in that shop",
    unit: "searches",
    sizes: [3000, 10_000, 30_000],
    threads: true,
    files: writeMarketplace,
    command: evaluateShop,
  },
  {
    name: "command/evaluate-queue",
    title: "The same at fixed prices and without intervals, on a queue with one worker, to Parquet",
    ...SEARCHES,
    files: writeMarketplace,
    measure: onQueue(built("packages/study/dist/worker.js"), (orders) => {
      const flags = [
        "--queue",
        orders.queue,
        "--pricing",
        "fixed",
        "--intervals",
        "none",
        "--format",
        "parquet",
      ];
      return runCommand([...evaluateShop(orders), ...flags], orders);
    }),
  },
  {
    name: "command/design",
    title: "`twosided design` over five weights, in that shop",
    ...SEARCHES,
    threads: true,
    files: writeMarketplace,
    command: (orders) => [...twosided("design", orders, "marketplace.json"), ...placement(orders)],
  },
  {
    name: "command/report",
    title: "`twosided report`, with every export",
    ...SEARCHES,
    files: writeResults,
    command: (orders) => [
      ...twosided("report", orders, "results.json"),
      "--export",
      "csv,latex,svg",
      ...newOutput(orders),
    ],
  },
  {
    name: "command/hotel-study",
    title: "`npm start`, once built",
    unit: "searches",
    sizes: [24_000],
    threads: true,
    command: simulatedStudy("paradox"),
  },
  {
    name: "command/hotel-price-war",
    title: "The same with `--market price-war`",
    unit: "searches",
    sizes: [45_000],
    threads: true,
    command: simulatedStudy("price-war"),
  },
  {
    name: "command/hotel-study-sizes",
    title: "The same with a tenth of the searches, and with ten times as many",
    unit: "searches",
    sizes: [4500, 450_000],
    threads: true,
    onRequest: true,
    command: simulatedStudy("price-war"),
  },
  {
    name: "command/expedia-tenth",
    title: "The study of a simulated file in Expedia's format, on two threads",
    ...studyOfFile(990_000),
  },
  { name: "command/expedia-full", title: "The same at Expedia's size", ...studyOfFile(9_900_000) },
  {
    name: "command/marketplace",
    title: "The marketplace example: two markets",
    unit: "days",
    sizes: [2, 4, 40],
    command: example("marketplace", ({ size }) => [
      "--days",
      size,
      "--replicates",
      2,
      "--epsilons",
      1,
    ]),
  },
  {
    name: "command/session-recommender",
    title: "The session example: all ten models",
    unit: "sessions",
    sizes: [100, 200, 2000],
    command: example("session-recommender", ({ size }) => ["--sessions", size]),
  },
  {
    name: "command/private-pricing",
    title: "The pricing example: one run, 20 trials an audit",
    unit: "customers",
    sizes: [300, 1000, 10_000],
    threads: true,
    command: example("private-pricing", ({ size }) => [
      "--customers",
      size,
      "--replicates",
      1,
      "--trials",
      20,
    ]),
  },
  {
    name: "command/multi-purchase",
    title: "The multi-purchase example: two runs",
    unit: "rounds",
    sizes: [100, 500, 5000],
    threads: true,
    command: example("multi-purchase", ({ size }) => ["--rounds", size, "--replicates", 2]),
  },
  {
    name: "command/shop",
    title: "The shop example: two HTTP servers and a learner, through two crashes",
    unit: "visitors",
    sizes: [5000, 30_000],
    command: (orders) => [
      fileURLToPath(built("examples/shop/dist/cli.js")),
      "--visitors",
      `${orders.size}`,
      ...newOutput(orders),
    ],
  },
];
