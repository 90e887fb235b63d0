import { MEASURES } from "@twosided/welfare";
import { formatNumber, type FormatTableOptions, type MarkedCell } from "@twosided/report";
import type { Words } from "../config/schema";
import type { StudyRow } from "../evaluate/rows";
import { measureLabels, ofRevenue, percent, PRICING_LABELS, labelOf, rowAt } from "./labels";
import { inCurrency, moneyDigits } from "./words";

export interface WelfareLayout {
  name: string;
  caption: string;
  table: Record<string, string | MarkedCell>[];
  columns: FormatTableOptions["columns"];
  /** Why its rows are weak or unidentified. */
  reasons: string[];
}

/** A table for each pricing, with a column for each policy and the true change in surplus if it is known. */
export function layOutWelfare(rows: StudyRow[], words: Words, truth?: StudyRow[]): WelfareLayout[] {
  const labels = measureLabels(words);
  const digits = moneyDigits((rows[0].revenue ?? 0) / 10);
  const rankers = [...new Set(rows.map(({ ranker }) => ranker))];
  const keyOf = (ranker: string): string => (ranker === "baseline" ? ranker : `policy ${ranker}`);
  return [...new Set(rows.map(({ pricing }) => pricing))].map((pricing) => {
    const hasIntervals = rows.some((row) => row.pricing === pricing && row.intervals);
    const line = (
      label: string,
      from: StudyRow[],
      cell: (row: StudyRow) => string,
    ): Record<string, string | MarkedCell> => ({
      label,
      ...Object.fromEntries(
        from
          .filter((row) => row.pricing === pricing)
          .map((row) => [keyOf(row.ranker), { value: cell(row), status: row.status }]),
      ),
    });
    const known = (value: number | null, format: (value: number) => string): string =>
      value === null || Number.isNaN(value) ? "–" : format(value);
    const share = (from: StudyRow[]) => (row: StudyRow) =>
      known(ofRevenue(from, pricing, row.consumerSurplusChange), percent);
    return {
      name: `welfare-${pricing}`,
      caption: `${PRICING_LABELS[pricing]}: totals under each policy.${hasIntervals ? " A figure after ± is half the width of the 90% interval." : ""}`,
      table: [
        ...MEASURES.flatMap((measure) => {
          const format = (value: number): string =>
            formatNumber(value, measure === "quantity" ? 1 : digits);
          const margin = ({ intervals }: StudyRow): string => {
            const interval = intervals?.[measure];
            const half = interval && (interval.upper - interval.lower) / 2;
            return half ? `±${format(half)}` : "";
          };
          return [
            line(labels[measure], rows, (row) => known(row[measure], format)),
            ...(hasIntervals ? [line("", rows, margin)] : []),
          ];
        }),
        ...(rows.some(({ taxRevenue }) => taxRevenue)
          ? [
              line(inCurrency("Tax revenue", words), rows, (row) =>
                known(row.taxRevenue, (value) => formatNumber(value, digits)),
              ),
            ]
          : []),
        ...(rows.some(({ rankPayments }) => rankPayments)
          ? [
              line(inCurrency("Paid for rank", words), rows, (row) =>
                known(row.rankPayments, (value) => formatNumber(value, digits)),
              ),
              line("Mean extra commission", rows, (row) => known(row.meanBid, percent)),
            ]
          : []),
        line("Δ Surplus, share of revenue", rows, share(rows)),
        ...(hasIntervals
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
        ...rankers.map((ranker) => ({ key: keyOf(ranker), label: labelOf(ranker) })),
      ],
      reasons: [
        ...new Set(rankers.flatMap((ranker) => rowAt(rows, ranker, pricing)?.reason ?? [])),
      ],
    };
  });
}
