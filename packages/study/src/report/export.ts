import { parseOptions } from "@twosided/core-math/internal";
import { exportFigures, type Page } from "@twosided/report";
import { z } from "zod";
import { upToDate, type MarketplaceResults } from "../results";
import { layOutReport } from "./html";
import { asCsvFiles, resultTables, type Tables } from "./tidy";

export const EXPORT_FORMATS = ["csv", "latex", "svg"] as const;

export const exportSchema = z.strictObject({
  formats: z.array(z.enum(EXPORT_FORMATS)).default([...EXPORT_FORMATS]),
});

export type ExportOptions = z.input<typeof exportSchema>;

/** The rows behind the report's other tables and charts. */
function reportTables(results: MarketplaceResults): Tables {
  const { demand, platform, rankers, costs, costCurve, truth } = results;
  return {
    "true-welfare": truth?.welfare,
    "price-changes": results.priceChanges,
    products: results.products,
    coefficients: demand.coefficients,
    "fit-by-slot": results.fitBySlot,
    "position-effects": results.positionEffects?.effects,
    "rates-by-slot": results.positionEffects?.slots,
    "price-thresholds": results.priceThresholds,
    "platform-quality": platform.quality,
    "slot-coefficients": platform.slots,
    "ranker-quality": rankers.quality,
    "ranker-gains": rankers.gains,
    costs: costs.byClass,
    "cost-curve": costCurve.classes,
    smoothing: results.checks.smoothing,
  };
}

/** The exports of a report that has further sections, and further tables behind them. */
export function exportPage(
  saved: MarketplaceResults,
  page: Page,
  further: Tables,
  options?: ExportOptions,
): Record<string, string> {
  const { formats } = parseOptions("exportResults", exportSchema, options);
  const results = upToDate(saved);
  const tables = { ...resultTables(results), ...reportTables(results), ...further };
  return {
    ...(formats.includes("csv") && asCsvFiles(tables)),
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
