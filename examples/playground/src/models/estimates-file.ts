import { formatTable } from "@twosided/report";
import type { SearchDemand } from "@twosided/search-demand";
import type { FitRequest } from "./log";

/** The estimates as CSV. Each row says what it came from, so that no copy of it loses its warnings. */
export function estimatesCsv(fit: SearchDemand, request: FitRequest, warnings: string[]): string {
  const { searches, setAside, sampling } = fit.diagnostics;
  const { fileName, ...settings } = request;
  const origin = {
    file: fileName,
    searchesFitted: searches,
    searchesSetAside: setAside,
    sample: sampling === "complete" ? "all searches" : "only searches with a click",
    warnings: warnings.join(" "),
    settings: JSON.stringify(settings),
    software: `${fit.provenance.package} ${fit.provenance.version}`,
  };
  const rows = fit.summary().map((row) => ({ ...row, ...origin }));
  return formatTable(rows, { format: "csv" });
}
