import { inlineExecutor, TwosidedError, type Executor } from "@twosided/core-math";
import { parseOptions, seedOption } from "@twosided/core-math/internal";
import { readTable } from "@twosided/datasets";
import { z } from "zod";
import { auditPolicies, type AuditRow } from "./audits";
import { fairnessTask, type Fairness } from "./fairness";
import { fitSales, type FitRow, type FittedDemand } from "./markets";
import { measureRegret, type RegretRow } from "./regret";

const schema = z.strictObject({
  customers: z.int().min(100).max(1e7).default(30_000),
  replicates: z.int().min(1).max(1000).default(2),
  trials: z.int().min(20).max(1e5).default(1000),
  seed: seedOption.pipe(z.int().min(0).max(1e9)),
  sales: z.string().optional(),
  demand: z.string().optional(),
  bought: z.array(z.string()).optional(),
  price: z.string().optional(),
  features: z.array(z.string()).default([]),
  categories: z.array(z.string()).default([]),
  customer: z.string().optional(),
});

export type StudyOptions = z.input<typeof schema>;

export interface Study extends Fairness {
  options: z.output<typeof schema>;
  fits: FitRow[];
  regret: RegretRow[];
  audits: AuditRow[];
}

async function chooseMarket(
  options: Study["options"],
): Promise<{ demand: FittedDemand | null; fits: FitRow[] }> {
  const { sales, demand, price, bought, customer, features, categories } = options;
  if (sales && demand && price) {
    const labels = [...categories, ...(customer ? [customer] : [])];
    const table = await readTable(sales, { labels });
    return fitSales(table, { ...options, demand, price }, options.seed);
  }
  if (sales || demand || price)
    throw new TwosidedError("invalid-option", "A sales file, --demand and --price go together.");
  if (bought || customer || features.length + categories.length > 0)
    throw new TwosidedError(
      "invalid-option",
      "--bought, --features, --categories and --customer need a sales file.",
    );
  return { demand: null, fits: [] };
}

export async function runStudy(
  given: StudyOptions,
  executor: Executor = inlineExecutor,
): Promise<Study> {
  const options = parseOptions("private-pricing", schema, given);
  const { customers, replicates, trials, seed } = options;
  const { demand, fits } = await chooseMarket(options);
  const [regret, [fairness], audits] = await Promise.all([
    measureRegret({ demand, customers }, { replicates, seed, executor }),
    executor.map(fairnessTask, [{ customers, seed }]),
    auditPolicies(trials, seed, executor),
  ]);
  return { options, fits, regret, audits, ...fairness };
}
