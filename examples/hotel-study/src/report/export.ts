import { parseOptions } from "@twosided/core-math/internal";
import { exportFigures, formatTable } from "@twosided/report";
import { z } from "zod";
import type { StudyResults } from "../results";
import { layOutReport } from "./html";

export const EXPORT_FORMATS = ["csv", "latex", "svg"] as const;

export const exportSchema = z.strictObject({
  formats: z.array(z.enum(EXPORT_FORMATS)).default([...EXPORT_FORMATS]),
});

export type ExportOptions = z.input<typeof exportSchema>;

/** `{ intervals: { profit: { lower } } }` becomes the column `intervals.profit.lower`. */
function flatten(row: object, prefix = ""): [string, unknown][] {
  return Object.entries(row).flatMap(([key, value]) =>
    typeof value === "object" && value !== null
      ? flatten(value, `${prefix}${key}.`)
      : [[prefix + key, value]],
  );
}

function asCsv(rows: readonly object[]): string {
  const flat = rows.map((row) => Object.fromEntries(flatten(row)));
  const keys = [...new Set(flat.flatMap(Object.keys))];
  const leaves = keys.filter((key) => !keys.some((other) => other.startsWith(`${key}.`)));
  return `${formatTable(flat, { format: "csv", columns: leaves.map((key) => ({ key })) })}\n`;
}

function tidyTables(results: StudyResults): Record<string, readonly object[] | undefined> {
  const { demand, platform, rankers, costs, costCurve, truth, studies } = results;
  const rowsOf = (study?: object): object[] | undefined => (study as { rows?: object[] })?.rows;
  return {
    welfare: results.welfare,
    "true-welfare": truth?.welfare,
    "price-changes": results.priceChanges,
    products: results.products,
    coefficients: demand.coefficients,
    "fit-by-slot": results.fitBySlot,
    "price-thresholds": results.priceThresholds,
    "platform-quality": platform.quality,
    "slot-coefficients": platform.slots,
    "ranker-quality": rankers.quality,
    "ranker-gains": rankers.gains,
    costs: costs.byClass,
    "cost-curve": costCurve.classes,
    smoothing: results.checks.smoothing,
    "price-tuning": rowsOf(studies.priceTuning),
    transparency: rowsOf(studies.transparency),
    "co-ranking": rowsOf(studies.coRanking),
    "paradox-map": rowsOf(studies.paradoxMap),
  };
}

/**
 * The results as files, by name: tidy rows with every digit as CSV, the report's tables as LaTeX,
 * and its charts as SVG.
 */
export function exportResults(
  results: StudyResults,
  options?: ExportOptions,
): Record<string, string> {
  const { formats } = parseOptions("exportResults", exportSchema, options);
  const tables = formats.includes("csv") ? Object.entries(tidyTables(results)) : [];
  return {
    ...Object.fromEntries(
      tables.flatMap(([name, rows]) => (rows?.length ? [[`${name}.csv`, asCsv(rows)]] : [])),
    ),
    ...exportFigures(layOutReport(results), {
      formats: formats.filter((format) => format !== "csv"),
    }),
  };
}
