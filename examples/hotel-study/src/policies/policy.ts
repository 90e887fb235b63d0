import {
  solveWelfare,
  type Alternative,
  type Pricing,
  type WelfareRow as SolvedRow,
} from "@twosided/welfare";
import type { Chain } from "../chain";
import { HEADLINE_RANKER } from "../config/schema";
import { solverDoubts, stepsBehind, chainOptions } from "../counterfactuals";
import type { HotelMarket } from "../markets";
import type { Settings } from "../options";
import { verdict, type Verdict } from "../step";

/** What a policy changes against the baseline, as fractions of the baseline's revenue. */
export interface PolicyRow extends Verdict {
  policy: string;
  pricing: Pricing;
  surplusChange: number;
  surplusSimulationError: number;
  profitChange: number;
  platformRevenueChange: number;
}

/** A doubtful curve can be wild, and would then hide what a policy does. */
export function repricing({ curve }: Chain): Pricing {
  return curve.value && curve.doubts.length === 0 ? "cost-curve" : "constant-cost";
}

export function policyRow(chain: Chain, row: SolvedRow, baseline: SolvedRow): PolicyRow {
  const { revenue } = baseline;
  return {
    policy: row.ranker,
    pricing: row.pricing,
    ...verdict(...stepsBehind(chain, HEADLINE_RANKER, row.pricing), solverDoubts(row)),
    surplusChange: row.consumerSurplusChange / revenue,
    surplusSimulationError: row.simulationError.consumerSurplusChange / revenue,
    profitChange: (row.profit - baseline.profit) / revenue,
    platformRevenueChange: (row.platformRevenue - baseline.platformRevenue) / revenue,
  };
}

/** Solves the named policies, at fixed prices and after repricing. */
export async function comparePolicies(
  chain: Chain,
  markets: HotelMarket[],
  policiesFor: (market: HotelMarket, index: number) => Record<string, Alternative>,
  settings: Settings,
): Promise<PolicyRow[]> {
  const { rows } = await solveWelfare(
    markets.map((market, index) => ({ ...market, alternatives: policiesFor(market, index) })),
    { ...chainOptions(chain, settings), pricing: ["fixed", repricing(chain)] },
  );
  const baselines = rows.filter(({ ranker }) => ranker === "baseline");
  return baselines.flatMap((baseline) =>
    rows
      .filter((row) => row.pricing === baseline.pricing && row !== baseline)
      .map((row) => policyRow(chain, row, baseline)),
  );
}
