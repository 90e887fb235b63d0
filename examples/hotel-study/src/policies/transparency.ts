import type { Marketplace } from "@twosided/study";
import { unidentified } from "@twosided/study/internal";
import type { Settings } from "../options";
import { comparePolicies, headlinePolicy, type PolicyRow } from "./policy";

/** Shows hidden fees on the list, with and without personalisation. */
export async function showFees(marketplace: Marketplace, settings: Settings): Promise<PolicyRow[]> {
  if (!marketplace.demand?.provenance.options.hiddenPrice)
    throw unidentified("The log does not say what was paid, so hidden fees are unknown.");
  const markets = await marketplace.markets({
    "Fees shown": { showFees: true },
    Personalised: headlinePolicy(marketplace),
    "Personalised, fees shown": { ...headlinePolicy(marketplace), showFees: true },
  });
  return comparePolicies(marketplace, markets, settings);
}
