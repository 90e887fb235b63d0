import { MEASURES, PRICINGS } from "@twosided/welfare";
import { formatNumber, type FormatTableOptions } from "@twosided/report";
import type { Words } from "../config/schema";
import { RANKERS, type WelfareRow } from "../counterfactuals";
import { measureLabels, ofRevenue, percent, PRICING_LABELS, RANKER_LABELS, rowAt } from "./labels";
import { moneyDigits } from "./words";

export interface WelfareLayout {
  name: string;
  caption: string;
  table: Record<string, string | null>[];
  columns: FormatTableOptions["columns"];
  /** Why its rows are weak or unidentified. */
  reasons: string[];
}

/** The paper's Table 5 for each pricing, with the true change in surplus if it is known. */
export function layOutWelfare(
  rows: WelfareRow[],
  words: Words,
  truth?: WelfareRow[],
): WelfareLayout[] {
  const labels = measureLabels(words);
  const digits = moneyDigits((rows[0].revenue ?? 0) / 10);
  return PRICINGS.map((pricing) => {
    const line = (
      label: string,
      from: WelfareRow[],
      cell: (row: WelfareRow) => string,
    ): Record<string, string | null> => ({
      label,
      ...Object.fromEntries(RANKERS.map((ranker) => [ranker, cell(rowAt(from, ranker, pricing))])),
    });
    const known = (value: number | null, format: (value: number) => string): string =>
      value === null || Number.isNaN(value) ? "–" : format(value);
    const share = (from: WelfareRow[]) => (row: WelfareRow) =>
      known(ofRevenue(from, pricing, row.consumerSurplusChange), percent);
    return {
      name: `welfare-${pricing}`,
      caption: PRICING_LABELS[pricing],
      table: [
        ...MEASURES.map((measure) =>
          line(labels[measure], rows, (row) =>
            known(row[measure], (value) =>
              formatNumber(value, measure === "quantity" ? 1 : digits),
            ),
          ),
        ),
        line("Δ Surplus, share of revenue", rows, share(rows)),
        ...(rows.some(({ intervals }) => intervals)
          ? (["lower", "upper"] as const).map((end) =>
              line(`  90% interval, ${end} end`, rows, (row) =>
                known(
                  ofRevenue(rows, pricing, row.intervals?.consumerSurplusChange?.[end]),
                  percent,
                ),
              ),
            )
          : []),
        ...(truth ? [line("  in truth", truth, share(truth))] : []),
        line("Status", rows, ({ status }) => status),
      ],
      columns: [
        { key: "label", label: "" },
        ...RANKERS.map((key) => ({ key, label: RANKER_LABELS[key] })),
      ],
      reasons: [...new Set(RANKERS.flatMap((ranker) => rowAt(rows, ranker, pricing).reason ?? []))],
    };
  });
}
