import { TwosidedError, type TableInput } from "@twosided/core-math";
import type { StudyMarket } from "@twosided/welfare";
import { settlePolicies } from "../evaluate/settle";
import { marketsOf, type Model } from "../markets/markets";
import type { MarketplaceOptions } from "../options";
import { planPolicies } from "../policies/plan";
import { checkPolicies } from "../policies/schema";
import { given } from "../step";
import { overOwnRows } from "./chain";
import { prepare } from "./prepare";

export type BuildMarketsOptions = MarketplaceOptions &
  Required<Pick<MarketplaceOptions, "demand" | "ranking">>;

/**
 * Joins a log, a demand model and rankers into the markets that `@twosided/welfare` takes. It fits
 * nothing. The config's policies become each market's `alternatives`.
 */
export async function buildMarkets(
  log: string | TableInput,
  options: BuildMarketsOptions,
): Promise<StudyMarket[]> {
  const { choices, setting, files, own } = await prepare("buildMarkets", log, {
    ...options,
    levels: [],
  });
  const {
    demand,
    ranking,
    costs = given({ given: null }),
    curve = { value: null, doubts: [] },
  } = own;
  if (!demand || !ranking)
    throw new TwosidedError(
      "invalid-option",
      'buildMarkets needs the options "demand" and "ranking".',
    );
  const { seed, draws, commission, config } = choices;
  const steps = { demand, ranking, costs, curve, rankers: given({}) };
  const model: Model = overOwnRows({ sample: setting.sample, seed, draws, commission, ...steps });
  const plans = planPolicies(checkPolicies(config.policies ?? {}), setting, files);
  return marketsOf(model, settlePolicies(model, plans).changes);
}
