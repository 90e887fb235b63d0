import { arrangeSubstitutes, closeSubstitutes, elasticities } from "@twosided/welfare";
import { rankingOf, repricedMarkets, type Chain } from "../chain";
import { HEADLINE_RANKER } from "../config/schema";
import { chainOptions } from "../counterfactuals";
import { rankerOf } from "../markets";
import type { Settings } from "../options";
import { comparePolicies, type PolicyRow } from "./policy";

const GROUP_SIZE = 3;

/** Lists each hotel beside its closest substitutes, or away from them. */
export function arrangeRivals(chain: Chain, settings: Settings): Promise<PolicyRow[]> {
  const markets = repricedMarkets(chain, settings);
  const personalised = rankingOf(chain, HEADLINE_RANKER);
  const { draws, seed } = chainOptions(chain, settings);
  return comparePolicies(
    chain,
    markets,
    (market) => {
      const { demand, prices } = market;
      const ranker = rankerOf(market, personalised);
      const substitutes = closeSubstitutes(elasticities(market, { draws, seed }), prices, {
        size: GROUP_SIZE,
      });
      const [together, apart] = (["together", "apart"] as const).map((arrangement) =>
        arrangeSubstitutes(demand.lists, ranker, { substitutes, arrangement, prices }),
      );
      return { Personalised: ranker, "Substitutes together": together, "Substitutes apart": apart };
    },
    settings,
  );
}
