import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** An example's command, which writes to a new folder, so that it resumes no earlier run. */
const example = (name, flags) => (orders) => [
  fileURLToPath(new URL(`../../examples/${name}/dist/cli.js`, import.meta.url)),
  ...flags(orders).map(String),
  ...["--threads", `${orders.threads}`, "--out", join(orders.folder, crypto.randomUUID())],
];

const simulatedStudy = example("hotel-study", ({ size }) => ["--searches", size]);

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

export default [
  {
    name: "command/hotel-study",
    title: "`npm start`, once built",
    unit: "searches",
    sizes: [45_000],
    threads: true,
    command: simulatedStudy,
  },
  {
    name: "command/hotel-study-sizes",
    title: "The same with a tenth of the searches, and with ten times as many",
    unit: "searches",
    sizes: [4500, 450_000],
    threads: true,
    onRequest: true,
    command: simulatedStudy,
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
];
