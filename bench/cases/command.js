import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** An example's command, with its results sent to the case's own folder. */
const example = (name, flags) => (orders) => [
  fileURLToPath(new URL(`../../examples/${name}/dist/cli.js`, import.meta.url)),
  ...flags(orders).map(String),
  ...["--out", join(orders.folder, `out-${crypto.randomUUID()}`)],
];

const simulatedStudy = example("hotel-study", ({ size, threads }) => [
  "--searches",
  size,
  "--threads",
  threads,
]);

export default [
  {
    name: "command/hotel-study",
    title: "`npm start`, once built",
    unit: "searches",
    sizes: [50_000],
    threads: true,
    command: simulatedStudy,
  },
  {
    name: "command/hotel-study-sizes",
    title: "The same with a tenth of the searches, and with ten times as many",
    unit: "searches",
    sizes: [5000, 500_000],
    threads: true,
    onRequest: true,
    command: simulatedStudy,
  },
  {
    name: "command/session-recommender",
    title: "The session example: all ten models",
    unit: "sessions",
    sizes: [200, 500, 5000],
    command: example("session-recommender", ({ size, threads }) => [
      "--sessions",
      size,
      "--threads",
      threads,
    ]),
  },
  {
    name: "command/private-pricing",
    title: "The pricing example: one run, 20 trials an audit",
    unit: "customers",
    sizes: [300, 1000, 10_000],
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
    command: example("multi-purchase", ({ size }) => ["--rounds", size, "--replicates", 2]),
  },
];
