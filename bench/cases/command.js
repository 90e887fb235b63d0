import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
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

const TWOSIDED = fileURLToPath(new URL("../../packages/study/dist/cli.js", import.meta.url));

const POLICIES = {
  best: { score: "2 * rating - logPrice", noise: 1 },
  dearer: { commission: 0.2 },
};

async function writeShop({ size, folder }) {
  const { simulateMarketplace } = await import("@twosided/study");
  const { formatTable } = await import("@twosided/report");
  const { log, config } = await simulateMarketplace({ searches: size });
  writeFileSync(join(folder, "shop.csv"), formatTable(log, { format: "csv" }));
  writeFileSync(join(folder, "shop.json"), JSON.stringify({ ...config, policies: POLICIES }));
}

const fitShop = ({ folder, threads }, out = crypto.randomUUID()) => [
  TWOSIDED,
  ...["fit", join(folder, "shop.csv"), "--config", join(folder, "shop.json"), "--levels", "none"],
  ...["--threads", `${threads}`, "--out", join(folder, out)],
];

export default [
  {
    name: "command/fit",
    title: "`twosided fit` of a simulated shop, without new rankers",
    unit: "searches",
    sizes: [3000, 30_000],
    threads: true,
    files: writeShop,
    command: fitShop,
  },
  {
    name: "command/evaluate",
    title: "`twosided evaluate` of a new ranker and a higher commission, in that shop",
    unit: "searches",
    sizes: [10_000],
    threads: true,
    async files(orders) {
      await writeShop(orders);
      execFileSync(process.execPath, fitShop({ ...orders, threads: 2 }, "shop"), {
        stdio: "ignore",
      });
    },
    command: ({ folder, threads }) => [
      ...[TWOSIDED, "evaluate", join(folder, "shop"), "--threads", `${threads}`],
      ...["--out", join(folder, crypto.randomUUID())],
    ],
  },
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
