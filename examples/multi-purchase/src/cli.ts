import { resolve } from "node:path";
import { addPlacementFlags, withRun, type Placement } from "@twosided/cluster";
import { readExpedia } from "@twosided/datasets";
import { numberFlag, runCommand, showProgress } from "@twosided/report/files";
import { InvalidArgumentError, program } from "commander";
import { renderReport } from "./report";
import { expediaShop, syntheticShops } from "./shops";
import { compareLearners } from "./study";

function countUpTo(most: number): (text: string) => number {
  return (text) => {
    const count = numberFlag(text);
    if (Number.isInteger(count) && count >= 2 && count <= most) return count;
    throw new InvalidArgumentError(`It must be a whole number from 2 to ${most}.`);
  };
}

// npm runs a workspace's script in that workspace, but paths are meant from where it was called.
const fromCaller = (path: string): string => resolve(process.env.INIT_CWD ?? "", path);

program
  .name("multi-purchase")
  .description("Plots the regret of each ranking learner.")
  .argument("[file]", "an Expedia log, which adds a shop fitted to its clicks")
  .option("--rounds <count>", "consumers in a run", countUpTo(100_000_000), 100_000)
  .option("--replicates <count>", "runs of each learner", countUpTo(10_000), 5)
  .option("--out <folder>", "where the files go", "out/multi-purchase");
addPlacementFlags(program).parse();

type Flags = Placement & { rounds: number; replicates: number; out: string };
const { rounds, replicates, out, checkpoints = out, ...placement } = program.opts<Flags>();
const [file] = program.args;
const run = {
  ...placement,
  checkpoints: checkpoints && fromCaller(checkpoints),
  workerModule: new URL("worker.js", import.meta.url),
  code: import.meta.url,
  run: { study: "multi-purchase", file, rounds, replicates },
  onResumed: (jobs: number) => console.error(`Reused ${jobs} runs of an earlier attempt`),
};

await runCommand(
  fromCaller(out),
  (save) =>
    withRun(run, async ({ executor }) => {
      const expedia = file ? await expediaShop(await readExpedia(fromCaller(file))) : undefined;
      const shops = [...syntheticShops(), ...(expedia ? [expedia.shop] : [])];
      showProgress({ stage: `Simulating ${shops.length} shops`, done: 0 });
      const regret = await compareLearners(shops, { rounds, replicates, executor });
      const results = { rounds, replicates, regret, fit: expedia?.fit };
      await save(() => renderReport(results), results);
    }),
  program,
);
