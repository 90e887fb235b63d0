import { TwosidedError } from "@twosided/core-math";
import type { Log } from "../log/log";
import type { Model } from "../markets/markets";
import type { MarketSample } from "../markets/sample";
import type { OwnModels } from "../options";
import { formulaValues, numberFormula, requireFinite, underKey } from "../policies/inputs";
import type { ModelFiles } from "../policies/model-files";
import { checkOwnRanking, OWN_RANKING, type RankingRule } from "../policies/schema";
import { traceRule, usualSmoothing, type Tracer } from "../policies/scores";
import { slotCoefficientsFor, type Ranking } from "../ranking/ranking";
import { given } from "../step";

export const OWN_COSTS = 'Option "costs"';

export type OwnSteps = Partial<Pick<Model, "demand" | "ranking" | "costs" | "curve">>;

function givenCosts({ log }: MarketSample, text: string): Float64Array {
  return underKey(OWN_COSTS, text, () => {
    const [costs] = formulaValues(log, [numberFormula(log.design.config, text)])();
    return requireFinite(log, costs as Float64Array);
  });
}

export function ownRanking(log: Log, ranking: RankingRule, files: ModelFiles): Ranking {
  const rule = checkOwnRanking(ranking);
  const tracer = traceRule(OWN_RANKING, rule, log, files) as Tracer;
  return {
    curves: tracer(usualSmoothing(log)).curves,
    slotCoefficients: slotCoefficientsFor(rule.noise ?? 0),
  };
}

/**
 * The caller's models, as steps over a sample's rows.
 * @param perClick whether the log holds only searches with a click
 */
export function ownSteps(
  sample: MarketSample,
  { demand, ranking, costs, costCurve }: OwnModels,
  files: ModelFiles,
  perClick: boolean,
): OwnSteps {
  const { log, classes } = sample;
  const lacking = costCurve && classes.find((name) => !costCurve[name] && !costCurve.all);
  if (lacking !== undefined) {
    throw new TwosidedError(
      "invalid-option",
      `Option "costCurve" has neither the class "${lacking}" nor "all".`,
    );
  }
  return {
    ...(demand && { demand: given({ model: demand, perClick, isOwn: true }) }),
    ...(ranking && { ranking: given(ownRanking(log, ranking, files)) }),
    ...(costs !== undefined && { costs: given({ given: givenCosts(sample, costs) }) }),
    ...(costCurve && { curve: given(costCurve) }),
  };
}
