import type { Ranker } from "@twosided/core-math";
import type { Marketplace, Policies, Policy } from "@twosided/study";
import {
  LEVELS,
  repricing,
  solverDoubts,
  solverOptions,
  stepsBehind,
  verdict,
  type Verdict,
} from "@twosided/study/internal";
import {
  solveWelfare,
  type Pricing,
  type StudyMarket,
  type WelfareOptions,
  type WelfareRow,
} from "@twosided/welfare";
import type { Settings } from "../options";

/** The ranker that the finding and the further studies are about. */
export const HEADLINE_RANKER = "most-personalized";
/** The new ranker that sees nothing of the consumer or her search. */
export const IMPERSONAL_RANKER = "features";

/** Kaye's four rankers. Each sees what the one before does, and more about the consumer. */
export function levelPolicies(noise?: number): Policies {
  return Object.fromEntries(LEVELS.map((level) => [level, { level, ...(noise && { noise }) }]));
}

/** What a policy changes against the baseline, as fractions of the baseline's revenue. */
export interface PolicyRow extends Verdict {
  policy: string;
  pricing: Pricing;
  surplusChange: number;
  surplusSimulationError: number;
  profitChange: number;
  platformRevenueChange: number;
}

/** As the main table has it, with any noise that the simulated market states. */
export function headlinePolicy({ config }: Marketplace): Policy {
  return (config.policies as Policies)[HEADLINE_RANKER];
}

/** The solved markets, and the most personalised ranker of each. */
export async function personalisedMarkets(
  marketplace: Marketplace,
): Promise<{ markets: StudyMarket[]; rankers: Ranker[] }> {
  const markets = await marketplace.markets({ personalised: headlinePolicy(marketplace) });
  const rankers = markets.map(
    ({ alternatives }) => (alternatives?.personalised as { ranker: Ranker }).ranker,
  );
  return { markets, rankers };
}

/** Those of the main table, so that every study meets the same consumers. */
export function tableOptions(
  { fitted }: Marketplace,
  { executor, signal }: Settings,
): Omit<WelfareOptions, "pricing" | "intervals" | "linearIntervals"> {
  return { ...solverOptions(fitted.model), executor, signal };
}

export function policyRow(
  { fitted }: Marketplace,
  row: WelfareRow,
  baseline: WelfareRow,
): PolicyRow {
  const { revenue } = baseline;
  return {
    policy: row.ranker,
    pricing: row.pricing,
    ...verdict(...stepsBehind(fitted.model, true, row.pricing), solverDoubts(row)),
    surplusChange: row.consumerSurplusChange / revenue,
    surplusSimulationError: row.simulationError.consumerSurplusChange / revenue,
    profitChange: row.profitChange / revenue,
    platformRevenueChange: row.platformRevenueChange / revenue,
  };
}

/** Solves the markets' alternatives, at fixed prices and after repricing. */
export async function comparePolicies(
  marketplace: Marketplace,
  markets: StudyMarket[],
  settings: Settings,
): Promise<PolicyRow[]> {
  const { rows } = await solveWelfare(markets, {
    ...tableOptions(marketplace, settings),
    pricing: ["fixed", repricing(marketplace)],
  });
  const baselines = rows.filter(({ ranker }) => ranker === "baseline");
  return baselines.flatMap((baseline) =>
    rows
      .filter((row) => row.pricing === baseline.pricing && row !== baseline)
      .map((row) => policyRow(marketplace, row, baseline)),
  );
}
