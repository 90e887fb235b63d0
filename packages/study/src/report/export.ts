import { parseOptions } from "@twosided/core-math/internal";
import { exportFigures, type Page } from "@twosided/report";
import { z } from "zod";
import { upToDate, type MarketplaceResults } from "../results";
import { withCaptions } from "./captions";
import { layOutReport } from "./html";
import { markedRows, restingOn } from "./statuses";
import { asCsvFiles, coefficientRows, resultTables, type Tables } from "./tidy";

export const EXPORT_FORMATS = ["csv", "latex", "svg"] as const;

export const exportSchema = z.strictObject({
  formats: z.array(z.enum(EXPORT_FORMATS)).default([...EXPORT_FORMATS]),
});

export type ExportOptions = z.input<typeof exportSchema>;

/** The rows behind the report's other tables and charts. */
function reportTables(results: MarketplaceResults): Tables {
  const { demand, platform, rankers, truth, positionEffects } = results;
  const marked = markedRows(results);
  return {
    "true-welfare": truth?.welfare,
    "price-changes": marked.priceChanges,
    products: marked.products,
    coefficients: coefficientRows(demand),
    "fit-by-slot": restingOn(demand, results.fitBySlot),
    "position-effects": positionEffects?.effects,
    "rates-by-slot": positionEffects?.slots,
    "price-thresholds": restingOn(demand, results.priceThresholds),
    "platform-quality": restingOn(platform, platform.quality),
    "slot-coefficients": restingOn(platform, platform.slots),
    "ranker-quality": restingOn(rankers, rankers.quality),
    "ranker-gains": restingOn(rankers, rankers.gains),
    costs: marked.costs,
    "cost-curve": marked.costCurve,
    smoothing: marked.smoothing,
  };
}

/** The exports of a report that has further sections, and further tables behind them with their captions. */
export function exportPage(
  saved: MarketplaceResults,
  page: Page,
  further: Tables,
  options?: ExportOptions,
  captions: Record<string, string> = {},
): Record<string, string> {
  const { formats } = parseOptions("exportResults", exportSchema, options);
  const results = upToDate(saved);
  const tables = { ...resultTables(results), ...reportTables(results), ...further };
  return {
    ...(formats.includes("csv") && withCaptions(asCsvFiles(tables), captions)),
    ...exportFigures(page, { formats: formats.filter((format) => format !== "csv") }),
  };
}

/**
 * The results as files, by name: tidy rows with every digit as CSV, the report's tables as LaTeX,
 * and its charts as SVG.
 */
export function exportResults(
  results: MarketplaceResults,
  options?: ExportOptions,
): Record<string, string> {
  return exportPage(results, layOutReport(results), {}, options);
}
