import type { Id } from "@twosided/core-math";
import { hasBidding } from "../bidding/paid-rank";
import { marketError } from "../inputs";
import type { CheckedMarket } from "../checked-market";
import type { StudyMarket } from "../market";
import { alternativeNames, BASELINE, marketUnder, withPricesHeld } from "./alternatives";
import { prepareBaseline, type Baseline } from "./baseline";
import {
  groupChanges,
  productRows,
  sellerRows,
  type GroupRow,
  type ProductRow,
  type SellerRow,
} from "./breakdowns";
import { checkReturn, doubtsAbout, gatherChecks, type WelfareChecks } from "./checks";
import type { Start } from "./jobs";
import {
  marketRows,
  marketWelfareRows,
  welfareRow,
  type Case,
  type MarketRow,
  type MarketWelfareRow,
  type Pricing,
  type WelfareRow,
} from "./rows";
import {
  holdPrices,
  learn,
  poolEvidence,
  reprice,
  withSameDraws,
  type Outcome,
  type Study,
} from "./study";

export interface Tables {
  /** Totals over markets, for each alternative and pricing. */
  rows: WelfareRow[];
  /** The same in each market, before its `weight`. */
  byMarket: MarketWelfareRow[];
  /** Each product's price, bid, quantity and profit. */
  products: ProductRow[];
  /** Each firm's profit and payments for rank. */
  sellers: SellerRow[];
  /** Consumers' gains by group. Empty unless markets have `groups`. */
  groups: GroupRow[];
  /** Each equilibrium's residual and certificate. */
  markets: MarketRow[];
  checks: WelfareChecks;
}

export interface TableRules {
  pricings: Pricing[];
  beliefs: "resolved" | "fixed";
  solveBaseline: boolean;
  unexplained: "move" | "hold";
  checkBaseline: boolean;
  onRow?: (done: number, total: number) => void;
}

function requireSurplus({ id, demand }: CheckedMarket): void {
  if (demand.lacksSurplus)
    throw marketError(id, `a welfare table needs its demand to give "surplus"`);
}

/** One alternative at each pricing. Each equilibrium starts from the one before. */
async function solveAlternative(
  study: Study,
  baselines: Baseline[],
  name: string,
  pricings: Pricing[],
  onRow: () => void,
): Promise<Outcome[]> {
  const changedAt = (pricing: Pricing): CheckedMarket[] =>
    baselines.map((baseline) => marketUnder({ ranker: name, pricing }, baseline));
  const constant = changedAt("constant-cost");
  constant.forEach(requireSurplus);
  const outcomes: Outcome[] = [];
  let evidence = name === BASELINE ? study.before : await learn(study, constant);
  let starts: Start[] = constant.map(({ prices }) => ({ prices }));
  for (const pricing of pricings) {
    const markets = pricing === "cost-curve" ? changedAt(pricing) : constant;
    const outcome = await (pricing !== "fixed"
      ? reprice(study, markets, starts, evidence)
      : markets.some(hasBidding)
        ? reprice(study, markets.map(withPricesHeld), starts, evidence)
        : holdPrices(study, markets, evidence));
    // A baseline starts from the observed prices each time, in case there are several equilibria.
    if (outcome.equilibria && pricing !== "fixed" && name !== BASELINE) {
      starts = outcome.equilibria.map(({ root: { prices, bids, drawnAt } }) => ({
        prices,
        bids,
        drawnAt,
      }));
      evidence = outcome.evidence;
    }
    outcomes.push(outcome);
    onRow();
  }
  return outcomes;
}

/** A table, with the solutions behind it. */
export interface Tabulated extends Pick<TableRules, "solveBaseline"> {
  tables: Tables;
  study: Study;
  baselines: Baseline[];
  cases: Case[];
}

export async function tabulate(
  unlearned: Study,
  given: (StudyMarket & { id: Id })[],
  rules: TableRules,
): Promise<Tabulated> {
  const { pricings } = rules;
  const names = [BASELINE, ...alternativeNames(given)];
  const forBaseline = (one: Study): Study => (rules.solveBaseline ? one : withSameDraws(one));
  const baselines = await prepareBaseline(unlearned, given, rules);
  const today = baselines.map(({ checked }) => checked);
  const before = rules.beliefs === "resolved" ? await poolEvidence(unlearned, today) : undefined;
  const study = { ...unlearned, before };
  let done = 0;
  const onRow = (): void => rules.onRow?.(++done, names.length * pricings.length);
  const solving = names.map((name) =>
    solveAlternative(
      name === BASELINE ? forBaseline(study) : study,
      baselines,
      name,
      pricings,
      onRow,
    ),
  );
  const checking = pricings.map(async (pricing, column) =>
    rules.checkBaseline && pricing !== "fixed"
      ? checkReturn(forBaseline(study), pricing, (await solving[0])[column])
      : [],
  );
  const [outcomes, returns] = await Promise.all([Promise.all(solving), Promise.all(checking)]);

  const cases = pricings.flatMap((pricing, column) =>
    names.map((ranker, row): Case => [
      { ranker, pricing },
      outcomes[row][column],
      outcomes[0][column],
    ]),
  );
  const markets = cases.flatMap(([scenario, outcome]) => marketRows(scenario, outcome));
  const checks = gatherChecks(baselines, pricings, returns.flat(), markets);
  const sellers = cases.map((one) => sellerRows(...one));
  const tables = {
    rows: cases.map((one, index) =>
      welfareRow(...one, sellers[index], doubtsAbout(checks, ...one)),
    ),
    byMarket: cases.flatMap((one) => marketWelfareRows(...one)),
    products: cases.flatMap((one) => productRows(...one)),
    sellers: sellers.flat(),
    groups: cases.flatMap((one) => groupChanges(...one)),
    markets,
    checks,
  };
  return { tables, study, baselines, cases, solveBaseline: rules.solveBaseline };
}
