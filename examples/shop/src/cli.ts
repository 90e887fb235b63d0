import { formatTable } from "@twosided/report";
import { numberFlag, runCommand, showProgress } from "@twosided/report/files";
import { Command } from "commander";
import { accountRows, lossRows, renderReport } from "./report";
import { runShop, type ShopOptions } from "./run";

const command = new Command("shop")
  .description("Runs two HTTP servers and a learner through a change of demand and two crashes.")
  .option("--visitors <count>", "5000 to 100000, in steps of 500 (default: 30000)", numberFlag)
  .option("--epsilon <value>", "the privacy of the pass's prices (default: 1)", numberFlag)
  .option("--seed <integer>", "draws the goods' appeal and the visitors (default: 1)", numberFlag)
  .option("--out <folder>", "where the files go", "out/shop")
  .parse();
const { out, ...options } = command.opts<ShopOptions & { out: string }>();

// An orderly exit removes the shop's temporary folder.
process.once("SIGINT", () => process.exit(130));

await runCommand(
  out,
  async (save) => {
    const results = await runShop(options, showProgress);
    await save(() => renderReport(results), results);
    for (const rows of [lossRows(results), accountRows(results)]) {
      console.log(`\n${formatTable(rows, { format: "text" })}`);
    }
  },
  command,
);
