import type { WelfareTable } from "@twosided/welfare";
import { headlineRanker, rankingFrom, repricedMarkets, type Chain } from "./chain";
import { HEADLINE_RANKER } from "./config/schema";
import { chainOptions, compareRankings } from "./counterfactuals";
import type { Settings } from "./options";
import { traceScores } from "./score-curves";
import { attemptValue, doubtsFrom, need, type Step } from "./step";

/** The check covers this many of the repriced markets, evenly spaced. */
const MARKETS = 2;

export interface SmoothingCheck {
  width: number;
  /** For the most personalised ranker at constant cost, as a fraction of the baseline's revenue. */
  surplusChange: number;
  isCertified: boolean;
}

/** Repeats one counterfactual, cost recovery included, with the rankers smoothed over three widths. */
export async function checkSmoothing(
  chain: Chain,
  settings: Settings,
): Promise<Step<SmoothingCheck[]>> {
  if (!chain.rankers.value || !chain.cells.value) return { value: [], doubts: [] };
  const widths = [0.5, 1, 2].map((factor) => factor * settings.smoothing);
  const [shown, personalised] = await traceScores(
    chain.repricedSample,
    [need(chain.platform), headlineRanker(chain)],
    settings,
    widths.map((width) => ({ width })),
  );
  const options = chainOptions(chain, settings);
  const spacing = Math.ceil(chain.repricedSample.markets.size / MARKETS);
  const check = async (width: number, index: number): Promise<SmoothingCheck> => {
    const traces = { baseline: { ...shown, curves: [shown.curves[index]] } };
    const { rows, markets } = await compareRankings(
      repricedMarkets({ ...chain, traces }, settings).filter((_, m) => m % spacing === 0),
      { personalised: rankingFrom(chain, personalised.curves[index]) },
      { ...options, pricing: ["constant-cost"], checkBaseline: false, maxDraws: options.draws },
    );
    const [baseline, changed] = rows;
    return {
      width,
      surplusChange: changed.consumerSurplusChange / baseline.revenue,
      isCertified: markets.every(({ converged }) => converged),
    };
  };
  const { value, doubts } = await attemptValue(() => Promise.all(widths.map(check)));
  if (!value)
    return { value: [], doubts: [`Other widths of smoothing could not be solved. ${doubts[0]}`] };
  return { value, doubts: [] };
}

/** The check's own markets may gain little, so it is their shift by width that is set against the table. */
export function judgeSmoothing(
  checks: Step<SmoothingCheck[]>,
  table: Pick<WelfareTable, "rows"> | null,
): Step<SmoothingCheck[]> {
  const [baseline, changed] = ["baseline", HEADLINE_RANKER].map((name) =>
    table?.rows.find(({ ranker, pricing }) => ranker === name && pricing === "constant-cost"),
  );
  if (!checks.value?.length || !baseline || !changed) return checks;
  const gap = changed.consumerSurplusChange / baseline.revenue - checks.value[1].surplusChange;
  const signs = new Set(checks.value.map(({ surplusChange }) => Math.sign(surplusChange + gap)));
  return {
    ...checks,
    doubts: doubtsFrom(
      signs.size > 1 &&
        "The sign of the change in surplus depends on how widely the rankers are smoothed.",
    ),
  };
}
