import { headlineRanker, rankingFrom, repricedMarkets, type Chain } from "./chain";
import { chainOptions, compareRankings } from "./counterfactuals";
import type { Settings } from "./options";
import { traceScores } from "./score-curves";
import { attemptValue, doubtsFrom, need, type Step } from "./step";

/** The check covers this many of the repriced markets. */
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
  const check = async (width: number, index: number): Promise<SmoothingCheck> => {
    const traces = { baseline: { ...shown, curves: [shown.curves[index]] } };
    const { rows, markets } = await compareRankings(
      repricedMarkets({ ...chain, traces }, settings).slice(0, MARKETS),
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
  const signs = new Set(value.map(({ surplusChange }) => Math.sign(surplusChange)));
  return {
    value,
    doubts: doubtsFrom(
      signs.size > 1 &&
        "The sign of the change in surplus depends on how widely the rankers are smoothed.",
    ),
  };
}
