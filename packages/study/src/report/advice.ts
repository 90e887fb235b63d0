import { inFlags, type Flags } from "@twosided/report/files";
import type { MarketplaceResults } from "../results";

/** The same results for a command to show: the fit's warnings name its flags, and not the library's options. */
export function adviceInFlags<Results extends MarketplaceResults>(
  results: Results,
  flags: Flags,
): Results {
  const { demand } = results;
  if (!demand.diagnostics) return results;
  const warnings = demand.diagnostics.warnings.map((warning) => inFlags(warning, flags));
  return { ...results, demand: { ...demand, diagnostics: { ...demand.diagnostics, warnings } } };
}
