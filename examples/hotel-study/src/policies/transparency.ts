import { rankingOf, repricedMarkets, type Chain } from "../chain";
import { HEADLINE_RANKER } from "../config/schema";
import { rankerOf } from "../markets";
import type { Settings } from "../options";
import { need, unidentified } from "../step";
import { comparePolicies, type PolicyRow } from "./policy";

/** Shows hidden fees on the list, with and without personalisation. */
export async function showFees(chain: Chain, settings: Settings): Promise<PolicyRow[]> {
  if (!need(chain.demand).options.hiddenPrice)
    throw unidentified("The log does not say what was paid, so hidden fees are unknown.");
  const transparent = repricedMarkets(chain, settings, true);
  const personalised = rankingOf(chain, HEADLINE_RANKER);
  return comparePolicies(
    chain,
    repricedMarkets(chain, settings),
    (market, index) => {
      const [{ demand }, ranker] = [transparent[index], rankerOf(market, personalised)];
      return {
        "Fees shown": { demand },
        Personalised: ranker,
        "Personalised, fees shown": { demand, ranker },
      };
    },
    settings,
  );
}
