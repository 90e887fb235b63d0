import type { Marketplace } from "@twosided/study";
import { arrangeSubstitutes, closeSubstitutes, elasticities } from "@twosided/welfare";
import type { Settings } from "../options";
import { comparePolicies, personalisedMarkets, tableOptions, type PolicyRow } from "./policy";

const GROUP_SIZE = 3;

/** Lists each hotel beside its closest substitutes, or away from them. */
export async function arrangeRivals(
  marketplace: Marketplace,
  settings: Settings,
): Promise<PolicyRow[]> {
  const { markets, rankers } = await personalisedMarkets(marketplace);
  const { draws, seed } = tableOptions(marketplace, settings);
  const arranged = markets.map((market, index) => {
    const { demand, prices = [] } = market;
    const ranker = rankers[index];
    const substitutes = closeSubstitutes(elasticities(market, { draws, seed }), prices, {
      size: GROUP_SIZE,
    });
    const [together, apart] = (["together", "apart"] as const).map((arrangement) =>
      arrangeSubstitutes(demand.lists, ranker, { substitutes, arrangement, prices }),
    );
    const alternatives = {
      Personalised: ranker,
      "Substitutes together": together,
      "Substitutes apart": apart,
    };
    return { ...market, alternatives };
  });
  return comparePolicies(marketplace, arranged, settings);
}
